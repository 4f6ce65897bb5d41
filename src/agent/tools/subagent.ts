import * as z from "zod";
import type { Agent } from "../../knowledge/agents.ts";
import { textField } from "../../text/frontmatter.ts";
import { Refusal } from "../../refusal.ts";
import { oneLine } from "../../text/strings.ts";
import { type Tool, tool } from "../loop/tool.ts";

export interface Delegation {
  name: string;
  instructions: string;
  /** Names among `read`, `search`, `edit`, `write` and `bash`. */
  tools: readonly string[];
  task: string;
}

/** Runs a subagent, and returns its report. */
export type Delegate = (delegation: Delegation, signal: AbortSignal) => Promise<string>;

export const READ_ONLY = ["read", "search"];

/** How agent definitions, keryx's and other clients', spell each tool. */
const SPELLINGS: Readonly<Record<string, RegExp>> = {
  read: /^(read(_file)?|list_dir(ectory)?|ls)$/i,
  search: /^(search(_code)?|grep|glob)$/i,
  edit: /^((multi)?edit(_file)?|apply_patch)$/i,
  write: /^write(_file)?$/i,
  bash: /^(bash|shell(_exec)?|run_(shell_)?command)$/i,
};

/** A definition that names no tools gets those that only read. */
function allowedTools({ tools, fields }: Agent): string[] {
  if (tools.length === 0) return READ_ONLY;
  const named = Object.keys(SPELLINGS).filter((name) =>
    tools.some((it) => it === "*" || SPELLINGS[name]!.test(it))
  );
  const readOnly = /^read.?only$/i.test(textField(fields, "policy_profile") ?? "");
  return readOnly ? named.filter((name) => READ_ONLY.includes(name)) : named;
}

function planDelegation(agents: readonly Agent[], name: string | undefined, task: string): Delegation {
  if (!name) return { name: "reader", instructions: "", tools: READ_ONLY, task };
  const agent = agents.find((it) =>
    [it.name, it.id].some((known) => known.toLowerCase() === name.toLowerCase())
  );
  if (!agent) {
    const names = agents.map((it) => it.name).join(", ");
    const hint = names ? `Leave the name out, or use: ${names}.` : "Leave the name out.";
    throw new Refusal("agent-not-found", `There is no agent named ${name}`, hint);
  }
  const instructions = [textField(agent.fields, "role"), agent.body.trim()].filter(Boolean).join("\n\n");
  return { name: agent.name, instructions, tools: allowedTools(agent), task };
}

export function subagentTool(agents: readonly Agent[], delegate: Delegate): Tool {
  return tool({
    name: "spawn_subagent",
    description: [
      "Hand a task to an agent with a fresh context, and get its report. Without a name it can only read.",
      ...agents.slice(0, 50).map(({ name, description }) => `- ${name}: ${oneLine(description, 200)}`),
    ].join("\n"),
    input: z.object({
      agent: z.string().optional().describe("One of the names above"),
      task: z.string().min(1).describe("All that it needs to know; it does not see this conversation"),
    }),
    prepare({ agent, task }) {
      const delegation = planDelegation(agents, agent, task);
      return {
        subject: `${delegation.name}: ${task}`,
        run: async (signal) => ({ text: await delegate(delegation, signal) }),
      };
    },
  });
}
