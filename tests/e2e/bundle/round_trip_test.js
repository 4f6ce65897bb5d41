import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import * as z from "zod";
import { ROOT } from "../../../scripts/paths.ts";
import { attempt, sha256, skill, sourceProject } from "../../support/bundles.js";
import { lessonRecord } from "../../support/lessons.js";
import { scratchTest, sharedData } from "../../support/scratch.js";

const ORDINARY = {
  "skills/deploy/SKILL.md": "\ufeff---\r\nname: deploy\r\ndescription: Use when: the build fails\r\n---\r\n",
  "skills/deploy/.env.example": "PORT=1\n",
  "skills/deploy/lib/__init__.py": "",
  "skills/deploy/notes on café 日本語.md": "Accents\n",
  [`skills/deploy/${"long-".repeat(30)}/${"é".repeat(100)}.md`]: "Long\n",
  "skills/deploy/logo.png": Uint8Array.of(137, 80, 78, 71, 13, 10, 26, 10, 0, 255),
  "project-skills/api/testing/SKILL.md": skill("testing"),
  "rules/web/style.mdc": "---\nglobs: **/*.ts,**/*.{js,jsx}\n---\nTabs.",
  "memory/decisions/queue.md": "# One queue\n",
  "hooks.json": '{"schemaVersion":"1.0.0","hooks":{}}',
};
const withoutData = (tree) =>
  Object.fromEntries(Object.entries(tree).filter(([path]) => !path.startsWith("data/")));

for (const out of ["../house.tar.gz", "../out/house"]) {
  scratchTest(`ordinary files make the round trip through ${out} byte for byte`, async (scratch) => {
    const there = sourceProject(scratch, ORDINARY);
    scratch.write("../source/.metaproject/skills/deploy/scripts/run.sh", "#!/bin/sh\necho ran\n", 0o755);
    const exported = await scratch.json(`bundle export --scope project --id house ${out}`, there);
    assert.deepEqual([exported.entries, exported.skipped, exported.outPath], [11, [], scratch.path(out)]);

    const imported = await scratch.json(`bundle import ${out} --allow-hooks`);
    assert.deepEqual([imported.written.length, imported.unchanged], [11, []]);
    assert.deepEqual(withoutData(scratch.tree(".metaproject")), scratch.tree("../source/.metaproject"));
    assert.equal(
      execFileSync(scratch.path(".metaproject/skills/deploy/scripts/run.sh"), { encoding: "utf8" }),
      "ran\n",
    );
    assert.equal(fs.statSync(scratch.path(".metaproject/skills/deploy/SKILL.md")).mode & 0o111, 0);
    assert.deepEqual(scratch.homeFiles(), {});
  });
}

scratchTest(
  "the manifest fits the published schema, and names neither the machine nor the remote",
  async (scratch) => {
    const there = sourceProject(scratch, ORDINARY);
    scratch.git("init", there);
    scratch.git("remote add origin git@example.com:acme/shop.git", there);
    await scratch.ok("bundle export --scope team --target-harness claude,cursor ../out", there);
    const text = scratch.read("../out/bundle.json");
    const manifest = z.fromJSONSchema(JSON.parse(scratch.read(`${ROOT}/schemas/portable-bundle.schema.json`)))
      .parse(JSON.parse(text));
    const remote = sha256("example.com/acme/shop");
    assert.equal(manifest.bundleId, `keryx-team-${remote.slice(0, 12)}`);
    assert.deepEqual(manifest.provenance, {
      producedBy: "keryx bundle export",
      sourceScope: "team",
      sourceProject: remote,
    });
    assert.deepEqual(manifest.compat.targetHarnesses, ["claude", "cursor"]);
    assert.equal(
      manifest.contents.find(({ path }) => path === "skills/deploy/SKILL.md").description,
      "Use when: the build fails",
    );
    assert.ok(!text.includes(scratch.dir) && !text.includes("acme"));
  },
);

scratchTest("without a remote the id stays the same when the content changes", async (scratch) => {
  scratch.write(".metaproject/rules/a.md", "one");
  const first = await scratch.json("bundle export --scope project ../1.tgz");
  scratch.write(".metaproject/rules/a.md", "two");
  assert.equal((await scratch.json("bundle export --scope project ../2.tgz")).bundleId, first.bundleId);
});

scratchTest("SOURCE_DATE_EPOCH makes the archive depend on the content alone", async (scratch) => {
  const env = { SOURCE_DATE_EPOCH: "1700000000" };
  const reversed = Object.fromEntries(Object.entries(ORDINARY).reverse());
  const [one, two] = [sourceProject(scratch, ORDINARY, "one"), sourceProject(scratch, reversed, "two")];
  fs.chmodSync(scratch.path("../two/.metaproject/hooks.json"), 0o600);
  await scratch.ok("bundle export --scope project --id house ../one.tgz", { ...one, env });
  await scratch.ok("bundle export --scope project --id house ../two.tgz", {
    ...two,
    env: { ...env, TZ: "Asia/Tokyo" },
  });
  assert.deepEqual(fs.readFileSync(scratch.path("../one.tgz")), fs.readFileSync(scratch.path("../two.tgz")));
  const listing = execFileSync("tar", ["--utc", "-tvzf", scratch.path("../one.tgz")], { encoding: "utf8" });
  assert.match(listing, /^-rw-r--r-- 0\/0 .* 2023-11-14 22:13 bundle\.json\n/);
  const wrong = await scratch.run("bundle export --scope project ../x.tgz", {
    ...one,
    env: { SOURCE_DATE_EPOCH: "today" },
  });
  assert.equal(wrong.code, 2);
});

scratchTest("export selects by kind and glob, and says what it left out", async (scratch) => {
  const there = sourceProject(scratch, {
    ...ORDINARY,
    "rules/notes.txt": "x",
    "skills/deploy/.DS_Store": "x",
    "skills/deploy/.git/config": "x",
    "skills/lower/skill.md": skill("lower"),
  });
  fs.symlinkSync("/etc/hostname", scratch.path("../source/.metaproject/rules/link.md"));
  const rules = await scratch.json("bundle export --scope project --kind rule,memory-entry ../rules", there);
  assert.deepEqual(Object.keys(scratch.tree("../rules")), [
    ".gitattributes",
    "bundle.json",
    "memory/decisions/queue.md",
    "rules/web/style.mdc",
  ]);
  assert.deepEqual(rules.skipped.map(({ path }) => path), ["rules/link.md", "rules/notes.txt"]);

  const { stderr } = await scratch.run(
    "bundle export --scope project --include skills/lower --include skills/*/.* --include typo ../some",
    there,
  );
  assert.deepEqual(Object.keys(scratch.tree("../some/skills")), ["deploy/.env.example", "lower/skill.md"]);
  assert.match(
    stderr,
    /typo selects nothing[^]*should be spelled SKILL\.md[^]*\.DS_Store[^]*\.git, which belongs to git/,
  );

  await scratch.refused("bundle export --scope project --kind agent ../none", "empty-bundle", there);
  await scratch.refused("bundle export --scope project ../rules", "output-exists", there);
  scratch.write("../source/.metaproject/rules/web/Style.mdc", "x");
  await scratch.refused("bundle export --scope project ../none", "duplicate-path", there);
  await scratch.refused("bundle export --scope project ../none", "no-metaproject", { cwd: scratch.home });
  assert.ok(!scratch.exists("../none"));
});

scratchTest("an agent gets its origin and keeps every other byte", async (scratch) => {
  const there = sourceProject(scratch, {
    "agents/a.md": "---\r\nname: a\r\norigin:\r\n  kind: authored\r\ntools: Read\r\n---\r\nBody",
    "agents/bare.md": "No frontmatter\n",
  });
  await scratch.ok("bundle export --scope project --id house ../house.tgz", there);
  await scratch.ok("bundle import ../house.tgz");
  assert.deepEqual(scratch.tree(".metaproject/agents"), {
    "a.md":
      "---\r\nname: a\r\norigin:\r\n  kind: imported\r\n  sourceRef: house\r\ntools: Read\r\n---\r\nBody",
    "bare.md": "---\norigin:\n  kind: imported\n  sourceRef: house\n---\nNo frontmatter\n",
  });
  assert.deepEqual((await scratch.json("bundle import ../house.tgz", there)).written, []);
});

scratchTest("a lesson leaves without local paths, and arrives as a candidate", async (scratch) => {
  const source = scratch.path("../source");
  const lesson = lessonRecord({
    status: "accepted",
    action:
      `Run ${source}/scripts/test.sh with ${scratch.home}/.venv, not /Users/sam/bin or src/home/page.ts.`,
    project: { identity: sha256(source), identityKind: "path-hash", displayName: "secret-name" },
    graduation: { target: "skill", proposalPath: `${source}/x.json` },
    signal: { usefulness: 1, pattern: { command: `cd ${source}` } },
  });
  const rejected = lessonRecord({ status: "rejected", trigger: "When it was turned down" });
  const path = `data/learning/candidates/${lesson.id}.json`;
  const there = sourceProject(scratch, {
    [path]: lesson,
    [`data/learning/candidates/${rejected.id}.json`]: rejected,
  });
  const { entries, skipped } = await scratch.json("bundle export --scope project --id house ../out", there);
  assert.deepEqual([entries, skipped[0].reason], [1, "is rejected"]);
  const sent = scratch.read(`../out/${path}`);
  for (const local of [scratch.dir, sha256(source), "secret-name", "session", "day.jsonl", "sam"]) {
    assert.ok(!sent.includes(local), local);
  }

  await scratch.ok("bundle import ../out");
  const arrived = JSON.parse(scratch.read(`.metaproject/${path}`));
  assert.equal(arrived.action, "Run ./scripts/test.sh with ~/.venv, not ~/bin or src/home/page.ts.");
  assert.deepEqual([arrived.status, arrived.scope, arrived.provenance.importedFrom.bundleId], [
    "candidate",
    "project",
    "house",
  ]);
  assert.equal(Math.round((Date.parse(arrived.ttl.expiresAt) - Date.now()) / 86_400_000), 30);
  assert.match(await scratch.ok("learn list"), /candidate/);

  // Importing again undoes no decision.
  scratch.write(`.metaproject/${path}`, { ...arrived, status: "rejected", ttl: undefined });
  assert.deepEqual((await scratch.json("bundle import ../out")).unchanged, [path]);
  // Nor does other wording, and it holds up nothing else.
  const decided = { ...arrived, status: "accepted", action: "As it was reworded here.", ttl: null };
  scratch.write(`.metaproject/${path}`, decided);
  assert.match((await scratch.json("bundle import ../out")).warnings[0], /stays as it was decided/);
  const forced = await attempt(scratch, ["bundle", "import", "../out", "--force", path]);
  assert.match(forced.refusals[0].message, /already-decided/);
  assert.deepEqual(JSON.parse(scratch.read(`.metaproject/${path}`)), decided);
  assert.deepEqual(
    (await attempt(scratch, ["bundle", "import", "../out", "--target-scope", "user"])).reasons,
    ["learned-pattern-scope"],
  );
});

const catalog = sharedData("data/catalog/catalog.tar.gz");

scratchTest("a public catalog makes the round trip", async (scratch) => {
  const there = sourceProject(scratch, {});
  execFileSync("tar", ["xzf", catalog, "-C", scratch.path("../source/.metaproject")]);
  const original = Object.entries(scratch.tree("../source/.metaproject")).filter(([path]) =>
    /^(skills|rules|agents)\//.test(path)
  );
  assert.deepEqual(
    (await scratch.json("bundle export --scope project --id all ../all.tgz", there)).skipped,
    [],
  );
  await scratch.ok("bundle import ../all.tgz");
  const arrived = Object.entries(withoutData(scratch.tree(".metaproject"))).map((
    [path, text],
  ) => [
    path,
    path.startsWith("agents/")
      ? text.replace(/origin:\r?\n {2}kind: imported\r?\n {2}sourceRef: all\r?\n/, "")
      : text,
  ]);
  assert.deepEqual(arrived, original);
}, { ignore: !catalog });
