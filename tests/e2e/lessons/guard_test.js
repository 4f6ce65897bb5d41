import assert from "node:assert/strict";
import fs from "node:fs";
import { guardIndexPath, guardLogPath } from "../../../src/store/layout.ts";
import { hostOf } from "../../support/host.js";
import { lessonFile, seedAccepted, seedLesson, storedLesson } from "../../support/lessons.js";
import { scratchTest } from "../../support/scratch.js";
import { accept, decide, refusedAtTerminal } from "./support.js";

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
