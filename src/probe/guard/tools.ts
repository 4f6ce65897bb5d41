import { readAllowlist } from "../allowlist.ts";
import { pickEnv } from "../child_env.ts";
import type { Denial, ToolCall } from "../runtime.ts";
import type { ProbeContext } from "../context.ts";
import { refuseFile, refuseFolder } from "./proc.ts";
import { refuseCommand } from "./shell.ts";

export const READ_ONLY_TOOLS: readonly string[] = ["Bash", "Read", "Grep", "Glob", "Skill"];
const WRITING_TOOLS = ["Write", "Edit", "MultiEdit", "NotebookEdit"];
export const CLIENT_TOOLS: readonly string[] = [...READ_ONLY_TOOLS, ...WRITING_TOOLS];

/** The names of the skills and of the sources' tools that a turn has. */
export interface Offered {
  skills: readonly string[];
  tools: readonly string[];
}

/** Why the call is refused, or undefined. What is not known to only read is refused. */
export function guardTool(
  probe: ProbeContext,
  { name, input }: ToolCall,
  { skills, tools }: Offered,
): Denial | undefined {
  const deny = (guard: Denial["guard"], reason: string | undefined) => reason ? { guard, reason } : undefined;
  if (tools.includes(name)) return undefined;
  if (WRITING_TOOLS.includes(name)) return deny("input", "An investigation writes no files");
  if (!READ_ONLY_TOOLS.includes(name)) return deny("tool", `${name} is not available to an investigation`);
  if (name === "Skill") {
    const known = skills.includes(String(input.skill).replace(/^\//, ""));
    return deny("tool", known ? undefined : "That skill is not offered to this run");
  }
  const path = { text: String(input.file_path ?? input.path ?? "") };
  if (name === "Grep") return deny("tool", refuseFolder({ text: String(input.path ?? "") }));
  if (name !== "Bash") return deny("tool", refuseFile(path));
  if (input.run_in_background) return deny("shell", "Commands may not run in the background");
  const { settings, host, system } = probe;
  return deny(
    "shell",
    refuseCommand(String(input.command ?? ""), {
      variables: pickEnv(host.env, settings.agentEnv),
      alsoAllowed: readAllowlist(system, settings.queryAllowlist).allows,
    }),
  );
}
