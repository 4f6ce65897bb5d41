// Turns a finished item of a rollout back into the call that Codex's hooks saw.
import { asObject, isObject } from "../../text/strings.ts";
import { asText, DECLINED, exitResult, joinedText, type Result } from "../activity.ts";

type Item = Record<string, unknown>;

/** The line that the shell was given, which is the last word after `-c`, `-lc`, `-Command` or `/c`. */
function unwrapCommand(command: unknown): unknown {
  return Array.isArray(command) && /^(?:-l?c|-command|\/c)$/i.test(asText(command.at(-2)) ?? "") &&
      /(?:sh|powershell|cmd)(?:\.exe)?$/i.test(asText(command[0]) ?? "")
    ? command.at(-1)
    : command;
}

function renderChange(path: string, change: unknown): string {
  const { type, content, unified_diff: diff } = asObject(change);
  if (type === "delete") return `*** Delete File: ${path}\n`;
  if (type !== "add") return `*** Update File: ${path}\n${joinedText(diff)}\n`;
  const lines = joinedText(content).replace(/\n$/, "").split("\n");
  return `*** Add File: ${path}\n${lines.map((line) => `+${line}\n`).join("")}`;
}

/** An item lists its files in no order, so they take the one that they have in the script. */
function renderPatch(changes: unknown, script: string): string {
  const headers = script.matchAll(/\*\*\* \w+ File: (?:\.\/)?(.{1,500}?)(?:\\n|$)/gm);
  const named = Array.from(headers, ([, name]) => name!);
  const rank = (path: string) =>
    named.findIndex((name) => `/${path.replaceAll("\\", "/")}`.endsWith(`/${name}`));
  const sections = Object.entries(asObject(changes))
    .map(([path, change]) => ({ rank: rank(path), text: renderChange(path, change) }))
    .sort((a, b) => a.rank - b.rank);
  return `*** Begin Patch\n${sections.map(({ text }) => text).join("")}*** End Patch\n`;
}

/** `script` is the latest that the model ran. */
export function readItem(item: Item, script: string): { tool: string; input: unknown; result: Result } {
  const ended = (output: unknown, exitCode?: number): Result =>
    item.status === "declined" ? DECLINED : {
      ...exitResult(joinedText(output), exitCode),
      ...item.status === "failed" && { event: "tool-failed" },
    };
  if (item.type === "FileChange") {
    const input = { command: renderPatch(item.changes, script) };
    return { tool: "apply_patch", input, result: ended(item.stderr || item.stdout) };
  }
  if (item.type === "McpToolCall") {
    const output = isObject(item.error) ? item.error.message : asObject(item.result).content;
    return {
      tool: `mcp__${asText(item.server)}__${asText(item.tool)}`.replace(/\W/g, "_"),
      input: item.arguments,
      result: ended(output),
    };
  }
  const result = ended(item.aggregated_output, Number(item.exit_code) || 0);
  return { tool: "Bash", input: { command: unwrapCommand(item.command) }, result };
}
