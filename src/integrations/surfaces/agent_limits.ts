// What an agent's definition allows, in terms that every client has.
import type { Ability } from "../../clients/client.ts";
import type { Agent } from "../../knowledge/agents.ts";
import { field, textField, toolsField } from "../../text/frontmatter.ts";
import { isObject } from "../../text/strings.ts";

/** Tool names of keryx and of the clients, in lower case and without punctuation. */
const TOOLS: Readonly<Record<Ability, RegExp>> = {
  read: /^(read|readfile|readreadfile|view|notebookread)$/,
  search: /^(grep|glob|ls|listdir|listdirectory|search|searchcode|grepsearch|codebase|searchcodebase)$/,
  edit: /^(edit|multiedit|write|editfiles?|editeditfiles|writefile|replace|applypatch|notebookedit)$/,
  shell: /^(bash|shell|shellexec|execute|runcommands?|runshellcommand|(execute)?runinterminal)$/,
  web: /^(web|fetch|webfetch|websearch|googlewebsearch)$/,
};
const ALL = Object.keys(TOOLS) as Ability[];

/** None for a tool that keryx does not know, or a part of one such as `Bash(git:*)`. */
function findAbility(tool: string): Ability | undefined {
  const name = tool.toLowerCase().replace(/ ?\(\*\)$|[_/-]/g, "");
  return ALL.find((ability) => TOOLS[ability].test(name));
}

export function isReadOnly({ fields }: Agent): boolean {
  return textField(fields, "policy_profile") === "read-only" || textField(fields, "readonly") === "true";
}

export interface Limits {
  /** Undefined for an agent without limits. */
  abilities?: Ability[];
  /** Allowed tools that `abilities` does not cover. */
  unmapped: string[];
  /** Forbidden tools that a copy still has. */
  undenied: string[];
}

export function findLimits(agent: Agent): Limits {
  const tools = field(agent.fields, "tools");
  const isListed = (Array.isArray(tools) || agent.tools.length > 0) && !agent.tools.includes("*");
  const forbidden = [
    ...toolsField(agent.fields, "disallowedTools"),
    // Some clients write `tools` as switches: `bash: false`.
    ...isObject(tools) ? Object.keys(tools).filter((name) => /^false$/i.test(String(tools[name]))) : [],
    ...isReadOnly(agent) ? ["edit", "shell"] : [],
  ];
  const denied = forbidden.flatMap((tool) => findAbility(tool) ?? []);
  const allowed = isListed ? agent.tools.map(findAbility) : ALL;
  const left = ALL.filter((ability) => allowed.includes(ability) && !denied.includes(ability));
  // To some clients an empty list means every tool.
  const abilities: Ability[] = left.length > 0 ? left : ["read"];
  const isLimited = isListed || denied.length > 0;
  const hasWholeTool = (tool: string) =>
    abilities.some((it) => it === findAbility(tool.split("(")[0]!.trim()));
  return {
    abilities: isLimited ? abilities : undefined,
    unmapped: isListed ? agent.tools.filter((tool) => !findAbility(tool) && !hasWholeTool(tool)) : [],
    undenied: forbidden.filter((tool) => !findAbility(tool) && (!isLimited || hasWholeTool(tool))),
  };
}
