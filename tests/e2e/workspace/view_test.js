import assert from "node:assert/strict";
import fs from "node:fs";
import { sha256 } from "../../../src/store/digest.ts";
import { maxTokenCount } from "../../../src/text/tokens.ts";
import { seedAccepted, seedLesson } from "../../support/lessons.js";
import { scratchTest } from "../../support/scratch.js";
import {
  fakeToken,
  LEDGER,
  receiptsOf,
  register,
  seedWorkspace,
  servicesOf,
} from "../../support/workspaces.js";

const byUri = (entries, field) =>
  Object.fromEntries(entries.map((entry) => [entry.uri.replace(/.*\//, ""), entry[field]]));

scratchTest("each fact has an id, a summary and its freshness", async (scratch) => {
  const id = await seedWorkspace(scratch, 3);
  await register(scratch, id, "evidence", "commit.md", "# Pinned to a commit", { revision: "a".repeat(40) });
  await register(scratch, id, "evidence", "pin.md", "# Pinned", { revision: sha256("other") });
  scratch.write("src/payments/f1.ts", "// Step 9 of a retry.\n");
  fs.rmSync(scratch.path("src/payments/f2.ts"));
  const { stdout, stderr } = await scratch.run(`workspace overview ${id} --explain`);
  const { manifest, receipt } = JSON.parse(stdout);
  assert.deepEqual(byUri(manifest.facts, "freshness"), {
    "f0.ts": "fresh",
    "f1.ts": "stale",
    "f2.ts": "gone",
    "commit.md": "fresh",
    "pin.md": "stale",
  });
  assert.equal(byUri(manifest.facts, "summary")["f1.ts"], "Step 9 of a retry.");
  assert.deepEqual([manifest.freshness, manifest.work], ["stale", { state: "unbound" }]);
  assert.deepEqual(receiptsOf(scratch), [receipt]);
  assert.ok(receipt.cost.tokens >= maxTokenCount(stdout));
  assert.match(stderr, /fact-1 +stale +Step 9/);

  await scratch.ok(`workspace add-resource ${id} --kind evidence --uri ./src/payments/f1.ts --replace`);
  const again = await servicesOf(scratch).read({ workspaceId: id, itemId: "fact-1" });
  assert.equal(again.manifest.facts[0].freshness, "fresh");
});

scratchTest("only a mandatory item overflows; the rest is ranked and listed", async (scratch) => {
  const id = await seedWorkspace(scratch, 40);
  await register(scratch, id, "wiki", "docs/retry.md", "# Retry rules\n\nStatus: accepted\n");
  await register(scratch, id, "evidence", "must.md", "# Must read", { mandatory: true });
  const printed = await scratch.ok(`workspace overview ${id}`);
  const { manifest, omittedOptional, omittedCount, partial } = JSON.parse(printed);
  assert.ok(maxTokenCount(printed) <= 4096);
  assert.deepEqual([manifest.facts[0].id, manifest.knowHow[0].id, partial], ["fact-40", "knowhow-0", true]);
  assert.deepEqual([omittedOptional.length, omittedCount], [11, 11]);

  for (const flag of ["--max-items 0", "--max-tokens 150"]) {
    const overflow = await scratch.json(`workspace overview ${id} ${flag}`);
    assert.deepEqual(overflow, { code: "context_overflow", requiredId: "fact-40" });
  }
  assert.equal(receiptsOf(scratch).length, 1);
});

scratchTest("read pages through a file, redacted, and says how to go on", async (scratch) => {
  const id = await seedWorkspace(scratch);
  const secret = fakeToken();
  const lines = Array.from({ length: 150 }, (_, n) => `line ${n} 再試行 🙂`);
  await register(scratch, id, "evidence", "big.txt", [`token ${secret}`, ...lines].join("\n"));
  let [command, text, pages] = [`keryx workspace read ${id} fact-0`, "", 0];
  while (command) {
    const printed = await scratch.ok(`${command.replace("keryx ", "")} --max-tokens 1500`);
    assert.ok(maxTokenCount(printed) <= 1500 && !printed.includes(secret));
    const reply = JSON.parse(printed);
    [command, text, pages] = [reply.more, text + reply.content, pages + 1];
  }
  assert.equal(text, ["token [redacted:secret]", ...lines].join("\n"));
  assert.ok(pages > 1);
  assert.doesNotMatch(scratch.read(LEDGER), /line 1|big\.txt/);
  await scratch.refused(`workspace read ${id} fact-0 --offset 99999`, "invalid-offset");
});

scratchTest("a coloured log is text, and a colour hides no secret", async (scratch) => {
  const workspaceId = await seedWorkspace(scratch);
  const line = `\x1b[31mFAIL\x1b[0m \x1b[1mtoken\x1b[0m=\x1b[2m${crypto.randomUUID()}\x1b[0m\n`;
  await register(scratch, workspaceId, "evidence", "ci.log", "\x1b[32m.\x1b[0m".repeat(99) + "\n" + line);
  const { content } = await servicesOf(scratch).read({ workspaceId, itemId: "fact-0" });
  assert.equal(content, `${".".repeat(99)}\nFAIL token=[redacted:secret]\n`);
});

scratchTest("binary and huge files are described, not dumped", async (scratch) => {
  const id = await seedWorkspace(scratch);
  await register(scratch, id, "evidence", "logo.png", Uint8Array.from({ length: 500 }, (_, n) => n % 256));
  await register(scratch, id, "evidence", "huge.log", "x");
  fs.truncateSync(scratch.path("huge.log"), 3 * 2 ** 30);
  for (
    const [item, summary] of [["fact-0", /^Binary file of 500 bytes/], ["fact-1", /^Too large.*3072\.0 MiB/]]
  ) {
    const reply = await scratch.json(`workspace read ${id} ${item}`);
    assert.equal(reply.content, undefined);
    assert.match(reply.manifest.facts[0].summary, summary);
  }
});

scratchTest(
  "a link swapped in after registration is denied, and so is an unknown workspace",
  async (scratch) => {
    const id = await seedWorkspace(scratch, 1);
    await register(scratch, id, "evidence", "docs/a.md", "plain");
    scratch.write("../elsewhere/a.md", "OUTSIDE");
    fs.rmSync(scratch.path("docs"), { recursive: true });
    fs.symlinkSync(scratch.path("../elsewhere"), scratch.path("docs"));
    const overview = await scratch.ok(`workspace overview ${id}`);
    assert.deepEqual(byUri(JSON.parse(overview).manifest.facts, "freshness"), {
      "f0.ts": "fresh",
      "a.md": "denied",
    });
    const read = await scratch.ok(`workspace read ${id} fact-1`);
    assert.equal(JSON.parse(read).denied.reason, "invalid_reference");
    assert.doesNotMatch(overview + read, /OUTSIDE/);

    const unknown = await scratch.json(["workspace", "overview", "../any text"]);
    assert.equal(unknown.manifest.freshness, "denied");
    assert.deepEqual(receiptsOf(scratch).slice(1).map((r) => [r.action, r.decision, r.workspaceId]), [
      ["resource", "denied", id],
      ["overview", "denied", "invalid-id"],
    ]);
  },
);

scratchTest("work projects a flow, and a broken flow is not taken for none", async (scratch) => {
  const id = await seedWorkspace(scratch);
  const tasks = [
    { id: "T1", status: "done", evidenceRefs: ["./test.log"] },
    { id: "T2", status: "todo", title: "Add jitter" },
  ];
  const flow = {
    schemaVersion: 2,
    id: "flow-7",
    status: "blocked",
    updatedAt: "2026-01-01T00:00:00Z",
    tasks,
  };
  scratch.write("flows/7/flow.json", flow);
  await register(scratch, id, "flow", "flows/7");
  const { work } = (await scratch.json(`workspace overview ${id}`)).manifest;
  assert.deepEqual([work.completed, work.next, work.blocked, work.tasks], [
    ["T1"],
    ["T2"],
    ["flow-7"],
    tasks,
  ]);
  assert.equal(work.summary, "1 of 2 tasks done; next: Add jitter");
  assert.deepEqual(JSON.parse(scratch.read("flows/7/flow.json")), flow);

  scratch.write("flows/7/flow.json", "{ cut");
  const broken = (await servicesOf(scratch).overview({ workspaceId: id })).manifest;
  assert.deepEqual([broken.work.state, broken.freshness], ["unreadable", "stale"]);
});

scratchTest("know-how is the accepted knowledge that bears on the component", async (scratch) => {
  const id = await seedWorkspace(scratch);
  const page = (title, headers, body = "") => `# ${title}\n\n${headers}\n\n## Summary\n\n${body}\n`;
  const put = (path, text) => scratch.write(`.metaproject/${path}`, text);
  seedAccepted(scratch, { trigger: "When testing src/payments", action: "Start the fake gateway first." });
  seedAccepted(scratch, { trigger: "When writing stylesheets", action: "Sort the properties." });
  seedLesson(scratch, { trigger: "When editing src/payments", action: "Nobody accepted this." });
  put("wiki/cents.md", page("Amounts are integers", "Status: accepted\nModule: src/payments"));
  put("wiki/draft.md", page("Payments draft", "Status: draft"));
  put("wiki/mail.md", page("Retry of mail", "Status: accepted\nModule: src/mail"));
  put("memory/constraints/keys.md", page("Idempotency keys", "Status: accepted", "Every payment needs one."));
  put("memory/constraints/codex.md", page("Payments for one client", "Target-Harnesses: codex"));
  put("skills/refund/SKILL.md", "---\nname: refund\ndescription: Refund a payment\n---\nSteps.\n");
  put("skills/deploy/SKILL.md", "---\nname: deploy\ndescription: Ship the site\n---\nSteps.\n");
  scratch.write(`${scratch.home}/.keryx/memory/patterns/own.md`, page("My retry habits", "Status: accepted"));
  await register(scratch, id, "wiki", ".metaproject/wiki/draft.md");
  await register(scratch, id, "evidence", ".metaproject/memory/constraints/codex.md");

  const { manifest, omittedOptional } = await scratch.json(`workspace overview ${id}`);
  assert.deepEqual(manifest.knowHow.map(({ summary }) => summary.split(":")[0]).sort(), [
    "Amounts are integers",
    "Idempotency keys",
    "My retry habits",
    "When testing src/payments",
    "refund",
  ]);
  assert.deepEqual(omittedOptional.sort(), ["fact-0", "knowhow-0"]);
  const lesson = manifest.knowHow.find(({ kind }) => kind === "lesson");
  assert.match((await scratch.json(`workspace read ${id} ${lesson.id}`)).content, /fake gateway/);
  for (const itemId of omittedOptional) {
    assert.equal((await servicesOf(scratch).read({ workspaceId: id, itemId })).denied.reason, "guard_denied");
  }
});

scratchTest("a linked worktree reads its own files and the main checkout's workspace", async (scratch) => {
  const id = await seedWorkspace(scratch, 1);
  await register(scratch, id, "wiki", ".metaproject/wiki/a.md", "# Shared\nStatus: accepted\n");
  for (const words of ["init -q", "add src", "commit -qm first", "worktree add -q ../wt"]) scratch.git(words);
  scratch.write("../wt/src/payments/f0.ts", "// Changed here.\n");
  const { manifest } = await scratch.json(`workspace overview ${id}`, { cwd: "../wt" });
  assert.deepEqual([manifest.facts[0].summary, manifest.knowHow[0].summary], ["Changed here.", "Shared"]);
});

scratchTest("a store of knowledge that cannot be read is named, and costs nothing else", async (scratch) => {
  const id = await seedWorkspace(scratch, 1);
  scratch.write("../elsewhere/a.md", "# Payments OUTSIDE\nStatus: accepted\n");
  fs.mkdirSync(`${scratch.home}/.keryx`, { recursive: true });
  for (const link of [".metaproject/wiki", `${scratch.home}/.keryx/skills`]) {
    fs.symlinkSync(scratch.path("../elsewhere"), scratch.path(link));
  }
  const { unreadable, manifest } = await scratch.json(`workspace overview ${id}`);
  assert.deepEqual([unreadable, manifest.facts.length, manifest.knowHow], [
    ["project wiki", "user skills"],
    1,
    [],
  ]);
  assert.equal((await scratch.json("workspace catch-up")).skipped[0].id, "wiki");
});

scratchTest("a tiny budget still gets an item, within the budget", async (scratch) => {
  const id = await seedWorkspace(scratch, 5);
  const printed = await scratch.ok(`workspace overview ${id} --max-tokens 300`);
  const { manifest, omittedOptional } = JSON.parse(printed);
  assert.ok(maxTokenCount(printed) <= 300 && manifest.facts.length > 0);
  assert.equal(manifest.facts.length + omittedOptional.length, 6);
  await scratch.refused(`workspace overview ${id} --max-tokens 20`, "budget-too-small");
});

scratchTest("a task list that changes is stale only if a sha256 pins it", async (scratch) => {
  const workspaceId = await seedWorkspace(scratch);
  const text = "- [ ] Cap it\n";
  for (const [revision, freshness] of [[undefined, "fresh"], ["3f9a2c1", "fresh"], [sha256(text), "stale"]]) {
    await register(scratch, workspaceId, "flow", "TODO.md", text, { revision, replace: true });
    scratch.write("TODO.md", "- [x] Cap it\n");
    const { work } = (await servicesOf(scratch).overview({ workspaceId })).manifest;
    assert.equal(work.freshness, freshness, revision);
  }
});
