// The lock as untrusted input, in a merge, and through a crash.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { recover } from "../../../src/store/journal.ts";
import { journalPlace } from "../../../src/store/journal_place.ts";
import { sha256, skill, snapshot } from "../../support/bundles.js";
import { withFault } from "../../support/faults.js";
import { scratchTest } from "../../support/scratch.js";
import { commands, editLock, LOCK, readSources, source, stored, succeeds } from "./support.js";

const team = source("team", { "skills/a/SKILL.md": skill("a"), "skills/a/run.sh": "true\n" });
const rule = (name, text = "1") => source(name, { [`rules/${name}.md`]: text });
const pin = (path) => ({ team }) => team.files[path] = { sha256: sha256(""), mode: "644" };

const FORGERIES = {
  "a path above the store": [pin("skills/../../escape"), "path-escape"],
  "an absolute path": [pin("/tmp/escape"), "path-escape"],
  "a git hook": [pin("skills/a/.git/config"), "path-not-valid-for-scope"],
  "the list of signers": [pin("allowed_signers"), "path-not-valid-for-scope"],
  "the allowances": [pin("security-audit-baseline.json"), "path-not-valid-for-scope"],
  "a file in two sources": [(sources) => sources.twin = sources.team, "duplicate-path"],
  "a file that the source lacks": [pin("rules/new.md"), "lock-mismatch"],
  "another digest": [pin("skills/a/SKILL.md"), "lock-mismatch"],
  "another mode": [({ team }) => team.files["skills/a/SKILL.md"].mode = "755", "lock-mismatch"],
  "half of a skill": [({ team }) => delete team.files["skills/a/SKILL.md"], "lock-mismatch"],
  "a signer that never signed": [({ team }) => team.signers = ["SHA256:x"], "lock-mismatch"],
  "a version of its own": [({ team }) => team.version = "9.0.0", "lock-mismatch"],
  "an option for a source": [({ team }) => team.source = "--upload-pack=true", "invalid-source"],
  "a ref for a commit": [({ team }) => team.commit = "main", "corrupt-lock"],
  "no pin": [({ team }) => delete team.commit, "invalid-source"],
  "a newer format": [(_, lock) => lock.schemaVersion = 2, "unsupported-schema-version"],
};

scratchTest("a forged or damaged lock is named, and changes nothing", async (s, t) => {
  const { add, sync } = commands(s);
  await succeeds(add(team));
  fs.rmSync(s.path(".metaproject/skills/a/run.sh"));
  const honest = s.read(LOCK);
  const refuses = async (reason) => {
    const before = s.tree(s.dir);
    assert.deepEqual((await sync({ team })).refusals.map((it) => it.reason), [reason]);
    assert.deepEqual(s.tree(s.dir), before);
    s.write(LOCK, honest);
  };
  for (const [name, [edit, reason]] of Object.entries(FORGERIES)) {
    await t.step(name, () => (editLock(s, edit), refuses(reason)));
  }
  for (const text of ["", honest.slice(0, 200), "[]", "[".repeat(100_000)]) {
    s.write(LOCK, text);
    await refuses("corrupt-lock");
  }
});

scratchTest("a file forged together with its digest is found by --verify", async (s) => {
  const { add, sync } = commands(s);
  await succeeds(add(team));
  await succeeds(sync({ team }, { verify: true }));
  s.write(".metaproject/skills/a/SKILL.md", "");
  editLock(s, pin("skills/a/SKILL.md"));
  assert.deepEqual((await sync({ team }, { verify: true })).named, ["lock-mismatch keryx.lock.json"]);
});

scratchTest("the lock reads as people save it, keeps unknown fields, and has one form", async (s) => {
  const { add, sync, remove } = commands(s);
  const reset = s.checkpoint(".metaproject", s.home);
  for (const it of [rule("z"), team]) await succeeds(add(it));
  const text = s.read(LOCK);
  reset();
  for (const it of [team, rule("z")]) await succeeds(add(it));
  assert.equal(s.read(LOCK), text);
  assert.match(text, /^ +"skills\/a\/run\.sh": \{ "sha256": "\w{64}", "mode": "755" \}$/m);

  const saved = `\ufeff${text.replace('"commit"', '"later": 1, "commit"').replaceAll("\n", "\r\n")}`;
  s.write(LOCK, saved);
  await succeeds(sync());
  assert.equal(s.read(LOCK), saved);
  await succeeds(remove("z"));
  assert.equal(readSources(s).team.later, 1);
});

scratchTest(
  "git merges changes to different sources, and --merge settles two added side by side",
  async (s) => {
    const { add, sync } = commands(s);
    s.git("init -q");
    s.write(".metaproject/.gitignore", "data/\n");
    const commit = async (work) => (await succeeds(work), s.git("add -A"), s.git("commit -q -m change"));
    const merges = async (ours, theirs) => {
      s.git("checkout -q -B theirs");
      await commit(theirs());
      s.git("checkout -q -B ours HEAD~");
      await commit(ours());
      const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
      return spawnSync("git", [...identity, "merge", "-q", "theirs"], { cwd: s.project, env: s.env })
        .status === 0;
    };
    await commit(add(rule("m")));
    assert.ok(await merges(() => add(rule("a")), () => add(rule("z"))));
    assert.ok(await merges(() => add(rule("a", "2")), () => add(rule("m", "2"))));
    assert.ok(await merges(() => add(rule("m", "3")), () => add(rule("n"))));
    await succeeds(sync());

    assert.ok(!await merges(() => add(rule("b")), () => add(rule("c"))));
    assert.deepEqual((await sync()).named, ["lock-merge-conflict keryx.lock.json"]);
    await commit(sync(undefined, { merge: true }));
    assert.deepEqual(Object.keys(readSources(s)), [..."abcmnz"]);

    assert.ok(!await merges(() => add(rule("b", "2")), () => add(rule("b", "3"))));
    assert.match((await sync(undefined, { merge: true })).refusals[0].message, /pin b differently/);
    s.write(LOCK, s.read(LOCK).replace(/^>{7}.*/gm, ""));
    assert.match(
      (await sync(undefined, { merge: true })).refusals[0].message,
      /incomplete set of merge markers/,
    );
  },
);

scratchTest(
  "after a crash at any write of an upgrade, the lock and all sources are old or all new",
  async (s) => {
    const { host, add, sync } = commands(s);
    for (const it of [rule("a"), rule("b")]) await succeeds(add(it));
    const upgrade = () =>
      succeeds(sync({ a: rule("a", "2"), b: source("b", { "rules/c.md": "1" }) }, { upgrade: [] }));
    // An entry that the lock gives has the time of the lock's file.
    const now = () => JSON.stringify(snapshot(host.roots.meta)).replace(/\d{4}-[\dT:.-]+Z/g, "");
    const [before, reset] = [now(), s.checkpoint(".metaproject", s.home)];
    await upgrade();
    assert.deepEqual(stored(s), { "rules/a.md": "2", "rules/c.md": "1" });
    const after = now();
    reset();
    let at = 1;
    for (; (await withFault("crash", at, upgrade)).error; at++) {
      await recover(host.system, journalPlace(host.roots, "project"));
      assert.equal(now(), before, `operation ${at}`);
    }
    await recover(host.system, journalPlace(host.roots, "project"));
    assert.equal(now(), after);
    assert.ok(at > 20);
  },
);
