// Claude Code's `if` rules on the guard: they hide no call that a lesson concerns, and follow every decision.
import assert from "node:assert/strict";
import fs from "node:fs";
import { guardLogPath } from "../../../src/store/layout.ts";
import { runClaude } from "../../support/clients/claude.js";
import { hostOf } from "../../support/host.js";
import { seedAccepted, seedLesson } from "../../support/lessons.js";
import { REAL_CLIENT } from "../../support/programs.js";
import { scratchTest } from "../../support/scratch.js";
import { accept, decide } from "../lessons/support.js";

const SETTINGS = ".claude/settings.local.json";
const INSTALL = "integrations install --runtime claude --surface guard";

const bash = (command) => ({ tool: "Bash", input: { command } });
const lesson = (condition, fields) => ({ trigger: `When ${Object.values(condition)}`, condition, ...fields });

/** For each handler of the event: its rule, or the tools that it takes whole. */
function rules(s, file = SETTINGS, event = "PreToolUse") {
  return (JSON.parse(s.read(file)).hooks[event] ?? []).flatMap(({ matcher, hooks }) =>
    hooks.map((handler) => handler.if ?? matcher)
  );
}

function guardLog(s) {
  return s.read(guardLogPath(hostOf(s).roots)).trim().split("\n").map((line) => JSON.parse(line).action);
}

scratchTest(
  "the real client starts the guard for every spelling of a match, and for no other call",
  async (s) => {
    seedAccepted(s, lesson({ commands: ["frob push --force"] }, { mode: "block" }));
    seedAccepted(s, lesson({ commands: ["twiddle"] }, { mode: "stop" }));
    seedAccepted(s, lesson({ paths: ["generated/", "*.lock"] }, { mode: "block" }));
    await s.ok(INSTALL);
    const started = `${s.dir}/started`;
    const counted = JSON.parse(
      s.read(SETTINGS),
      (key, it) => key === "command" ? `tee -a ${started} | ${it}` : it,
    );
    s.write(SETTINGS, counted);
    const write = (path) => ({ tool: "Write", input: { file_path: s.path(path), content: "" } });

    const others = [bash("ls | tail -1"), bash("frob pull"), bash(`echo "$HOME"`), write("src/a.js")];
    await runClaude(s, { steps: others });
    assert.equal(s.exists(started) && s.read(started), false);

    const blocked = [
      ...[
        "cd . && CI=1 frob push --force",
        "timeout 5 /opt/bin/frob -C x push origin --force",
        "true | xargs frob push --force",
        "echo $(frob push --force)",
        'echo "a `frob push --force`"',
        "X=$(frob push --force) true",
        "sh -c 'true\nfrob push --force'",
        "frob \\\n  push --force",
        "if true; then (frob push --force); fi",
        "for i in 1; do frob push --force; done",
      ].map(bash),
      ...["generated/deep/a.js", ".hidden/generated/.a", "app/yarn.lock"].map(write),
    ];
    // Each rule starts a process for this line, and they must agree.
    const stopped = bash("echo $(twiddle)");
    await runClaude(s, { steps: [...blocked, stopped, stopped] });
    assert.deepEqual(guardLog(s), [
      ...blocked.map(() => "block"),
      "stop",
      "repeat",
    ]);
  },
  { needs: REAL_CLIENT },
);

scratchTest("a running session obeys a lesson that is accepted meanwhile", async (s) => {
  await s.ok(INSTALL);
  const { id } = seedLesson(s, lesson({ commands: ["twiddle"] }, { mode: "block" }));
  const acceptNow = Object.assign(async () => (await accept(s, id), bash("sleep 5")), bash(""));
  await runClaude(s, { steps: [bash("twiddle"), acceptNow, bash("twiddle")] });
  assert.deepEqual(guardLog(s), ["block"]);
}, { needs: REAL_CLIENT });

scratchTest(
  "each decision renews the filters of every worktree, and a personal one of every project",
  async (s) => {
    s.git("init -q");
    s.git("commit -q --allow-empty -m start");
    s.git("worktree add -q ../tree");
    fs.mkdirSync(s.path("../other"));
    await s.ok("init", { cwd: "../other" });
    const files = [".", "../tree", "../other"].map((cwd) => `${cwd}/${SETTINGS}`);
    for (const cwd of [".", "../tree", "../other"]) await s.ok(INSTALL, { cwd });
    const all = () => files.map((file) => rules(s, file).filter((rule) => rule !== "PowerShell").join());
    assert.deepEqual(all(), ["", "", ""]);
    const other = Object.assign(Object.create(s), { project: s.path("../other") });
    await accept(other, seedLesson(other, lesson({ commands: ["make"] })).id);

    const { id } = seedLesson(s, lesson({ commands: ["gh pr diff --stat"] }));
    assert.match(await accept(s, id), /Updated the guard's filters in \S*tree/);
    assert.deepEqual(all(), ["Bash(*gh*pr*diff*)", "Bash(*gh*pr*diff*)", "Bash(*make*)"]);
    assert.doesNotMatch(await s.ok(["permissions", "learn", "accept", id]), /other/);

    await accept(s, `${seedLesson(s, lesson({ commands: ["npm"] }, { scope: "user" })).id} --scope user`);
    await decide(s, `learn retire ${id}`, [], { cwd: "../tree" });
    assert.deepEqual(all(), ["Bash(*npm*)", "Bash(*npm*)", "Bash(*make*),Bash(*npm*)"]);
    for (const cwd of [".", "../tree", "../other"]) {
      assert.doesNotMatch(await s.ok("update", { cwd }), /settings/);
    }

    s.write(files[1], s.read(files[1]).slice(0, -9));
    const screen = await accept(s, seedLesson(s, lesson({ errors: ["disk is full"] })).id);
    assert.match(screen, /The guard may miss calls:\s\S*tree/);
    assert.deepEqual(["PostToolUse", "PostToolUseFailure"].map((event) => rules(s, SETTINGS, event)), [
      ["Bash|PowerShell"],
      ["*"],
    ]);
  },
);

scratchTest(
  "many lessons get wider filters or none, stale ones are named, and shared settings get none",
  async (s) => {
    await s.ok(INSTALL);
    for (let n = 0; n < 13; n++) seedAccepted(s, lesson({ commands: [`git verb${n}x`] }));
    assert.match((await s.run("integrations doctor")).stdout, /guard surface .* is out of date/);
    await s.ok("update");
    assert.deepEqual(rules(s), ["PowerShell", "Bash(*git*)"]);
    await s.ok(`${INSTALL} --scope shared`);
    assert.doesNotMatch(s.read(".claude/settings.json"), /"if"/);

    for (let n = 0; n < 12; n++) seedAccepted(s, lesson({ commands: [`tool${n}x`] }));
    await s.ok("update");
    assert.deepEqual(rules(s), ["Bash|PowerShell"]);
    await s.ok("integrations uninstall --runtime claude --surface guard");
    assert.equal(s.exists(SETTINGS), false);
  },
);
