import assert from "node:assert/strict";
import fs from "node:fs";
import { Session } from "../../../src/agent/session/session.ts";
import { hostOf } from "../../support/host.js";
import { scratchTest } from "../../support/scratch.js";
import {
  acceptProposal,
  seedProposal,
  seedSession,
  seedWorkspace,
  servicesOf,
} from "../../support/workspaces.js";

const ids = (items) => items.map(({ sessionId }) => sessionId).sort();

scratchTest(
  "each run that needs a person is in one section; finished and running ones in none",
  async (scratch) => {
    const { workspaceId, proposalId } = await seedProposal(scratch);
    const ending = (end) => seedSession(scratch, { end });
    const blocked = await ending((
      s,
    ) => (s.updateSlate({ workspaceId }), s.block("ask_user_unanswerable", "Which cap?")));
    const unbound = await ending((
      s,
    ) => (s.finish(), s.recordUnbound([{ kind: "risk", seeds: [{ text: "No jitter" }] }])));
    const killed = await ending(() => {});
    const failed = await ending((
      s,
    ) => (s.finish(), s.recordWrapUp([{ kind: "risk", error: "disk full" }])));
    await ending((s) => (s.block("other"), s.begin("Go on"), s.finish()));
    const running = await Session.create(hostOf(scratch));
    running.begin("Still at it");

    const before = scratch.tree("..");
    const found = await scratch.json("workspace catch-up");
    assert.deepEqual(found.proposals.map((p) => p.proposalId), [proposalId]);
    assert.deepEqual([found.blocked, found.unboundCandidates, found.unknown].map(ids), [
      [blocked],
      [unbound],
      [killed, failed].sort(),
    ]);
    const text = await scratch.ok("workspace catch-up");
    assert.match(
      text,
      /Pending proposals \(1\)[^]*Which cap\?[^]*No jitter[^]*disk full/,
    );
    assert.ok(text.split("\n").every((line) => line.length <= 80), text);
    assert.deepEqual(scratch.tree(".."), before);
    running.close();

    const one = await scratch.json(`workspace catch-up --workspace ${workspaceId}`);
    assert.deepEqual([one.blocked, one.unboundCandidates, one.unknown].map(ids), [[blocked], [], []]);
    await seedProposal(scratch, { workspaceId, sessionId: unbound });
    assert.deepEqual((await servicesOf(scratch).catchUp()).unboundCandidates, []);
  },
);

scratchTest("what is recorded for a module that is gone is flagged, and left alone", async (scratch) => {
  const workspaceId = await seedWorkspace(scratch);
  for (const kind of ["wiki-update", "memory-entry"]) {
    await acceptProposal(scratch, await seedProposal(scratch, { workspaceId, kind }));
  }
  await seedProposal(scratch, { workspaceId });
  scratch.write("lib/mail/send.py", "");
  for (const [n, module] of ["mail", "lib/mail/send", "mail.send", "`lib/**/*.py`", "n/a"].entries()) {
    scratch.write(`.metaproject/memory/patterns/${n}.md`, `# Still here\nModule: ${module}\n`);
  }
  assert.deepEqual((await servicesOf(scratch).catchUp()).lifecycleFlags, []);

  fs.rmSync(scratch.path("src/payments"), { recursive: true });
  const found = await scratch.json("workspace catch-up --include-lifecycle-flags");
  assert.deepEqual(found.lifecycleFlags.map(({ kind, missingComponent }) => [kind, missingComponent]), [
    ["workspace", "./src/payments"],
    ["memory-entry", "src/payments"],
    ["wiki-decision", "src/payments"],
  ]);
  assert.equal(found.proposals.length, 1);
  assert.match(await scratch.ok("workspace catch-up"), /modules that are gone \(3\)/);
  assert.doesNotMatch(await scratch.ok("workspace catch-up --include-lifecycle-flags=false"), /gone|Blocked/);
});

scratchTest("with nothing waiting, catch-up says so in one line", async (scratch) => {
  assert.equal(await scratch.ok("workspace catch-up"), "Nothing to catch up on.\n");
});
