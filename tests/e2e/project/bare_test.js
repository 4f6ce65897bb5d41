// The worktrees of a bare clone.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { scratchTest } from "../../support/scratch.js";
import { bash, edit, payloadOf, recorded, writeTranscripts } from "../../support/sessions.js";
import { accept, delivered } from "../lessons/support.js";

const fix = (
  file,
) => [recorded("node_fail"), edit(`/srv/app/${file}`, "a - b", "a + b"), recorded("node_pass")];

function worktrees(s) {
  s.git("init -q");
  s.git("commit -q --allow-empty -m first");
  s.git("clone -q --bare . ../bare.git");
  return ["a", "b"].map((name) => {
    s.git(`-C ../bare.git worktree add -q ../${name}`);
    return { cwd: join(s.dir, name) };
  });
}

const observe = (s, at, id) =>
  s.ok("learn observe --hook claude", { ...at, stdin: payloadOf(bash("make"), { session_id: id }) });
const eventCount = async (s, at) => (await s.json("learn status", at)).events;
const installed = async (s, at) =>
  (await s.json("integrations list --runtime claude", at)).runtimes[0].surfaces.flatMap((it) => it.installed)
    .length;

scratchTest("worktrees of a bare clone share one store, which outlives any of them", async (s) => {
  const [a, b] = worktrees(s);
  await s.ok("init", a);
  await observe(s, a, "one");
  await observe(s, b, "two");
  assert.deepEqual([await eventCount(s, a), await eventCount(s, b)], [2, 2]);
  await s.ok("integrations install --runtime claude --surface observe", a);
  assert.deepEqual([await installed(s, a), await installed(s, b)], [1, 0]);
  assert.deepEqual((await s.json("doctor", b)).findings.filter(({ severity }) => severity === "error"), []);
  await s.ok("memory new constraint --title Offline", b);
  s.git("-C ../bare.git worktree remove --force ../a");
  assert.equal(await eventCount(s, b), 2);
});

scratchTest("stores that were kept apart go on working, and update joins them", async (s) => {
  const [a, b] = worktrees(s);
  for (const at of [a, b]) {
    fs.mkdirSync(join(at.cwd, ".metaproject/data"), { recursive: true });
    await observe(s, at, at.cwd.at(-1));
    await s.ok(["learn", "import", "--from", "claude", writeTranscripts(s, [fix("src/add.js")])], at);
  }
  for (const [name, at] of Object.entries({ a, b })) {
    s.write(`.metaproject/rules/${name}.md`, "Keep commits small.\n");
    const bundle = join(s.dir, `${name}.tar.gz`);
    await s.ok(["bundle", "export", "--scope", "project", "--id", name, bundle]);
    fs.rmSync(s.path(`.metaproject/rules/${name}.md`));
    await s.ok(["bundle", "import", bundle], at);
  }
  await s.ok("learn extract", a);
  await accept(s, (await s.json("learn extract", b)).created[0], b);
  await s.ok("integrations install --runtime claude --surface observe", b);
  const lesson = await delivered(s, b);
  assert.match(lesson, /add\.js/);
  assert.equal(await delivered(s, a), "");
  assert.ok((await s.json("doctor", b)).findings.some(({ check }) => check === "store-not-shared"));

  const before = s.tree(s.dir);
  assert.match(await s.ok("update --dry-run", a), /Would move/);
  assert.deepEqual(s.tree(s.dir), before);
  await s.ok("update", a);
  const { joinedStore } = await s.json("update", b);
  assert.ok(joinedStore.setAside.length > 0 && joinedStore.setAside.every(fs.existsSync));
  for (const at of [a, b]) {
    assert.ok(!fs.existsSync(join(at.cwd, ".metaproject/data")));
    assert.equal(await delivered(s, at), lesson);
    assert.equal(await eventCount(s, at), 16);
  }
  await s.ok("learn audit", a);
  await s.ok("bundle uninstall b --target-scope project", b);
  assert.ok(!fs.existsSync(join(b.cwd, ".metaproject/rules/b.md")));
  await s.ok(["bundle", "import", join(s.dir, "b.tar.gz")], b);
  assert.deepEqual([await installed(s, a), await installed(s, b)], [0, 1]);
  assert.match(await s.ok("update", b), /up to date/);
});

scratchTest("data that git tracks is never moved into the shared store", async (s) => {
  const [a] = worktrees(s);
  s.write(join(a.cwd, ".metaproject/data/learning/decisions.jsonl"), "{}\n");
  s.git("-C ../a add -f .metaproject");
  assert.equal((await s.json("update", a)).joinedStore, undefined);
  assert.deepEqual(s.tree(join(s.dir, "bare.git/keryx")), {});
});
