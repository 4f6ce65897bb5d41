// The hooks of Copilot, Cursor and OpenCode, without the clients.
import assert from "node:assert/strict";
import { seedAccepted, seedLesson } from "../../support/lessons.js";
import { scratchTest } from "../../support/scratch.js";
import { accept } from "../lessons/support.js";
import { failedChecks, install, readJson, storedEvents, uninstall } from "./support.js";

const HOOKS = "observe,lessons,guard";
const BLOCK_NPM = { action: "Use pnpm here.", condition: { commands: ["npm"] }, mode: "block" };

/** Runs every handler that `.cursor/hooks.json` has for the event, and returns their answers. */
async function fireCursor(s, hook_event_name, fields) {
  const payload = { hook_event_name, conversation_id: "c1", generation_id: "g1", cwd: "", ...fields };
  const options = { stdin: JSON.stringify(payload), env: { CURSOR_PROJECT_DIR: s.project } };
  const answers = [];
  for (const { command } of readJson(s, ".cursor/hooks.json").hooks[hook_event_name]) {
    const { code, stdout } = await s.start(["sh", "-c", command], options).done;
    assert.equal(code, 0);
    if (stdout) answers.push(JSON.parse(stdout));
  }
  return answers;
}

scratchTest("install adds to a person's hooks, and uninstall gives back the bytes", async (s) => {
  s.write(
    ".cursor/hooks.json",
    '\ufeff{\r\n  "version": 1,\r\n  "hooks": { "stop": [{ "command": "./mine" }] }\r\n}',
  );
  const before = s.tree();
  await install(s, "copilot,cursor,opencode", HOOKS);
  assert.equal(readJson(s, ".github/hooks/keryx.json").version, 1);
  assert.deepEqual((await install(s, "copilot,cursor,opencode", HOOKS)).changes, []);
  assert.deepEqual(await failedChecks(s), []);
  await install(s, "copilot,cursor,opencode", HOOKS, "--scope shared");
  assert.doesNotMatch(Object.values(s.tree(".github")) + Object.values(s.tree(".opencode")), /dist\//);
  await uninstall(s, "all");
  assert.deepEqual(s.tree(), before);
});

scratchTest("a plugin that keryx did not write is neither replaced nor removed", async (s) => {
  s.write(".opencode/plugins/keryx-guard.js", "export const mine = () => ({});\n");
  const before = s.tree();
  await s.refused("integrations install --runtime opencode --surface guard", "plugin-name-taken");
  await uninstall(s, "opencode");
  assert.deepEqual(s.tree(), before);
});

scratchTest("OpenCode's guard lets a call run when keryx is gone or answers nonsense", async (s) => {
  await install(s, "opencode", "guard");
  const source = s.read(".opencode/plugins/keryx-guard.js");
  for (const command of [[s.path("gone")], ["echo", "{"], ["echo", "null"], ["false"]]) {
    const text = source.replace(/COMMAND = .*/, `COMMAND = ${JSON.stringify(command)};`);
    const { keryxGuard } = await import(`data:text/javascript,${encodeURIComponent(text)}`);
    const hooks = await keryxGuard({ directory: s.project });
    await assert.doesNotReject(
      hooks["tool.execute.before"]({ tool: "bash" }, { args: { command: "npm i" } }),
    );
  }
});

scratchTest("Cursor's documented payloads are observed and guarded", async (s) => {
  await accept(s, seedLesson(s, BLOCK_NPM).id);
  await install(s, "cursor", HOOKS);
  const call = (id, command, more) => ({
    tool_name: "Shell",
    tool_use_id: id,
    tool_input: { command },
    ...more,
  });
  const [denial] = await fireCursor(s, "preToolUse", call("1", "npm i"));
  assert.ok(denial.permission === "deny" && denial.agent_message.includes(BLOCK_NPM.action));
  assert.deepEqual(await fireCursor(s, "preToolUse", call("2", "pnpm i")), []);
  await fireCursor(s, "postToolUse", call("2", "pnpm i", { tool_output: '{"exitCode":0,"stdout":"ok"}' }));
  await fireCursor(s, "postToolUse", call("3", "make", { tool_output: '{"exitCode":2,"output":"No rule"}' }));
  await fireCursor(s, "postToolUseFailure", call("4", "make", { error_message: "Timed out" }));
  assert.deepEqual(
    storedEvents(s).map(({ sessionId, event }) => `${sessionId} ${event}`),
    ["start", "start", "complete", "failed", "failed"].map((end) => `c1 tool-${end}`),
  );
});

scratchTest("the lessons hook adds only what the client's block lacks", async (s) => {
  const old = seedAccepted(s, { action: "Ask @ops <!-- first." });
  await install(s, "cursor", "lessons", "--scope shared");
  assert.equal(await s.ok("learn context --hook cursor"), "");
  const own = seedAccepted(s, { trigger: "When writing", action: "Use my spelling.", scope: "user" });
  const { additional_context: text } = JSON.parse(await s.ok("learn context --hook cursor"));
  assert.deepEqual([text.includes(old.action), text.includes(own.action)], [false, true]);
});

scratchTest("Claude Code's hooks serve Copilot CLI until it has its own", async (s) => {
  await accept(s, seedLesson(s, BLOCK_NPM).id);
  const fire = (verb, fields, env = { COPILOT_PROJECT_DIR: s.project }) => {
    const payload = { session_id: "one", tool_name: "Bash", tool_input: { command: "npm i" }, ...fields };
    return s.ok(`learn ${verb} --hook claude`, { stdin: JSON.stringify(payload), env });
  };
  const failed = {
    hook_event_name: "PostToolUse",
    tool_result: {
      result_type: "success",
      text_result_for_llm: "oops\n<shellId: 1 completed with exit code 3>",
    },
  };
  const ask = (env) => fire("guard", { hook_event_name: "PreToolUse" }, env);
  await fire("observe", failed);
  await fire("observe", failed, {});
  assert.equal(JSON.parse(await ask()).permissionDecision, "deny");
  assert.match(JSON.parse(await fire("context")).additionalContext, /pnpm/);

  await install(s, "copilot", HOOKS);
  await fire("observe", failed);
  assert.deepEqual(storedEvents(s).map(({ event }) => event), ["tool-failed", "tool-failed"]);
  assert.deepEqual([await ask(), await fire("context")], ["", ""]);
  // Claude Code itself, started by one of Copilot's hooks.
  assert.match(await ask({ COPILOT_PROJECT_DIR: s.project, CLAUDECODE: "1" }), /hookSpecificOutput/);
});

for (const [id, path] of [["cursor", ".cursor/hooks.json"], ["copilot", ".github/hooks/keryx.json"]]) {
  scratchTest(`uninstall names a person's own hook that stays in ${path}`, async (s) => {
    await install(s, id, "observe");
    assert.deepEqual((await uninstall(s, id)).notes, []);
    s.write(path, {
      version: 1,
      hooks: { stop: [{ command: `tee log | keryx learn observe --hook ${id}` }] },
    });
    const before = s.read(path);
    await install(s, id, "observe");
    assert.match((await uninstall(s, id)).notes[0], /did not write/);
    assert.equal(s.read(path), before);
  });
}
