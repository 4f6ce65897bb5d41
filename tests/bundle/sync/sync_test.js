import * as fc from "fast-check";
import assert from "node:assert/strict";
import fs from "node:fs";
import { install } from "../../../src/bundle/install/install.ts";
import { listInstalled } from "../../../src/bundle/install/installed.ts";
import { encode } from "../../../src/text/strings.ts";
import { manifestOf, skill } from "../../support/bundles.js";
import { lessonRecord } from "../../support/lessons.js";
import { scratchTest } from "../../support/scratch.js";
import {
  bundleSource,
  commands,
  editLock,
  HOSTILE,
  LOCK,
  readSources,
  source,
  stored,
  succeeds,
} from "./support.js";

const V1 = {
  "skills/a/SKILL.md": skill("a"),
  "skills/a/run.sh": "true\n",
  "skills/old/SKILL.md": skill("old"),
};
const V2 = { "skills/a/SKILL.md": skill("a", "New."), "skills/a/run.sh": "true\n", "rules/r.md": "# R\n" };
const [v1, v2] = [source("team", V1), source("team", V2)];
const ALL = { upgrade: [] };

const remove = (s, path) => fs.rmSync(s.path(`.metaproject/${path}`), { recursive: true, force: true });
/** Leaves what a fresh clone has. */
const asClone = (s) => remove(s, "data");

function importing(host, files, terms) {
  const items = manifestOf(files).contents.map((entry) => ({ ...entry, bytes: encode(files[entry.path]) }));
  const incoming = { bundleId: "house", sourceScope: "project", items };
  return install(host, incoming, { allowHooks: false, force: [], ...terms }, "the import");
}

scratchTest("a clone lists, upgrades and removes what the first checkout pinned", async (s) => {
  const { host, add, sync, remove } = commands(s);
  await succeeds(add(v1));
  asClone(s);
  assert.deepEqual((await listInstalled(host, "project")).map((it) => [it.bundleId, it.files, it.modified]), [
    ["team", 3, []],
  ]);
  await succeeds(sync({ team: v2 }, ALL));
  assert.deepEqual(stored(s), V2);
  asClone(s);
  s.write(".metaproject/rules/r.md", "mine");
  await succeeds(remove("team"));
  assert.deepEqual([stored(s), readSources(s)], [{ "rules/r.md": "mine" }, {}]);
});

scratchTest("a sync restores what is missing, and overwrites an edit only when forced", async (s) => {
  const { add, sync, drift } = commands(s);
  await succeeds(add(v1));
  await succeeds(sync());
  fs.chmodSync(s.path(".metaproject/skills/a/run.sh"), 0o644);
  assert.deepEqual(await drift(), ["file-not-executable skills/a/run.sh"]);
  await succeeds(sync());
  assert.deepEqual(await drift(), []);

  remove(s, "skills/old");
  assert.deepEqual((await sync()).needs, ["team"]);
  s.write(".metaproject/skills/a/SKILL.md", "mine");
  s.write(".metaproject/skills/a/extra.md", "mine");
  s.write(".metaproject/skills/a/__pycache__/run.pyc", "litter");
  assert.deepEqual(await drift(), [
    "file-edited skills/a/SKILL.md",
    "file-missing skills/old/SKILL.md",
    "file-added skills/a/extra.md",
  ]);
  assert.deepEqual((await sync()).named, ["unresolved-conflict skills/a/SKILL.md"]);
  const force = ["skills/a/SKILL.md", "skills/a/extra.md"];
  assert.deepEqual((await sync({ team: v1 }, { force: [...force, "skills/a"] })).named, [
    "unknown-force-path skills/a",
  ]);
  await succeeds(sync({ team: v1 }, { force }));
  assert.deepEqual(stored(s), { ...V1, "skills/a/__pycache__/run.pyc": "litter" });
});

scratchTest("an upgrade keeps a dropped file that was edited, and skips no edit", async (s) => {
  const { add, sync } = commands(s);
  await succeeds(add(v1));
  s.write(".metaproject/skills/old/SKILL.md", "mine");
  s.write(".metaproject/skills/a/SKILL.md", "mine");
  assert.deepEqual((await sync({ team: v2 }, { ...ALL, skipRefused: true })).named, [
    "unresolved-conflict skills/a/SKILL.md",
  ]);
  await succeeds(sync({ team: v2 }, { ...ALL, force: ["skills/a/SKILL.md"] }));
  assert.deepEqual(stored(s), { ...V2, "skills/old/SKILL.md": "mine" });
  assert.deepEqual((await succeeds(sync())).changed, []);
});

scratchTest(
  "where only the lock is committed, a sync follows a teammate's upgrade and removal",
  async (s) => {
    const { add, sync } = commands(s);
    await succeeds(add(v1));
    const reset = s.checkpoint(".metaproject", s.home);
    await succeeds(sync({ team: v2 }, ALL));
    const pulled = s.read(LOCK);
    reset();
    s.write(LOCK, pulled);
    await succeeds(sync({ team: v2 }));
    assert.deepEqual([stored(s), s.read(LOCK)], [V2, pulled]);
    fs.rmSync(s.path(LOCK));
    await succeeds(sync());
    assert.deepEqual(stored(s), V2, "a missing lock retires nothing");
    s.write(LOCK, { schemaVersion: 1, sources: {} });
    await succeeds(sync());
    assert.deepEqual(stored(s), {});
  },
);

scratchTest("a pull of both the lock and the files needs no source", async (s) => {
  const { host, add, sync } = commands(s);
  await succeeds(add(v1));
  const reset = s.checkpoint(".metaproject/data", s.home);
  await succeeds(sync({ team: v2 }, ALL));
  reset();
  const [{ files, modified, missing }] = await listInstalled(host, "project");
  assert.deepEqual([files, modified, missing], [3, [], []]);
  await succeeds(sync());
});

scratchTest("line ends that git converted are no edit", async (s) => {
  const { add, sync, drift } = commands(s);
  const files = { ...V1, "skills/a/mixed.txt": "one\r\ntwo\n", "skills/a/data.bin": "\0\n" };
  await succeeds(add(source("team", files)));
  for (const end of ["\n", "\r\n"]) {
    for (const [path, text] of Object.entries(files)) {
      s.write(`.metaproject/${path}`, text.replace(/\r?\n/g, end));
    }
    assert.deepEqual(await drift(), end === "\n" ? [] : ["file-edited skills/a/data.bin"]);
  }
  s.write(".metaproject/skills/a/data.bin", "\0\n");
  await succeeds(sync({ team: v2 }, ALL));
  assert.deepEqual(stored(s), { ...V2, "skills/a/run.sh": "true\r\n" });
});

scratchTest("a skill has one source, and may move to another in one upgrade", async (s) => {
  const { add, sync } = commands(s);
  const own = { "skills/b/SKILL.md": skill("b") };
  const other = source("other", { ...own, "skills/old/SKILL.md": skill("old", "Other.") });
  await succeeds(add(v1));
  assert.deepEqual((await add(other, { force: ["skills/old/SKILL.md"] })).named, [
    "duplicate-name skills/old",
  ]);
  await succeeds(add(other, { skipRefused: true }));
  assert.deepEqual([stored(s), readSources(s).other.refused], [{ ...V1, ...own }, ["skills/old"]]);
  await succeeds(sync({ team: v1, other }, ALL));
  await succeeds(sync({ team: v2, other }, ALL));
  assert.deepEqual(stored(s), { ...V2, ...own, "skills/old/SKILL.md": skill("old", "Other.") });
  assert.equal(readSources(s).other.refused, undefined);
});

scratchTest("one refused source holds up all, and a skipped skill leaves no old version", async (s) => {
  const { add, sync } = commands(s);
  await succeeds(add(source("first", { "rules/first.md": "1" })));
  await succeeds(add(v1));
  const before = s.tree(".metaproject");
  const next = {
    first: source("first", { "rules/first.md": "2" }),
    team: source("team", { ...V1, "skills/a/SKILL.md": skill("a", HOSTILE) }),
  };
  assert.deepEqual([...new Set((await sync(next, ALL)).named)], ["audit-failed skills/a/SKILL.md"]);
  assert.deepEqual(s.tree(".metaproject"), before);
  await succeeds(sync(next, { ...ALL, skipRefused: true }));
  assert.deepEqual(stored(s), { "rules/first.md": "2", "skills/old/SKILL.md": V1["skills/old/SKILL.md"] });
  const worse = source("team", { "skills/old/SKILL.md": skill("old", HOSTILE), "rules/x.md": "x" });
  assert.match((await sync({ ...next, team: worse }, ALL)).named[0], /^audit-failed skills\/old/);
});

scratchTest("adding again keeps the selection, and a namesake gets its owner's name", async (s) => {
  const { add } = commands(s);
  assert.deepEqual((await add(v1, { include: ["nonesuch"] })).named, ["nothing-to-add"]);
  await succeeds(add(v1, { include: ["skills/a", "misspelt"] }));
  assert.deepEqual((await add(v1, { include: ["nonesuch"] })).named, ["nothing-to-add"]);
  await succeeds(add(v2, { include: ["rules"] }));
  assert.deepEqual(readSources(s).team.include, ["skills/a", "rules"]);
  assert.deepEqual(stored(s), V2);
  await succeeds(add(source("acme/team", { "rules/acme.md": "1" })));
  assert.deepEqual(Object.keys(readSources(s)), ["acme-team", "team"]);
});

scratchTest("a glob takes nothing away from a source that was added whole", async (s) => {
  const { add, sync } = commands(s);
  const declared = { "skills/a/SKILL.md": "a", "skills/b/SKILL.md": "b" };
  const files = {
    ...declared,
    ".claude-plugin/plugin.json": '{"name":"kit"}',
    "templates/c/SKILL.md": "c",
    "templates/d/SKILL.md": "d",
  };
  await succeeds(add(source("kit", files)));
  await succeeds(add(source("kit", files), { include: ["skills/a"] }));
  assert.deepEqual(stored(s), declared);
  await succeeds(add(source("kit", files), { include: ["templates/c"] }));
  await succeeds(sync({ kit: source("kit", { ...files, "agents/e.md": "e" }) }, { upgrade: [] }));
  const fromKit = { ...declared, "skills/c/SKILL.md": "c", "agents/e.md": "e" };
  assert.deepEqual(stored(s), fromKit);

  const bundled = { "rules/f.md": "f", "memory/decisions/g.md": "g" };
  await succeeds(add(bundleSource("house", bundled)));
  await succeeds(add(bundleSource("house", bundled), { include: ["rules"] }));
  assert.deepEqual(stored(s), { ...fromKit, ...bundled });
});

scratchTest("a plugin's version that is too long for the lock counts as none", async (s) => {
  const manifest = JSON.stringify({ name: "kit", version: "1".repeat(201) });
  await succeeds(
    commands(s).add(source("kit", { ".claude-plugin/plugin.json": manifest, "agents/a.md": "a" })),
  );
  assert.equal(readSources(s).kit.version, undefined);
  assert.deepEqual(stored(s), { "agents/a.md": "a" });
});

scratchTest("a source with nothing to add says what it left out", async (s) => {
  const plugin = source("hooked", {
    ".claude-plugin/plugin.json": '{"name":"hooked"}',
    "hooks/hooks.json": '{"hooks":{"Stop":[]}}',
  });
  assert.match((await commands(s).add(plugin)).refusals[0].message, /left out hooks\/hooks\.json/);
});

scratchTest("a file that was there before follows upgrades, and outlasts its source", async (s) => {
  const { add, sync, remove } = commands(s);
  s.write(".metaproject/skills/a/SKILL.md", V1["skills/a/SKILL.md"]);
  await succeeds(add(v1));
  await succeeds(sync({ team: v2 }, ALL));
  asClone(s);
  await succeeds(remove("team"));
  assert.deepEqual(stored(s), { "skills/a/SKILL.md": V2["skills/a/SKILL.md"] });
});

scratchTest("a lock brings lessons only as candidates, and neither hooks nor an allowance", async (s) => {
  const { add, sync, drift } = commands(s);
  const lesson = lessonRecord({ status: "accepted" });
  const path = `data/learning/candidates/${lesson.id}.json`;
  const house = bundleSource("house", {
    [path]: JSON.stringify(lesson),
    "hooks.json": "{}",
    "rules/r.md": HOSTILE,
  });
  assert.deepEqual((await add(house)).named, ["hooks-require-opt-in hooks.json"]);
  const { changed } = await add(house, { allowHooks: true });
  const entries = changed[0].outcome.audit.findings.map(({ id }) => ({
    findingId: id,
    justification: "A test",
  }));
  const baseline = `${s.home}/.keryx/security-audit-baseline.json`;
  s.write(baseline, { entries });
  await succeeds(add(house, { allowHooks: true }));
  fs.rmSync(baseline);

  asClone(s);
  assert.deepEqual(await drift(), []);
  await succeeds(sync({ house }));
  assert.equal(JSON.parse(s.read(`.metaproject/${path}`)).status, "candidate");
  await succeeds(sync());
  editLock(s, (sources) => Object.assign(sources.house, { allowHooks: true, allowances: entries }));
  remove(s, "hooks.json");
  assert.deepEqual((await sync({ house })).named, ["hooks-require-opt-in hooks.json"]);
  remove(s, "rules");
  assert.match((await sync({ house }, { allowHooks: true })).named[0], /^audit-failed/);
});

scratchTest("a lower version is refused unless asked for, from a source or from a pulled lock", async (s) => {
  const { add, sync } = commands(s);
  const [low, high] = ["1.9.0", "1.10.0"].map((version) =>
    bundleSource("house", { "rules/r.md": version }, { version })
  );
  await succeeds(add(low));
  const older = s.read(LOCK);
  await succeeds(sync({ house: high }, ALL));
  assert.deepEqual((await sync({ house: low }, ALL)).named, ["downgrade-refused"]);
  assert.deepEqual((await add(low)).named, ["downgrade-refused"]);
  assert.deepEqual((await add(bundleSource("house", { "rules/r.md": "0" }))).named, ["downgrade-refused"]);
  s.write(LOCK, older);
  assert.deepEqual((await sync({ house: low })).named, ["downgrade-refused"]);
  await succeeds(sync({ house: low }, { allowDowngrade: true }));
  assert.deepEqual(stored(s), { "rules/r.md": "1.9.0" });
});

scratchTest("a lock has no hold on what the user imported, and `add` takes that over", async (s) => {
  const { host, add, sync } = commands(s);
  const mine = { "rules/mine.md": "1", "rules/r.md": "1" };
  const house = bundleSource("house", { "rules/r.md": "2" });
  const reset = s.checkpoint(".metaproject", s.home);
  await succeeds(add(house));
  const lock = s.read(LOCK);
  reset();
  await succeeds(importing(host, mine));
  s.write(LOCK, lock);
  assert.deepEqual((await sync({ house })).named, ["unresolved-conflict rules/r.md"]);
  editLock(s, (sources) => sources.house.files = {});
  await succeeds(sync({ house }));
  assert.deepEqual(stored(s), mine);
  await succeeds(add(house));
  assert.deepEqual(stored(s), { "rules/r.md": "2" });
  asClone(s);
  await succeeds(importing(host, { "rules/r.md": "3" }));
});

scratchTest("after any upgrades the store is the last version, in a clone too", async (s) => {
  const { add, sync, drift } = commands(s);
  const reset = s.checkpoint(".metaproject", s.home);
  const extras = fc.constantFrom({}, { "skills/a/ref": "1" }, { "skills/a/ref/x": "1" }, {
    "skills/a/run.sh": "true\r\n",
  });
  const rules = fc.dictionary(fc.constantFrom("rules/a.md", "rules/b/c.md"), fc.constantFrom("1", "2"));
  const step = fc.tuple(extras, rules, fc.boolean());
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 2, maxLength: 3 }), async (steps) => {
      reset();
      for (const [at, [extra, rule, isClone]] of steps.entries()) {
        const files = { "skills/a/SKILL.md": skill("a"), ...extra, ...rule };
        if (isClone) asClone(s);
        await succeeds(at === 0 ? add(source("team", files)) : sync({ team: source("team", files) }, ALL));
        assert.deepEqual([stored(s), await drift()], [files, []]);
      }
    }),
    { seed: 1, numRuns: 15 },
  );
});

scratchTest("a folder cannot allow its own findings through the team's baseline", async (s) => {
  const { add } = commands(s);
  const from = (location) => ({
    ...source("team", { "rules/r.md": HOSTILE }),
    source: { location },
    pin: { digest: "0".repeat(64) },
  });
  const { changed } = await add(from("./vendor"));
  const entries = changed[0].outcome.audit.findings.map(({ id }) => ({
    findingId: id,
    justification: "A test",
  }));
  s.write("vendor/security-audit-baseline.json", { entries });
  s.write(".metaproject/security-audit-baseline.json", { shared: "vendor/security-audit-baseline.json" });
  assert.match((await add(from("./vendor"))).named[0], /^audit-failed/);
  await succeeds(add(from("./other")));
});
