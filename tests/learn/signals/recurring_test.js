// Recurring mistakes that no changed command fixes.
import assert from "node:assert/strict";
import { lessonLine } from "../../../src/knowledge/lesson_text.ts";
import { describeCost } from "../../../src/learn/candidates/cost.ts";
import { findWeakness } from "../../../src/learn/candidates/waiting.ts";
import { extract } from "../../../src/learn/extract.ts";
import { hostOf } from "../../support/host.js";
import { scratchTest } from "../../support/scratch.js";
import { bash, edit, failed, learnFrom, recorded, storedText, tool } from "../../support/sessions.js";

const NAMES = ["one", "two", "three", "four"];
const shown = (lessons) =>
  lessons.filter((it) => !findWeakness(it) && it.provenance.extractor !== "project-commands");

const QUOTA = bash("./deploy.sh staging", "Das Kontingent für diese Umgebung ist erschöpft", 1);
const SLEEP =
  "<tool_use_error>Blocked: sleep 60 followed by: tail zebra.log. To wait for a condition, use Monitor.</tool_use_error>";

/** What each of four sessions does, and the one lesson that is shown. */
const LESSONS = {
  "an unquoted glob behind any command": [
    (
      n,
    ) => [
      bash(
        `${n === "one" ? "ls" : "grep -r x"} src/${n}/*.md | head`,
        `(eval):1: no matches found: src/${n}/*.md`,
      ),
    ],
    /^When a shell command holds a glob.*Quote it/,
  ],
  "a skill that is not there": [
    () => [
      failed("Skill", { skill: "commit" }, "<tool_use_error>Unknown skill: commit</tool_use_error>"),
      bash("git status"),
      bash("git commit -m x"),
    ],
    /^When about to call `Skill` with `commit`: Run `git commit` yourself/,
  ],
  "a setting that a tool needs": [
    (
      n,
    ) => [
      failed("mcp__db__list", { table: n }, "Schema muss angegeben werden"),
      tool("mcp__db__list", { table: n, schema: "shop" }),
    ],
    /^When about to call `mcp__db__list`: Pass `schema: shop`, or it fails with "Schema muss/,
  ],
  "a file that is elsewhere": [
    () => [
      failed("Read", { file_path: "/srv/app/src/db.rs" }, "File does not exist."),
      tool("Read", { file_path: "/srv/app/src/db/mod.rs" }),
    ],
    /^When looking for `src\/db.rs`: Use `src\/db\/mod.rs`/,
  ],
  "edits that miss their tabs": [
    (
      n,
    ) => [
      failed(
        "Edit",
        edit(`${n}.go`, "\t\tzebra()", "x").input,
        "String to replace not found in file.\nString: \t\tzebra()",
      ),
    ],
    /indented with tabs/,
  ],
  "a call that the client refuses, with its advice": [
    () => [failed("Bash", { command: "sleep 60; tail zebra.log" }, SLEEP)],
    /refused with "Blocked: sleep 60 followed by a command": Do not try it. To wait for a condition, use Monitor.$/,
  ],
  "a hook's refusal": [
    (
      n,
    ) => [
      failed(
        "Bash",
        { command: `npm install ${n}` },
        "PreToolUse:Bash hook error: [./guard.sh]: npm is off limits. Use pnpm add.",
      ),
    ],
    /refused with "npm is off limits": Do not try it. Use pnpm add.$/,
  ],
  "a hook's refusal that states its rule": [
    (n) => [
      failed(
        "Bash",
        { command: `git tag ${n}` },
        "PreToolUse:Bash hook error: [./guard.sh]: Tags must be signed",
      ),
    ],
    /Keep this rule, or the call is refused: "Tags must be signed"/,
  ],
  "an error in unknown words, with no fix": [
    () => [QUOTA],
    /^When `.\/deploy.sh staging` fails with "Das Kontingent .*No fix is known/,
  ],
  "an error with another name in it each time": [
    (n) => [bash("./deploy.sh", `Der Namensraum ${n} ist von einem anderen Lauf gesperrt`, 1)],
    /"Der Namensraum … ist von einem anderen Lauf gesperrt".*No fix is known/,
  ],
  "a test that is always broken": [
    () => [recorded("go_fail"), edit("a.go", "1", "2"), recorded("go_fail")],
    /Failed test: TestAdd.*No fix is known/,
  ],
  "a way round that sessions share": [
    () => [
      bash("gh pr edit 3", "GraphQL: Projects (classic) is being deprecated", 1),
      bash("gh api -X PATCH repos/a/b/pulls/3"),
    ],
    /No fix is known yet for this error. 4 sessions went on with `gh api`/,
  ],
};

for (const [name, [session, line]] of Object.entries(LESSONS)) {
  scratchTest(`${name} is one lesson`, async (s) => {
    const lessons = shown(await learnFrom(s, NAMES.map(session)));
    assert.equal(lessons.length, 1, lessons.map(lessonLine).join("\n"));
    assert.match(lessonLine(lessons[0]), line);
    assert.equal(lessons[0].needsWording, /No fix is known/.test(lessons[0].action) || undefined);
    assert.match(describeCost(lessons[0]), /^[48] failed calls in 4 sessions$/);
    assert.doesNotMatch(storedText(s), /zebra\(/);

    const before = storedText(s).replace(/"at": ?".*"/, "");
    await extract(hostOf(s));
    assert.equal(storedText(s).replace(/"at": ?".*"/, ""), before, "a second extract changes nothing");
  });
}

const NOISE = {
  "a tool that gives only an exit code": () => [failed("mcp__box__run", { language: "sh" }, "Exit code: 1")],
  "the client's routine refusals": () => [
    failed(
      "Edit",
      edit("a.js", "1", "2").input,
      "<tool_use_error>File has not been read yet. Read it first before writing to it.</tool_use_error>",
    ),
    failed(
      "Edit",
      edit("a.js", "  1", "2").input,
      "<tool_use_error>String to replace not found in file.</tool_use_error>",
    ),
    failed("WebFetch", { url: "https://example.com" }, "Request failed with status code 404"),
  ],
  "a declined call":
    () => [failed("Bash", { command: "git push" }, "The user doesn't want to proceed with this tool use.")],
  "guesses at paths": (
    n,
  ) => [bash(`ls src/${n}`, `ls: src/${n}: No such file or directory`, 1), bash("grep x a.js", "", 1)],
  "a fault that an edit fixes":
    () => [bash("node a.js", "TypeError: x is not a function", 1), edit("a.js", "1", "2"), bash("node a.js")],
  "a compile error": () => [bash("go build", "a.go:3:1: undefined: x", 1)],
  "a network fault": () => [bash("npm ci", "npm error code ECONNRESET", 1)],
  "a merge conflict": () => [bash("git merge main", "CONFLICT (content): Merge conflict in a.js", 1)],
  "a mistyped test name": (n) => [bash(`go test -run ${n}`, "testing: warning: no tests to run\nPASS")],
};

for (const [name, session] of Object.entries(NOISE)) {
  scratchTest(`nothing is shown for ${name}`, async (s) => {
    assert.deepEqual(shown(await learnFrom(s, NAMES.map(session))).map(lessonLine), []);
  });
}

scratchTest("an open question becomes a lesson, under its id, once sessions find the fix", async (s) => {
  const [question] = await learnFrom(s, [[QUOTA], [QUOTA], [QUOTA]]);
  const fixed = [QUOTA, bash("./quota.sh reset"), bash("./deploy.sh staging")];
  const [lesson, ...others] = await learnFrom(s, [fixed, fixed]);
  assert.deepEqual([lesson.id, lesson.needsWording, others], [question.id, undefined, []]);
  assert.match(lesson.action, /^Run `.\/quota.sh reset` first/);
  assert.equal(describeCost(lesson), "5 failed calls in 5 sessions");
});

scratchTest("the mistake made again without its fix is evidence for the lesson", async (s) => {
  const mistake = bash("rtk bun run test", "error: unrecognized subcommand 'bun'", 2);
  await learnFrom(s, Array(2).fill([mistake, bash("bun run test")]));
  const [lesson] = await learnFrom(s, [[mistake], [mistake, mistake], [mistake]]);
  assert.deepEqual(new Set(lesson.evidence.map(({ kind }) => kind)), new Set(["reinforcement"]));
  assert.equal(describeCost(lesson), "6 failed calls in 5 sessions");
});

scratchTest("lessons rank by their cost, and lint rules come last", async (s) => {
  const fixed = (flag) => [bash(`tool ${flag}`, `unknown flag: ${flag}`, 2), bash("tool")];
  const lint = [
    edit("a.go", "1", "2"),
    bash("make lint", "a.go:1:1: Error return value is not checked (errcheck)", 2),
  ];
  const sessions = [
    ...Array(2).fill(fixed("--rare")),
    ...Array(5).fill(fixed("--often")),
    ...Array(9).fill(lint),
  ];
  assert.deepEqual(shown(await learnFrom(s, sessions)).map(({ trigger }) => trigger), [
    "When about to run `tool --often`",
    "When about to run `tool --rare`",
    "When writing Go code (rule `errcheck`)",
  ]);
});
