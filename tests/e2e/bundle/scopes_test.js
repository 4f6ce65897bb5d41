import assert from "node:assert/strict";
import fs from "node:fs";
import { attempt, folderBundle, skill, snapshot } from "../../support/bundles.js";
import { lessonRecord } from "../../support/lessons.js";
import { scratchTest } from "../../support/scratch.js";

const SKILL = { "skills/a/SKILL.md": skill("a") };
const MEMORY = { "memory/lessons/a.md": "# A\n" };
const lessonAt = (folder, fields) => {
  const lesson = lessonRecord(fields);
  return { [`${folder}/${lesson.id}.json`]: JSON.stringify(lesson) };
};
const USER_LESSON = lessonAt("learning/patterns", { scope: "user", status: "accepted" });

const REFUSED = [
  ["scope-mismatch", SKILL, { entry: { scope: "user" } }],
  ["user-scope-rule-refused", { "rules/a.md": "x" }, {}, "--target-scope", "user"],
  ["path-not-valid-for-scope", { "project-skills/m/a/SKILL.md": "x" }, {}, "--target-scope", "user"],
  ["learned-pattern-scope", USER_LESSON, { scope: "user" }, "--target-scope", "team"],
  ["learned-pattern-scope", lessonAt("learning/patterns", { scope: "project" }), { scope: "user" }],
  ["content-invalid", { "data/learning/candidates/x.json": "{}" }, {}],
  ["content-invalid", { "data/learning/candidates/other.json": JSON.stringify(lessonRecord()) }, {}],
  ["content-invalid", { "hooks.json": "[".repeat(1 << 20) }, {}, "--allow-hooks"],
  ["content-invalid", { "hooks.json": "{}".padEnd(2 << 20) }, {}, "--allow-hooks"],
  ["hooks-require-opt-in", { "hooks.json": "{}" }, {}],
  ["content-invalid", { "hooks.json": '{"hooks":{"Stop":[{"id":"x"}]}}' }, {}, "--allow-hooks"],
];

scratchTest(
  "an entry that may not enter a scope is refused by name, and nothing is created",
  async (scratch) => {
    for (const [reason, files, options, ...words] of REFUSED) {
      const { code, reasons } = await attempt(scratch, [
        "bundle",
        "import",
        folderBundle(scratch, files, options),
        ...words,
      ]);
      assert.deepEqual([code, reasons], [1, [reason]]);
    }
    assert.deepEqual([fs.readdirSync(scratch.path(".metaproject")), scratch.homeFiles()], [[], {}]);
  },
);

scratchTest(
  "the user scope needs no project, follows KERYX_HOME, and may itself be a link",
  async (scratch) => {
    const env = { KERYX_HOME: scratch.path("../elsewhere") };
    for (const dir of ["../elsewhere", "../dotfiles"]) fs.mkdirSync(scratch.path(dir));
    fs.symlinkSync(scratch.path("../dotfiles"), scratch.path("../elsewhere/.keryx"));
    await scratch.refused(["bundle", "import", folderBundle(scratch, SKILL)], "no-metaproject");
    await scratch.ok([
      "bundle",
      "import",
      folderBundle(scratch, { ...SKILL, ...MEMORY, ...USER_LESSON }, { scope: "user" }),
    ], { env });

    const tree = scratch.tree("../dotfiles");
    assert.equal(JSON.parse(tree[Object.keys(USER_LESSON)[0]]).status, "candidate");
    assert.match(tree["memory/.gitignore"], /^# keryx:private-dir/);
    assert.ok(tree["bundles/applied-state.json"] && !tree["learning/index.json"]);
    assert.equal(fs.statSync(scratch.path("../dotfiles/memory/lessons/a.md")).mode & 0o777, 0o600);

    const { entries, skipped } = await scratch.json("bundle export --scope user mine.tgz", { env });
    assert.deepEqual([entries, skipped, scratch.homeFiles()], [3, [], {}]);
    assert.equal(
      (await scratch.json("bundle uninstall house --target-scope user", { env })).removed.length,
      3,
    );
  },
  { bare: true },
);

scratchTest("personal memory is refused beside a .gitignore that is not keryx's", async (scratch) => {
  scratch.write(`${scratch.home}/.keryx/memory/.gitignore`, "*.log\n");
  const bundle = folderBundle(scratch, { ...SKILL, ...MEMORY });
  for (const words of [["import"], ["import", "--dry-run"], ["inspect"]]) {
    const { reasons } = await attempt(scratch, ["bundle", ...words, bundle, "--target-scope", "user"]);
    assert.deepEqual(reasons, ["private-gitignore-conflict"]);
  }
  assert.deepEqual(scratch.homeFiles(), { ".keryx/memory/.gitignore": "*.log\n" });
});

scratchTest("a link or a file in the way stops the import", async (scratch) => {
  const bundle = folderBundle(scratch, { ...SKILL, "rules/b.md": "x" });
  const meta = scratch.path(".metaproject");
  for (const dir of ["src", "../outside"]) fs.mkdirSync(scratch.path(dir));
  const obstacles = [
    ["symlink-refused", "skills", scratch.path("../outside")],
    ["symlink-refused", "skills", "../src"],
    ["symlink-refused", "skills/a", scratch.path("../outside")],
    ["symlink-refused", "skills/a/SKILL.md", scratch.path("../outside/new.md")],
    ["target-unreadable", "skills/a"],
  ];
  for (const [reason, path, target] of obstacles) {
    scratch.write(`${meta}/${path}`, "");
    if (target) fs.rmSync(`${meta}/${path}`), fs.symlinkSync(target, `${meta}/${path}`);
    assert.deepEqual((await attempt(scratch, ["bundle", "import", bundle])).reasons, [reason], path);
    fs.rmSync(`${meta}/skills`, { recursive: true });
  }
  assert.deepEqual([meta, scratch.path("src"), scratch.path("../outside")].map(snapshot), [{}, {}, {}]);
});

scratchTest(
  "in a linked worktree the files land there, and lessons and the ledger in the main checkout",
  async (scratch) => {
    scratch.write(".metaproject/rules/first.md", "x");
    for (const words of ["init", "add -A", "commit -m first", "worktree add ../wt"]) scratch.git(words);
    const lesson = lessonAt("data/learning/candidates");
    await scratch.ok(["bundle", "import", folderBundle(scratch, { ...SKILL, ...lesson })], { cwd: "../wt" });
    assert.deepEqual(Object.keys(scratch.tree("../wt/.metaproject")), [
      "rules/first.md",
      "skills/a/SKILL.md",
    ]);
    assert.ok(scratch.exists(`.metaproject/${Object.keys(lesson)[0]}`));
    assert.equal(
      (await scratch.json("bundle uninstall house --target-scope project", { cwd: "../wt" })).removed.length,
      2,
    );
  },
);

scratchTest(
  "only the commands that change a store may write, and none reaches a network or a program",
  async (scratch) => {
    const writes = async (words) => {
      const { write, net, run } = await scratch.json(`permissions ${words}`);
      assert.deepEqual([net, run], [[], []]);
      return write;
    };
    for (const words of ["verify x", "inspect x", "list", "import x --dry-run"]) {
      assert.deepEqual(
        await writes(`bundle ${words}`),
        [],
      );
    }
    const user = (await writes("bundle import x --target-scope user")).map((path) =>
      path.replace(`${scratch.home}/.keryx/`, "")
    );
    assert.deepEqual(user, [
      "agents",
      "bundles",
      "hooks.json",
      "hooks.json.keryx-tmp",
      "journal",
      "learning/learn.lock",
      "learning/learn.lock.keryx-tmp",
      "learning/patterns",
      "memory",
      "skills",
    ]);
  },
);

scratchTest("verify says when no import would take a hooks.json", async (scratch) => {
  const hooks = { hooks: { Stop: [{ hooks: [{ type: "command", command: "say done" }] }] } };
  const words = ["bundle", "verify", folderBundle(scratch, { "hooks.json": JSON.stringify(hooks) })];
  assert.match((await scratch.json(words)).warnings[0], /content-invalid: .* an agent client's format/);
  for (const flag of ["--audit", "--sarif"]) await scratch.refused([...words, flag], "content-invalid");
});
