// How Claude Code is started: read-only, with the work folder's instructions and no others.
import { dirname, join } from "pathe";
import { ancestors } from "../../store/paths.ts";
import { agentEnv, CLAUDE_ENV, pickEnv } from "../child_env.ts";
import { READ_ONLY_TOOLS } from "../guard/tools.ts";
import type { RunbookLibrary } from "../runbooks/library.ts";
import type { ProbeContext } from "../context.ts";
import type { OfferedSkill, Turn } from "../runtime.ts";
import { CLAUDE_FOLDER } from "./sessions.ts";

const INSTRUCTIONS = ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude/CLAUDE.md", ".claude/rules/**"];

/** The client runs a leading `/word` as a command, and sends the file that `@word` names. */
export function escapePrompt(prompt: string): string {
  const text = prompt.replace(/(?<![A-Za-z0-9])@/g, "＠");
  return /^\s*[A-Za-z]/.test(text) ? text : `Message:\n${text}`;
}

export function claudeArguments({ settings, system }: ProbeContext, { resume }: Turn): string[] {
  const above = [settings.workdir, system.locate(settings.workdir)].flatMap((
    dir,
  ) => [...ancestors(dirname(dir))]);
  const overrides = {
    permissions: { deny: ["Edit(.claude/**)"] },
    disableAllHooks: true,
    // A skill could otherwise run commands as it loads, past the guard.
    disableSkillShellExecution: true,
    autoMemoryEnabled: false,
    includeGitInstructions: false,
    // The work folder is usually inside a project, whose instructions are for writing code.
    claudeMdExcludes: [...new Set(above)].flatMap((dir) => INSTRUCTIONS.map((name) => join(dir, name))),
  };
  return [
    ...["-p", "--verbose", "--input-format=stream-json", "--output-format=stream-json"],
    ...["--permission-mode=dontAsk", "--strict-mcp-config", `--tools=${READ_ONLY_TOOLS.join(",")}`],
    `--setting-sources=${settings.userSkills ? "user,project" : "project"}`,
    `--settings=${JSON.stringify(overrides)}`,
    `--max-turns=${settings.maxTurns}`,
    ...settings.model ? [`--model=${settings.model}`] : [],
    ...resume ? [`--resume=${resume.sessionId}`] : [],
  ];
}

export function claudeEnvironment({ settings, host, path }: ProbeContext): Record<string, string> {
  return {
    ...agentEnv(settings, host.env),
    ...pickEnv(host.env, CLAUDE_ENV),
    CLAUDE_CONFIG_DIR: path(CLAUDE_FOLDER),
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1",
    BASH_DEFAULT_TIMEOUT_MS: String(settings.bashTimeoutMs),
    BASH_MAX_TIMEOUT_MS: String(settings.bashMaxTimeoutMs),
  };
}

/** Copies the user layer to where the client looks for it, and removes what no longer belongs there. */
export function mirrorUserSkills(
  { system, path }: ProbeContext,
  library: RunbookLibrary,
  skills: readonly OfferedSkill[],
): void {
  const mirror = path(CLAUDE_FOLDER, "skills");
  const wanted = new Map(
    skills.filter(({ layer }) => layer === "user").flatMap(({ name, dir }) =>
      library.listFiles(library.get(name)).map((file) => [join(name, file), join(dir, file)])
    ),
  );
  for (const entry of [...system.walk(mirror)]) {
    if (entry.kind !== "directory" && !wanted.has(entry.path)) system.remove(join(mirror, entry.path));
  }
  for (const [file, source] of wanted) {
    const bytes = system.readBytes(source) ?? new Uint8Array();
    const copy = system.readBytes(join(mirror, file));
    const same = copy?.length === bytes.length && copy.every((byte, at) => byte === bytes[at]);
    if (!same) system.write(join(mirror, file), bytes);
  }
}
