// A fault at every file operation: afterwards the store is wholly as before, or wholly as after.
import assert from "node:assert/strict";
import fs from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { install } from "../../src/bundle/install/install.ts";
import { uninstall } from "../../src/bundle/install/uninstall.ts";
import { withLearnLock } from "../../src/learn/records/store.ts";
import { recover } from "../../src/store/journal.ts";
import { journalPlace } from "../../src/store/journal_place.ts";
import { Refusals } from "../../src/refusal.ts";
import { encode } from "../../src/text/strings.ts";
import { manifestOf, snapshot } from "../support/bundles.js";
import { withFault } from "../support/faults.js";
import { hostOf } from "../support/host.js";
import { lessonRecord } from "../support/lessons.js";
import { scratchTest } from "../support/scratch.js";

const succeeds = ({ refusals }) => {
  if (refusals.length > 0) throw new Refusals(refusals);
};

function importing(files, { scope = "project", force = [], executable, prune } = {}) {
  const items = manifestOf(files, { scope }).contents
    .map((entry) => ({ ...entry, executable: entry.path === executable, bytes: encode(files[entry.path]) }));
  const incoming = { bundleId: "house", sourceScope: scope, items };
  return async (host) =>
    succeeds(await install(host, incoming, { allowHooks: true, force, prune }, "the import"));
}

const first = importing({ "rules/a.md": "one\n", "skills/old/run.sh": "true\n" });

const CASES = {
  "an update": {
    async prepare(host, scratch) {
      await first(host);
      scratch.write(".metaproject/hooks.json", "{ }\n", 0o600);
    },
    // An update, a changed bit, a forced conflict and a new folder.
    act: importing(
      {
        "rules/a.md": "two\n",
        "skills/old/run.sh": "true\n",
        "hooks.json": "{}\n",
        "skills/new/SKILL.md": "# New\n",
      },
      { force: ["hooks.json"], executable: "skills/old/run.sh" },
    ),
  },
  "a pruning update that turns a file into a folder and a folder into a file": {
    prepare: importing({ "rules/a.md": "1", "skills/s/x": "1", "skills/s/y/z": "1" }),
    act: importing({ "skills/s/x/z": "2", "skills/s/y": "2" }, { prune: true }),
  },
  "a first import of personal memory": {
    scope: "user",
    prepare: (host) => fs.mkdirSync(host.roots.user, { recursive: true }),
    act: importing({ "memory/lessons/a.md": "# A\n" }, { scope: "user" }),
  },
  "an uninstall": {
    prepare: first,
    act: async (host) => succeeds(await uninstall(host, "project", "house")),
  },
};

/** Runs a case once without a fault, to learn the two states that may ever be seen. */
async function stage(scratch, { scope = "project", prepare, act }) {
  const host = hostOf(scratch, { now: () => new Date(0) });
  const root = scope === "user" ? host.roots.user : host.roots.meta;
  await prepare(host, scratch);
  const save = () => scratch.checkpoint(...new Set([root, host.roots.user]));
  const [before, reset] = [snapshot(root), save()];
  await act(host);
  const after = snapshot(root);
  assert.notDeepEqual(after, before);
  reset();
  return {
    before,
    after,
    save,
    reset,
    now: () => snapshot(root),
    act: () => act(host),
    recover: () => recover(host.system, journalPlace(host.roots, scope)),
  };
}

for (const [name, given] of Object.entries(CASES)) {
  for (const mode of ["once", "persistent", "crash"]) {
    scratchTest(`${name} survives a fault at every file operation: ${mode}`, async (scratch) => {
      const it = await stage(scratch, given);
      const seen = new Set();
      for (let at = 1;; at++) {
        const { reached, error } = await withFault(mode, at, it.act);
        if (!reached) break;
        const where = `operation ${at}, ${reached}: ${error?.message}`;
        // One failed call is rolled back by the command itself.
        if (error && mode === "once") assert.deepEqual(it.now(), it.before, where);
        await it.recover();
        // What the command said is what holds.
        assert.deepEqual(it.now(), error ? it.before : it.after, where);
        seen.add(error ? "before" : "after");
        if (!error || given.scope === "user") it.reset();
      }
      assert.deepEqual([...seen].sort(), ["after", "before"]);
    });
  }
}

scratchTest("recovery itself survives a crash at every file operation", async (scratch) => {
  const it = await stage(scratch, CASES["an update"]);
  // The last crash that is undone has the most to undo.
  let last = 0;
  while ((await withFault("crash", last + 1, it.act)).error) [last] = [last + 1, await it.recover()];
  it.reset();
  await withFault("crash", last, it.act);
  const reset = it.save();
  assert.ok(!isDeepStrictEqual(it.now(), it.before));
  for (let at = 1; (await withFault("crash", at, it.recover)).reached; at++) {
    await it.recover();
    assert.deepEqual(it.now(), it.before, `operation ${at}`);
    reset();
  }
  assert.deepEqual(it.now(), it.before);
});

scratchTest("a lesson waits for the learning lock, and the undone import leaves nothing", async (scratch) => {
  const [host, lesson] = [hostOf(scratch), lessonRecord()];
  const path = `data/learning/candidates/${lesson.id}.json`;
  const { system } = host;
  const waiting = Promise.withResolvers();
  let outcome;
  await withLearnLock(host, "project", async () => {
    const withLock = system.withLock.bind(system);
    system.withLock = (
      lock,
      ...rest
    ) => (lock.endsWith("learn.lock") && waiting.resolve(), withLock(lock, ...rest));
    outcome = importing({ "rules/a.md": "one\n", [path]: JSON.stringify(lesson) })(host).catch((error) =>
      error
    );
    await Promise.race([waiting.promise, outcome]);
    scratch.write(`.metaproject/${path}`, "decided meanwhile");
  });
  assert.deepEqual((await outcome).refusals.map(({ reason }) => reason), ["apply-failed", "target-changed"]);
  assert.deepEqual(scratch.tree(".metaproject"), {
    [path]: "decided meanwhile",
    "data/learning/learn.lock": "",
  });
  assert.deepEqual(fs.readdirSync(host.roots.data), ["learning"]);
});
