// Stands in for Claude Code: runs real commands, and calls the installed hooks as that client does.
import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Result, Stage } from "./stage.ts";

interface Settings {
  hooks: Record<string, { hooks: { command: string }[] }[] | undefined>;
}

export class AgentSession {
  private readonly id = crypto.randomUUID();

  constructor(private readonly stage: Stage) {}

  /** Returns what the hooks of an event printed. */
  private async fire(event: string, fields: object = {}): Promise<string> {
    const { project } = this.stage;
    const settings: Settings = JSON.parse(
      Deno.readTextFileSync(join(project, ".claude/settings.local.json")),
    );
    const stdin = JSON.stringify({ session_id: this.id, cwd: project, hook_event_name: event, ...fields });
    let printed = "";
    for (const { command } of settings.hooks[event]?.flatMap(({ hooks }) => hooks) ?? []) {
      printed += (await this.stage.run(command, { stdin, env: { CLAUDE_PROJECT_DIR: project } })).stdout;
    }
    return printed;
  }

  /** Returns what the hooks add to the model's context. */
  async start(): Promise<string> {
    const printed = await this.fire("SessionStart", { source: "startup" });
    return printed && JSON.parse(printed).hookSpecificOutput.additionalContext;
  }

  /** The person types a prompt. Its words go to the client's own transcript, where keryx may later read them. */
  async prompt(text: string): Promise<void> {
    const { home, project } = this.stage;
    const folder = join(home, ".claude/projects", project.replace(/[^A-Za-z0-9]/g, "-"));
    const line = {
      type: "user",
      uuid: crypto.randomUUID(),
      sessionId: this.id,
      cwd: project,
      timestamp: new Date().toISOString(),
      message: { role: "user", content: text },
    };
    mkdirSync(folder, { recursive: true });
    appendFileSync(join(folder, `${this.id}.jsonl`), `${JSON.stringify(line)}\n`);
    await this.fire("UserPromptSubmit", { prompt: text });
  }

  async bash(command: string): Promise<Result> {
    const call = { tool_name: "Bash", tool_use_id: crypto.randomUUID(), tool_input: { command } };
    await this.fire("PreToolUse", call);
    const result = await this.stage.run(command, { env: { CLAUDECODE: "1" } });
    const { code, stdout, stderr } = result;
    if (code === 0) await this.fire("PostToolUse", { ...call, tool_response: { stdout, stderr } });
    else await this.fire("PostToolUseFailure", { ...call, error: `Exit code ${code}\n${stdout}${stderr}` });
    return result;
  }
}
