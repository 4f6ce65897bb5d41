import assert from "node:assert/strict";
import fs from "node:fs";
import { guardIndexPath, guardLogPath } from "../../../src/store/layout.ts";
import { hostOf } from "../../support/host.js";
import { lessonFile, seedAccepted, seedLesson, storedLesson } from "../../support/lessons.js";
import { scratchTest } from "../../support/scratch.js";
import { bash, writeTranscripts } from "../../support/sessions.js";
import { callTools } from "../../support/shell.js";
import { accept, decide, delivered, refusedAtTerminal } from "./support.js";

const STAT = {
  trigger: "When about to run `gh pr diff --stat`",
  action: "Use `--name-only` instead of `--stat`.",
  condition: { commands: ["gh pr diff --stat"], correction: { remove: "--stat", add: "--name-only" } },
  mode: "stop",
};
const NPM = { trigger: "When installing", action: "Use pnpm here.", condition: { commands: ["npm"] } };

/** The hook's answer to one payload: `{denied}`, `{reminded}` or nothing. */
async function ask(s, input, fields = {}) {
  const payload = {
    hook_event_name: "PreToolUse",
    session_id: "one",
    cwd: s.project,
    tool_name: "Bash",
    tool_input: typeof input === "string" ? { command: input } : input,
    ...fields,
  };
  const { code, stdout, stderr } = await s.run("learn guard --hook claude", {
    stdin: JSON.stringify(payload),
  });
  assert.deepEqual({ code, stderr }, { code: 0, stderr: "" });
  if (!stdout) return undefined;
  const { hookEventName, permissionDecision, permissionDecisionReason, additionalContext, ...rest } =
    JSON.parse(stdout).hookSpecificOutput;
  assert.deepEqual([hookEventName, rest], [payload.hook_event_name, {}]);
  assert.equal(permissionDecision, permissionDecisionReason && "deny");
  return { denied: permissionDecisionReason, reminded: additionalContext };
}

scratchTest("stop denies once with the corrected command, from the accept until the retire", async (s) => {
  const { id } = seedLesson(s, STAT);
  const mistake = "cd x && gh pr diff 7 --stat | head";
  assert.equal(await ask(s, mistake), undefined);
  assert.match(await accept(s, id), /Condition: the command `gh pr diff --stat`[^]*Mode: stop[^]*Suggests/);
  assert.equal((await s.json("learn guard")).guards[0].mode, "stop");

  const { denied } = await ask(s, mistake);
  assert.ok(
    denied.includes(STAT.action) && denied.includes("cd x && gh pr diff 7 --name-only | head"),
    denied,
  );
  assert.equal(await ask(s, { command: mistake, description: "again" }), undefined);
  assert.ok((await ask(s, "gh pr diff 8 --stat")).denied);
  assert.ok((await ask(s, mistake, { agent_id: "helper" })).denied);
  assert.equal(await ask(s, "git diff --stat"), undefined);
  assert.doesNotMatch(s.read(guardLogPath(hostOf(s).roots)), /head/);

  await decide(s, `learn retire ${id}`);
  assert.equal(await ask(s, mistake, { session_id: "two" }), undefined);
});

scratchTest("remind speaks once for each session and agent, and again after a compaction", async (s) => {
  seedAccepted(s, NPM);
  const answers = await Promise.all([ask(s, "npm i"), ask(s, "npm ci")]);
  assert.deepEqual(answers.filter(Boolean).map(({ reminded }) => reminded.includes(NPM.action)), [true]);
  assert.ok((await ask(s, "npm i", { agent_id: "helper" })).reminded);
  assert.ok((await ask(s, "npm i", { session_id: "two" })).reminded);
  assert.equal(await ask(s, "npm i"), undefined);
  await ask(s, undefined, { hook_event_name: "SessionStart", source: "compact" });
  assert.ok((await ask(s, "npm i")).reminded);
});

scratchTest("block denies every edit of a path, and an error is answered after the failure", async (s) => {
  seedAccepted(s, { scope: "user", condition: { paths: ["gen/**"] }, mode: "block" });
  seedAccepted(s, { ...NPM, condition: { errors: ["ERESOLVE"] } });
  const file_path = s.path("gen/api.ts");
  assert.ok((await ask(s, { file_path }, { tool_name: "Read" })).reminded);
  for (const content of ["a", "a"]) {
    assert.ok((await ask(s, { file_path, content }, { tool_name: "Write" })).denied);
  }
  assert.equal(await ask(s, { file_path: s.path("src/gen.ts"), content: "a" }), undefined);
  const failure = { hook_event_name: "PostToolUseFailure", error: "Exit code 1\nnpm error code ERESOLVE" };
  assert.match((await ask(s, "npm i", failure)).reminded, /Use pnpm here/);
});

scratchTest("neither an edited record nor the index gives a lesson authority", async (s) => {
  const plain = seedAccepted(s, { trigger: "When accepted without a condition" });
  const lesson = seedLesson(s, NPM);
  await accept(s, lesson.id);
  const path = guardIndexPath(hostOf(s).roots, "project");
  const index = JSON.parse(s.read(path));
  index.lessons.push({ id: plain.id, condition: NPM.condition, mode: "block" });
  s.write(path, index);
  s.write(lessonFile(s, plain), { ...plain, condition: NPM.condition, mode: "block" });
  s.write(lessonFile(s, lesson), { ...storedLesson(s, lesson), mode: "block" });
  assert.equal(await ask(s, "npm i"), undefined);
  await s.refused("learn audit", "changed since it was accepted");
});

scratchTest("a damaged index costs nothing, and any other fault lets the call run", async (s) => {
  const { roots } = hostOf(s);
  seedAccepted(s, { ...NPM, mode: "block" });
  s.write(guardIndexPath(roots, "project"), "{");
  assert.ok((await ask(s, "npm i")).denied);
  for (const [client, stdin] of [["claude", ""], ["claude", "[1"], ["nobody", "{}"]]) {
    assert.deepEqual(await s.run(`learn guard --hook ${client}`, { stdin }), {
      code: 0,
      stdout: "",
      stderr: "",
    });
  }
  fs.rmSync(guardLogPath(roots));
  fs.mkdirSync(guardLogPath(roots));
  assert.equal(await ask(s, "npm i"), undefined);
});

scratchTest("a condition that cannot work is not accepted", async (s) => {
  const { id } = seedLesson(s, { condition: { errors: ["ERESOLVE"] }, mode: "stop" });
  await refusedAtTerminal(s, `learn accept ${id}`, "learning-condition-refused");
});

scratchTest("the guard surface is installed only by name, and `all` takes it out", async (s) => {
  const settings = ".claude/settings.local.json";
  await s.ok("integrations install --runtime claude --surface all");
  assert.doesNotMatch(s.read(settings), /learn guard/);
  await s.ok("integrations install --runtime claude --surface all,guard");
  assert.match(s.read(settings), /learn guard --hook claude; exit 0/);
  await s.ok("integrations uninstall --runtime claude --surface all");
  assert.ok(!s.exists(settings));
});

scratchTest("remember takes a condition and a mode, and refuses those that cannot work", async (s) => {
  const remember = (...flags) => ["remember", "Use pnpm here.", ...flags];
  assert.equal((await s.run(remember("--mode", "stop"))).code, 2);
  assert.equal((await s.run(remember("--command", "cd x && npm"))).code, 2);
  await s.refused(remember("--error", "ERESOLVE", "--mode", "block"), "learning-condition-refused");
  const flags = ["--command", "npm", "--unless", "publish", "--mode", "block"];
  await s.ok(remember(...flags), { env: { CLAUDECODE: "1" } });
  assert.equal(await ask(s, "npm i"), undefined);
  assert.match(
    await decide(s, remember(...flags), [["[y/N]", "y"]]),
    /`npm` without `publish`[^]*Mode: block/,
  );
  assert.ok((await ask(s, "cd x && CI=1 npm i")).denied);
  assert.equal(await ask(s, "npm publish"), undefined);
});

scratchTest("remember takes a file's full path for that file", async (s) => {
  const file_path = s.path("gen/api.ts");
  await decide(s, ["remember", "Never edit this.", "--path", file_path, "--mode", "block"], [["[y/N]", "y"]]);
  assert.ok((await ask(s, { file_path, content: "a" }, { tool_name: "Write" })).denied);
});

scratchTest("a shared condition reaches a teammate only as a candidate that shows it", async (s) => {
  const { id } = seedAccepted(s, STAT);
  await decide(s, `learn share ${id}`);
  const file = `.metaproject/lessons/${id}.json`;
  s.write(`../clone/${file}`, s.read(file));
  s.project = s.path("../clone");
  assert.equal(await ask(s, "gh pr diff --stat"), undefined);
  assert.match(await accept(s, id), /Mode: stop/);
  assert.ok((await ask(s, "gh pr diff --stat")).denied);
});

scratchTest("a bundled guard arrives as a candidate, and denies nothing until it is accepted", async (s) => {
  const { id } = seedAccepted(s, STAT);
  await s.ok("bundle export --scope project --id house ../house.tar.gz");
  s.project = s.path("../other");
  fs.mkdirSync(s.path(".metaproject"), { recursive: true });
  await s.ok("bundle import ../house.tar.gz");
  const { status, condition, mode } = storedLesson(s, { id, scope: "project" });
  assert.deepEqual([status, condition, mode], ["candidate", STAT.condition, "stop"]);
  assert.equal(await ask(s, "gh pr diff --stat"), undefined);
  assert.match(await accept(s, id), /Condition: the command `gh pr diff --stat`[^]*Mode: stop/);
  assert.match((await ask(s, "gh pr diff --stat")).denied, /gh pr diff --name-only/);
});

scratchTest("keryx's own shell obeys a guard, and impact counts the stop and the next call", async (s) => {
  const condition = { commands: ["touch wrong"], correction: { remove: "wrong", add: "right" } };
  const { id } = seedAccepted(s, { ...STAT, condition });
  seedAccepted(s, { ...NPM, condition: { errors: ["no lockfile"] } });
  const commands = ["touch wrong", "touch right", "echo no lockfile && false"];
  const [denied, , failed] = await callTools(s, commands.map((command) => ["bash", { command }]));
  assert.match(denied, /Run this instead: touch right/);
  assert.match(failed, /Use pnpm here/);
  assert.deepEqual([s.exists("wrong"), s.exists("right")], [false, true]);
  const { guard } = (await s.json("learn impact")).lessons.find((lesson) => lesson.id === id);
  assert.deepEqual(guard, { reminders: 0, stops: 1, repeated: 0, nextWorked: 1, nextFailed: 0 });
  assert.match(await s.ok("learn impact"), /Stopped 1 call; the next call worked 1 of 1 time/);
});

scratchTest("replay and the card count the stored calls that a lesson would stop and hinder", async (s) => {
  const { id } = seedLesson(s, STAT);
  const calls = [
    bash("gh pr diff 1 --stat", "unknown flag: --stat", 1),
    bash("gh pr diff 2 --stat"),
    bash("make"),
  ];
  await s.ok(["learn", "import", "--from", "claude", writeTranscripts(s, [calls, calls.slice(0, 1)])]);
  const { lessons: [{ stopped, hindered, examples }] } = await s.json(`learn replay ${id}`);
  assert.deepEqual([stopped, hindered, examples], [2, 1, ["gh pr diff 2 --stat"]]);
  for (const verb of ["replay", "review"]) {
    assert.match(await s.ok(`learn ${verb} ${id}`), /stopped 2 failed calls, and hindered 1 of 2 good calls/);
  }
  await s.refused(`learn replay ${seedLesson(s).id}`, "learning-no-condition");
});

scratchTest("a lesson accepted without a condition denies nothing until it is confirmed again", async (s) => {
  const session = [bash("gh pr diff 1 --stat", "unknown flag: --stat", 1), bash("gh pr diff 1 --name-only")];
  await s.ok(["learn", "import", "--from", "claude", writeTranscripts(s, [session, session])]);
  // As release 1.0.0 stored it.
  const pattern = {
    head: "gh pr diff",
    programs: ["gh"],
    errors: ["unknown flag"],
    removed: "--stat",
    fix: [],
  };
  const { id } = seedAccepted(s, {
    trigger: STAT.trigger,
    action: STAT.action,
    signal: { usefulness: 1, pattern },
  });
  await s.ok("learn extract");
  assert.equal(await ask(s, "gh pr diff --stat"), undefined);
  assert.match(await s.ok(`learn replay ${id}`), /Not in force until you confirm it/);
  assert.match(await accept(s, id), /Mode: stop/);
  assert.ok((await ask(s, "gh pr diff --stat")).denied);
  await refusedAtTerminal(s, `learn accept ${id}`, "learning-not-a-candidate");
});

scratchTest("the inbox, edit and remember each change the mode of one lesson", async (s) => {
  const guards = async () =>
    (await s.json("learn guard")).guards.map(({ condition, mode }) => [condition, mode]);
  const yes = (...words) => decide(s, words, [["[y/N]", "y"]]);
  const { id } = seedLesson(s, NPM);
  await decide(s, "learn review", [["[m]ode", "m"], ["[c]ancel", "s"]]);
  assert.deepEqual(await guards(), [[NPM.condition, "stop"]]);
  await yes("remember", NPM.action, "--when", NPM.trigger, "--command", "npm", "--mode", "block");
  assert.deepEqual(await guards(), [[NPM.condition, "block"]]);
  await yes("learn", "edit", id, "--command", "yarn");
  assert.equal(await ask(s, "npm i"), undefined);
  assert.ok((await ask(s, "yarn add zod")).denied);
  await yes("learn", "edit", id, "--command", "");
  assert.deepEqual(await guards(), []);
});

scratchTest(
  "with a guard, 500 lessons with a condition leave the start to the others, and all act",
  async (s) => {
    const plain = seedAccepted(s, { action: "Keep every commit small.", confidence: 0.1 });
    for (let n = 0; n < 500; n++) {
      const condition = { commands: [`tool${n}`] };
      seedAccepted(s, {
        trigger: `When running tool${n}`,
        action: `Pass --flag-${n}.`,
        condition,
        confidence: 0.9,
      });
    }
    await s.ok("learn extract");
    assert.ok(!(await delivered(s)).includes(plain.action));
    await s.ok("integrations install --runtime claude --surface guard");
    assert.ok((await delivered(s)).includes(plain.action));
    assert.equal((await s.json("learn context")).omitted, 0);
    for (const n of [0, 250, 499]) {
      assert.deepEqual((await ask(s, `tool${n} x`)).reminded.match(/--flag-\d+/g), [`--flag-${n}`]);
    }
  },
);
