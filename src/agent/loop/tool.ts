import * as z from "zod";
import { Refusal } from "../../refusal.ts";
import { tryParseJson } from "../../store/jsonl.ts";
import { oneLine } from "../../text/strings.ts";
import { invalidArguments, parseArguments } from "../../text/tool_arguments.ts";
import type { ToolCall, ToolSpec } from "../providers/types.ts";

export interface ToolResult {
  /** What the model is told. */
  text: string;
  failed?: boolean;
  exitCode?: number;
  /** What the person is shown in place of the end of `text`. */
  summary?: string;
}

/** What a call would do, worked out before anyone is asked. Nothing has changed yet. */
export interface Action {
  /** The file, command or pattern. */
  subject: string;
  /** An `instructions` file steers an agent or runs as a hook, so no standing permission covers it. */
  needs?: "edit" | "instructions" | "bash";
  diff?: string;
  run(signal: AbortSignal): ToolResult | Promise<ToolResult>;
}

export interface Tool {
  name: string;
  description: string;
  input: z.ZodObject;
  /** The JSON Schema that the model sees, for a tool whose arguments are checked elsewhere. */
  parameters?: Record<string, unknown>;
  /** A thrown `Refusal` goes back to the model as the call's result. */
  prepare(input: never): Action;
}

/** One zod schema gives the argument type, its validation and the JSON Schema that the model sees. */
export function tool<S extends z.ZodObject>(
  definition: Omit<Tool, "input" | "prepare"> & { input: S; prepare(input: z.output<S>): Action },
): Tool {
  return definition;
}

export function toToolSpec({ name, description, input, parameters: given }: Tool): ToolSpec {
  const { $schema: _, ...parameters } = given ?? z.toJSONSchema(input, { io: "input" });
  return { name, description, parameters };
}

/** A call whose tool exists and whose arguments fit. */
export interface Step {
  id: string;
  name: string;
  input: Record<string, unknown>;
  action: Action;
}

export function prepareStep(tools: readonly Tool[], { id, name, arguments: text }: ToolCall): Step {
  const found = tools.find((known) => known.name === name);
  if (!found) {
    const names = tools.map((known) => known.name).join(", ");
    throw new Refusal(
      "unknown-tool",
      `There is no tool named ${oneLine(name, 60)}`,
      `The tools are: ${names}.`,
    );
  }
  const value = tryParseJson(text.trim() || "{}");
  if (value === undefined) throw invalidArguments(`not JSON: ${oneLine(text, 80)}`);
  const input = parseArguments(found.input, value);
  return { id, name, input, action: found.prepare(input as never) };
}

const CLIENT_NAMES: Readonly<Record<string, string>> = {
  read: "Read",
  search: "Grep",
  edit: "Edit",
  write: "Write",
  bash: "Bash",
  skill: "Skill",
};

/** Claude Code's name for the same tool, which hooks, the observer and the investigator's guard go by. */
export function clientName(name: string): string {
  return CLIENT_NAMES[name] ?? name;
}
