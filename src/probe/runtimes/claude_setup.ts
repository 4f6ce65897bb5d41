// How Claude Code is started: read-only, with the work folder's instructions and none of its settings.
import { join, relative } from "pathe";
import { writeAll } from "../../store/runtime.ts";
import { encode } from "../../text/strings.ts";
import { agentEnv, CLAUDE_ENV, pickEnv } from "../child_env.ts";
import { READ_ONLY_TOOLS } from "../guard/tools.ts";
import { disarmMentions } from "../mentions.ts";
import { RunbookLibrary } from "../runbooks/library.ts";
import type { ProbeContext } from "../context.ts";
import type { Turn } from "../runtime.ts";
import { MEMORY_FILE } from "../runs/inputs.ts";

const listWorkFolder = ({ system, path }: ProbeContext) => system.list(path()).map(({ name }) => name);

/** The client runs a leading `/word` as a command, and sends the file that `@word` names. */
export function escapePrompt(probe: ProbeContext, prompt: string): string {
  const text = disarmMentions(prompt, listWorkFolder(probe));
  return /^\s*[A-Za-z]/.test(text) ? text : `Message:\n${text}`;
}

export function claudeArguments({ settings }: ProbeContext, { resume }: Turn): string[] {
  const overrides = {
    permissions: { deny: ["Edit(.claude/**)"] },
    disableAllHooks: true,
    // A skill could otherwise run commands as it loads, past the guard.
    disableSkillShellExecution: true,
    autoMemoryEnabled: false,
    includeGitInstructions: false,
  };
  return [
    ...["-p", "--verbose", "--input-format=stream-json", "--output-format=stream-json"],
    ...["--permission-mode=dontAsk", "--strict-mcp-config", `--tools=${READ_ONLY_TOOLS.join(",")}`],
    // Only the turn's own folder. A project's settings could name an endpoint, a credentials helper or hooks.
    "--setting-sources=user",
    `--settings=${JSON.stringify(overrides)}`,
    `--max-turns=${settings.maxTurns}`,
    ...settings.model ? [`--model=${settings.model}`] : [],
    ...resume ? [`--resume=${resume.sessionId}`] : [],
  ];
}

export function claudeEnvironment({ settings, host }: ProbeContext, folder: string): Record<string, string> {
  return {
    ...agentEnv(settings, host.env),
    ...pickEnv(host.env, CLAUDE_ENV),
    CLAUDE_CONFIG_DIR: folder,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1",
    // With Anthropic's own endpoint it may hold the sources' tools back, for a search tool that a run lacks.
    ENABLE_TOOL_SEARCH: "false",
    BASH_DEFAULT_TIMEOUT_MS: String(settings.bashTimeoutMs),
    BASH_MAX_TIMEOUT_MS: String(settings.bashMaxTimeoutMs),
  };
}

/** Gives the client the turn's skills and the operator's memory file as its user's. */
export function fillTurnFolder(probe: ProbeContext, turn: Turn, folder: string): void {
  const { system, path } = probe;
  const library = new RunbookLibrary(probe);
  const files = listWorkFolder(probe);
  // These last for one turn, so they need no flush.
  const put = (name: string, bytes: Uint8Array, mode?: number) => {
    using file = system.open(join(folder, name), { write: true, createNew: true, mode });
    writeAll(file, bytes);
  };
  for (const { name } of turn.skills) {
    for (const file of library.readFiles(library.get(name), files)) {
      put(join("skills", name, file.path), file.bytes, file.mode);
    }
  }
  // An import, so that the file's own imports are still found beside it.
  if (turn.readsMemory) put(MEMORY_FILE, encode(`@${relative(folder, path(MEMORY_FILE))}\n`));
}
