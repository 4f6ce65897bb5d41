import assert from "node:assert/strict";
import fs from "node:fs";
import { joinWorkspace, setStatus } from "../../../src/workspace/changes.ts";
import { findCaveat } from "../../../src/workspace/view/caveat.ts";
import { hostOf } from "../../support/host.js";
import { scratchTest } from "../../support/scratch.js";
import { register, seedWorkspace, servicesOf } from "../../support/workspaces.js";

scratchTest("a workspace is created, filled, renamed, archived and restored", async (scratch) => {
  const odd = "src/app/[id]/café @2.ts";
  scratch.write(odd, "// A page.\n");
  const made = await scratch.json(["workspace", "create", "--title", "Pages", "--component", "./src/app/"]);
  assert.match(made.id, /^workspace-[0-9a-f]{16}$/);
  assert.deepEqual(made.members, [{ subject: `user:local-${Deno.uid()}`, role: "owner" }]);
  const add = ["workspace", "add-resource", made.id.slice(0, 12), "--kind", "evidence", "--uri", `./${odd}`];
  const filled = await scratch.json(add, { cwd: "src" });
  assert.deepEqual(filled.resources.map(({ id, uri }) => [id, uri]), [["ref-0", "./src/app"], [
    "fact-0",
    `./${odd}`,
  ]]);
  await scratch.refused(add, "conflict");

  await scratch.ok(`workspace rename ${made.id} --title Routes`);
  await scratch.ok(`workspace archive ${made.id}`);
  assert.deepEqual(await scratch.json("workspace list"), []);
  assert.equal((await scratch.json("workspace list --include-archived"))[0].title, "Routes");
  const { stderr } = await scratch.refused([...add, "--replace"], "guard_denied");
  assert.equal((await scratch.json(/`keryx (.*)`/.exec(stderr)[1])).status, "active");
});

scratchTest("references that could leave the project are refused", async (scratch) => {
  const id = await seedWorkspace(scratch);
  scratch.write("../outside.txt", "outside");
  scratch.write(".metaproject/data/draft.md", "unreviewed");
  for (const path of [".git/config", ".keryx/sessions/a"]) scratch.write(path, "");
  fs.symlinkSync(scratch.path("../outside.txt"), scratch.path("out.txt"));
  fs.symlinkSync("src/payments", scratch.path("inner"));
  await scratch.start(["mkfifo", "pipe"]).done;
  const bad = [
    scratch.path("src/payments/index.ts"),
    "https://example.com/a",
    "//host/share",
    "C:\\a",
    "~/a",
    "../outside.txt",
    "./src/../../outside.txt",
    "./..\\outside.txt",
    "src/payments/index.ts",
    "./missing",
    "./inner/index.ts",
    "./pipe",
    "./.metaproject/data/draft.md",
    "./.git/config",
    "./.keryx/sessions/a",
    "",
  ];
  for (const uri of bad) {
    await assert.rejects(servicesOf(scratch).create({ title: "T", component: uri }), {
      reason: "invalid_reference",
    }, uri);
  }
  await scratch.refused(`workspace add-resource ${id} --kind evidence --uri ./out.txt`, "symbolic link");
  assert.equal(servicesOf(scratch).list().workspaces.length, 1);
});

scratchTest("a deleted file can be removed, and no id is given out twice", async (scratch) => {
  const id = await seedWorkspace(scratch, 3);
  fs.rmSync(scratch.path("src/payments/f2.ts"));
  await scratch.ok(`workspace remove-resource ${id} --uri ./src/payments/f2.ts`);
  await scratch.ok(`workspace remove-resource ${id} --uri ./src/payments/f0.ts`);
  const { resources } = await register(scratch, id, "evidence", "new.ts", "new");
  assert.deepEqual(resources.map(({ id }) => id), ["ref-0", "fact-1", "fact-3"]);
  await scratch.refused(`workspace read ${id} fact-0`, "not_found");
});

scratchTest("concurrent registrations all land", async (scratch) => {
  const id = await seedWorkspace(scratch);
  await Promise.all([0, 1, 2, 3].map((n) => {
    scratch.write(`f${n}`, "x");
    return scratch.ok(`workspace add-resource ${id} --kind evidence --uri ./f${n}`);
  }));
  assert.equal(new Set(servicesOf(scratch).show(id).resources.map(({ id }) => id)).size, 5);
});

scratchTest("a damaged, newer or foreign workspace hides no other", async (scratch) => {
  const good = await seedWorkspace(scratch);
  const record = servicesOf(scratch).show(good);
  const put = (id, content) => scratch.write(`.metaproject/workspaces/${id}/workspace.json`, content);
  put("workspace-broken", "{ cut");
  put("workspace-newer", { ...record, id: "workspace-newer", schemaVersion: "2.0" });
  put("workspace-theirs", {
    ...record,
    id: "workspace-theirs",
    members: [{ subject: "user:x", role: "owner" }],
  });
  const { stdout, stderr, code } = await scratch.run("workspace list");
  assert.deepEqual([code, JSON.parse(stdout).map(({ id }) => id)], [0, [good]]);
  assert.match(
    stderr,
    /workspace-broken.*position 2[^]*newer than this keryx[^]*not a member[^]*workspace join/,
  );
  assert.equal((await scratch.json("workspace catch-up")).skipped.length, 3);
  assert.equal((await scratch.json("workspace overview workspace-theirs")).denied.reason, "access_denied");
  await scratch.refused("workspace archive workspace-broken", "invalid_manifest");
  assert.equal(scratch.read(".metaproject/workspaces/workspace-broken/workspace.json"), "{ cut");
});

scratchTest("a record without ids opens, and its unknown fields survive a change", async (scratch) => {
  scratch.write("a.md", "# A");
  const time = "2026-01-01T00:00:00Z";
  scratch.write(".metaproject/workspaces/workspace-old/workspace.json", {
    schemaVersion: "1.0",
    id: "workspace-old",
    title: "Old",
    status: "active",
    members: [{ subject: "user:x", role: "owner" }, { subject: `user:local-${Deno.uid()}`, role: "editor" }],
    resources: [{ kind: "evidence", uri: "./a.md", later: 1 }, { kind: "evidence", uri: "../escape" }],
    createdAt: time,
    updatedAt: time,
    later: true,
  });
  const { facts } = (await scratch.json("workspace overview workspace-old")).manifest;
  assert.deepEqual(facts.map(({ id, freshness }) => [id, freshness]), [["fact-0", "fresh"], [
    "fact-1",
    "denied",
  ]]);
  const saved = await register(scratch, "workspace-old", "evidence", "b.md", "b");
  assert.deepEqual([saved.later, saved.resources[0].later, saved.resources[2].id], [true, 1, "fact-2"]);
  await scratch.refused("workspace archive workspace-old", "access_denied");
});

scratchTest("a teammate is told to join, which an agent may not do for them", async (scratch) => {
  const { id } = await servicesOf(scratch, { uid: 54321 }).create({ title: "Theirs" });
  const { denied } = await servicesOf(scratch).overview({ workspaceId: id });
  assert.match(denied.hint, new RegExp(`keryx workspace join ${id}\``));
  assert.doesNotMatch((await scratch.run("doctor --json")).stdout, new RegExp(id));
  await scratch.refused(`workspace join ${id}`, "agent-shell", { env: { CLAUDECODE: "1" } });
  const roles = ({ members }) => members.map(({ role }) => role);
  assert.deepEqual(roles(await scratch.json(`workspace join ${id}`)), ["owner", "editor"]);
  await assert.rejects(setStatus(hostOf(scratch), id, "archived"), { hint: /--role owner/ });
  assert.deepEqual(roles(await joinWorkspace(hostOf(scratch), id, "owner")), ["editor", "owner"]);
  assert.deepEqual(roles(await joinWorkspace(hostOf(scratch), id)), ["editor", "owner"]);
  await assert.rejects(joinWorkspace(hostOf(scratch), id, "viewer"), { reason: "conflict" });
});

scratchTest("a page counts wherever it states its status, and registering says if not", async (scratch) => {
  const id = await seedWorkspace(scratch);
  const pages = [
    [true, "# Cap retries\n\n## Status\n\nAccepted\n\n## Context\n\nThey pile up."],
    [true, "# Cap retries\n\n## Context\n\nThey pile up.\n\n**Status:** Reviewed"],
    [false, "# Cap retries\n\n## Status\n\nSuperseded by 7\n\n## Context\n\nStatus: accepted"],
    [false, "# Cap retries\n\n## A\n\nStatus: accepted\n\n## B\n\nStatus: draft"],
    [false, "# Cap retries\n\n```\nStatus: accepted\n```"],
  ];
  for (const [n, [accepted, text]] of pages.entries()) {
    const workspace = await register(scratch, id, "wiki", `adr/${n}.md`, text);
    const caveat = await findCaveat(hostOf(scratch), workspace, { kind: "wiki", uri: `./adr/${n}.md` });
    assert.equal(caveat === undefined, accepted, text);
  }
  const { knowHow } = (await servicesOf(scratch).overview({ workspaceId: id })).manifest;
  assert.deepEqual(
    knowHow.map(({ summary }) => summary.slice(0, 26)),
    Array(2).fill("Cap retries: They pile up."),
  );

  scratch.write("TODO.md", "Nothing yet");
  const { stderr } = await scratch.run(`workspace add-resource ${id} --kind flow --uri ./TODO.md`);
  assert.match(stderr, /shows no work. No tasks/);
  assert.equal((await servicesOf(scratch).read({ workspaceId: id, itemId: "ref-1" })).content, "Nothing yet");
});

scratchTest("a flow that is named by its folder is the one that add-resource speaks of", async (scratch) => {
  const id = await seedWorkspace(scratch);
  const flow = { schemaVersion: 1, id: "retry", status: "ready", tasks: [] };
  scratch.write("src/payments/flow.json", flow);
  const add = `workspace add-resource ${id} --kind flow --uri ./src/payments --replace`;
  assert.equal((await scratch.run(add)).stderr, "");
  await register(scratch, id, "evidence", "notes.md", "Notes");
  scratch.write("src/payments/flow.json", "{");
  assert.match((await scratch.run(add)).stderr, /flow\.json shows no work/);
});

scratchTest("a change keeps the order of the keys in workspace.json", async (scratch) => {
  const id = await seedWorkspace(scratch, 1);
  const path = `.metaproject/workspaces/${id}/workspace.json`;
  scratch.write(path, { team: "payments", ...JSON.parse(scratch.read(path)) });
  const keys = () => scratch.read(path).match(/"\w+":/g);
  const before = keys();
  await scratch.ok(`workspace rename ${id} --title Backoff`);
  assert.deepEqual(keys(), before);
});

scratchTest("add-resource says when a skill or a memory note will be withheld", async (scratch) => {
  const id = await seedWorkspace(scratch);
  const skill = "---\nname: ship\ndescription: Cut a release\n---\nTag it first.\n";
  const cases = [
    ["skill", ".metaproject/skills/ship", skill, false],
    ["skill", ".claude/skills/ship", skill, true],
    ["memory", ".metaproject/memory/patterns/keys.md", "# Keys\n\nRotate them.\n", false],
    ["memory", "notes/keys.md", "# Keys\n\nRotate them.\n", true],
    ["memory", "notes/cap.md", "# Cap\n\nStatus: accepted\n\nThirty seconds.\n", false],
  ];
  for (const [kind, path, text, withheld] of cases) {
    scratch.write(kind === "skill" ? `${path}/SKILL.md` : path, text);
    const { stdout, stderr } = await scratch.run(
      `workspace add-resource ${id} --kind ${kind} --uri ./${path}`,
    );
    const itemId = JSON.parse(stdout).resources.at(-1).id;
    const { denied } = await servicesOf(scratch).read({ workspaceId: id, itemId });
    assert.deepEqual([stderr.includes("withheld"), denied !== undefined], [withheld, withheld], path);
  }
});

scratchTest("a skill or a flow that was added by its folder is removed by it", async (scratch) => {
  const id = await seedWorkspace(scratch);
  for (const [kind, file] of [["skill", "SKILL.md"], ["flow", "flow.json"]]) {
    scratch.write(`ship/${file}`, "{}");
    await register(scratch, id, kind, "ship");
    const { resources } = await scratch.json(`workspace remove-resource ${id} --uri ./ship/`);
    assert.deepEqual(resources.map(({ kind }) => kind), ["component"]);
  }
});
