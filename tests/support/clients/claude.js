import { npmTool } from "../../../scripts/tools.ts";
import { drive, tempOf } from "./drive.js";

export const claudeProgram = () => npmTool("@anthropic-ai/claude-code@2.1.358", "claude");

/** What Claude Code needs in order to talk to the mock and keep its files in the scratch folder. */
export function claudeEnv(scratch, mock) {
  const temp = tempOf(scratch);
  return {
    TMPDIR: temp,
    CLAUDE_CODE_TMPDIR: temp,
    XDG_RUNTIME_DIR: temp,
    ANTHROPIC_BASE_URL: mock.url,
    ANTHROPIC_API_KEY: "mock",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  };
}

/** Makes the client wait for the installed tool hooks. Else any of their events may be late or lost until an extract. */
export function awaitToolHooks(scratch) {
  const settings = ".claude/settings.local.json";
  scratch.write(settings, scratch.read(settings).replaceAll('"async": true', '"async": false'));
}

/**
 * One headless session of the real Claude Code: `{prompt, steps, args, allow, env, cwd}`, all optional.
 * `allow` defaults to the tools that the steps name. Resolves to `{events, stderr, requests, received}`:
 * the client's JSON output, and what reached the model, as requests and as one text.
 */
export function runClaude(scratch, session = {}) {
  const named = (session.steps ?? []).flatMap((step) => step.tools ?? [step]).flatMap(({ tool }) =>
    tool ?? []
  );
  const allow = session.allow ?? [...new Set(named)];
  return drive(scratch, session, async (mock) => ({
    argv: [
      await claudeProgram(),
      ...["-p", "--output-format", "stream-json", "--verbose"],
      ...(allow.length ? ["--allowedTools", allow.join(",")] : []),
      ...(session.args ?? []),
    ],
    env: claudeEnv(scratch, mock),
  }));
}
