import assert from "node:assert/strict";
import fs from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { attempt, folderBundle, sha256, snapshot } from "../../support/bundles.js";
import { KERYX, scratchTest } from "../../support/scratch.js";
import { journalPlace } from "../../../src/store/journal_place.ts";
import { recordJournal } from "../../../src/store/journal_trust.ts";
import { hostOf } from "../../support/host.js";

const JOURNAL = ".metaproject/data/journal/change";
const version = (text, length) =>
  Object.fromEntries(Array.from({ length }, (_, n) => [`skills/s${n % 20}/f${n}.md`, `${text} ${n}\n`]));

/** Kills keryx once `sign` holds. False if it finished first. */
async function killWhen(scratch, words, sign) {
  const child = new Deno.Command(KERYX, {
    args: words,
    cwd: scratch.project,
    env: scratch.env,
    clearEnv: true,
    stdout: "null",
  }).spawn();
  let running = true;
  const status = child.status.finally(() => running = false);
  while (running && !sign()) await new Promise((resolve) => setTimeout(resolve));
  if (running) child.kill("SIGKILL");
  return (await status).signal === "SIGKILL";
}

/** A store that was cut off between two renames. */
function interrupted(scratch) {
  const steps = [
    { path: "rules/a.md", before: sha256("old"), after: sha256("new") },
    { path: "rules/b.md", before: sha256("old b"), after: sha256("new b") },
    { path: "skills/x/SKILL.md", before: null, after: sha256("new") },
  ];
  scratch.write(`${JOURNAL}/journal.json`, {
    schemaVersion: 1,
    what: "the import of house",
    steps,
    folders: ["skills/x"],
  });
  const files = {
    [`${JOURNAL}/0`]: "old",
    [`${JOURNAL}/1`]: "old b",
    ".metaproject/rules/a.md": "new",
    ".metaproject/rules/b.md": "new b",
    ".metaproject/skills/x/SKILL.md.keryx-tmp": "new",
  };
  for (const [path, text] of Object.entries(files)) scratch.write(path, text);
  const { system, roots } = hostOf(scratch);
  recordJournal(system, journalPlace(roots, "project"), scratch.read(`${JOURNAL}/journal.json`));
}

scratchTest(
  "after kill -9 the next command finds the store wholly before or wholly after",
  async (scratch) => {
    const meta = scratch.path(".metaproject");
    await scratch.ok(["bundle", "import", folderBundle(scratch, version("one", 150))]);
    const update = ["bundle", "import", folderBundle(scratch, version("two", 200))];
    const first = `${meta}/skills/s0/f0.md`;
    const before = snapshot(meta);
    const moments = [
      [update, () => scratch.exists(`${first}.keryx-tmp`), version("two", 200)],
      [update, () => scratch.read(first).startsWith("two"), version("two", 200)],
      ["bundle uninstall house --target-scope project".split(" "), () => !scratch.exists(first), {}],
    ];
    for (const [words, sign, wanted] of moments) {
      await killWhen(scratch, words, sign);
      const { bundles } = await scratch.json("bundle list");
      assert.ok(!scratch.exists(JOURNAL));
      if (isDeepStrictEqual(snapshot(meta), before)) continue;
      // On a loaded machine the kill can come after the commit, which ends the series.
      const files = Object.entries(scratch.tree(meta)).filter(([path]) => path.startsWith("skills/"));
      assert.deepEqual(Object.fromEntries(files), wanted);
      assert.deepEqual(
        bundles.flatMap(({ files, modified }) => [files, modified]),
        files.length ? [files.length, []] : [],
      );
      break;
    }
  },
);

scratchTest(
  "read-only commands never recover; the next ordinary one does, off its standard output",
  async (scratch) => {
    interrupted(scratch);
    const bundle = folderBundle(scratch, { "rules/c.md": "c" });
    const half = snapshot(scratch.project);
    await scratch.ok(["bundle", "verify", bundle]);
    await scratch.refused(["bundle", "inspect", bundle], "recovery-pending");
    await scratch.refused(["bundle", "import", bundle, "--dry-run"], "recovery-pending");
    assert.deepEqual(snapshot(scratch.project), half);

    const { code, stdout, stderr } = await scratch.run("learn list --json");
    assert.deepEqual([code, typeof JSON.parse(stdout)], [0, "object"]);
    assert.match(stderr, /Undid the import of house/);
    assert.deepEqual(scratch.tree(".metaproject"), {
      "rules/a.md": "old",
      "rules/b.md": "old b",
    });
    assert.equal(await scratch.ok("recover"), "Nothing to recover.\n");
  },
);

scratchTest(
  "recovery keeps a file that was edited after the crash, and what it had replaced",
  async (scratch) => {
    interrupted(scratch);
    scratch.write(".metaproject/rules/b.md", "edited since");
    const [{ path, earlier }] = (await scratch.json("recover")).undone[0].kept;
    assert.deepEqual([path, scratch.read(earlier)], ["rules/b.md", "old b"]);
    assert.deepEqual(scratch.tree(".metaproject/rules"), { "a.md": "old", "b.md": "edited since" });
  },
);

scratchTest("a journal whose lock is held is left to its owner", async (scratch) => {
  interrupted(scratch);
  using lock = Deno.openSync(scratch.path(".metaproject/data/journal/lock"), { write: true, create: true });
  await lock.lock(true);
  await scratch.ok("bundle list");
  assert.equal(scratch.read(".metaproject/rules/a.md"), "new");
});

scratchTest(
  "a journal that came with a repository writes nothing outside the store's own folders",
  async (scratch) => {
    scratch.write(".git/config", "[core]\n");
    fs.symlinkSync("../.git", scratch.path(".metaproject/skills"));
    scratch.write(`${JOURNAL}/0`, "planted");
    for (
      const path of [
        "../planted",
        "/tmp/planted",
        "skills/planted",
        "allowed_signers",
        "data/learning/decisions.jsonl",
      ]
    ) {
      const steps = [{ path, before: sha256("planted"), after: null }];
      scratch.write(`${JOURNAL}/journal.json`, { schemaVersion: 1, what: "x", steps, folders: [] });
      const before = snapshot(scratch.project);
      assert.deepEqual((await attempt(scratch, ["recover"])).reasons, ["corrupt-journal"], path);
      assert.deepEqual(snapshot(scratch.project), before);
    }
    const { code, stderr } = await scratch.run("bundle list");
    assert.deepEqual([code, /corrupt-journal/.test(stderr)], [0, true]);
  },
);

const UNSHARE = ["--user", "--map-root-user", "--mount"];

scratchTest("a disk that really fills up leaves the store as it was", async (scratch) => {
  const [one, two] = [folderBundle(scratch, version("one", 10)), folderBundle(scratch, version("two", 20))];
  const script = `
    set -e
    mount -t tmpfs -o size=256k none .metaproject
    "$0" bundle import "$1"
    cp -a .metaproject ../before
    attempt() {
      head -c 1m /dev/zero > .metaproject/filler 2>/dev/null || truncate -s "-$1" .metaproject/filler
      shift
      if "$0" bundle "$@"; then exit 1; fi
      rm .metaproject/filler
      diff -r ../before .metaproject
    }
    for free in 0 16k 84k; do attempt $free import "$2"; done
    attempt 4k uninstall house --target-scope project
    "$0" bundle import "$2"`;
  const { code, stdout, stderr } = await scratch.start([
    "unshare",
    ...UNSHARE,
    "sh",
    "-c",
    script,
    KERYX,
    one,
    two,
  ]).done;
  assert.equal(code, 0, stdout + stderr);
  assert.equal(stderr.match(/apply-failed: .* Nothing was changed\n.*disk-full/g)?.length, 4, stderr);
}, { needs: ["mount namespaces"] });
