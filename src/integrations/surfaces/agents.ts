// An agent in each client's own format, with its limits kept as closely as that format allows.
import { stringify } from "smol-toml";
import type { Ability, AgentsPlace } from "../../clients/client.ts";
import { type Agent, listAgents } from "../../knowledge/agents.ts";
import { field, listField, renderFrontmatter, setField, textField } from "../../text/frontmatter.ts";
import { slugify } from "../../text/markdown.ts";
import { encode } from "../../text/strings.ts";
import type { Handler, InstallPlan } from "../plan.ts";
import { copyHandler, type CopySource } from "./copies.ts";
import { strictFrontmatter } from "./strict_frontmatter.ts";

/** Tool names of keryx and of the clients, in lower case and without punctuation. */
const TOOLS: Readonly<Record<Ability, RegExp>> = {
  read: /^(read|readfile|view|notebookread)$/,
  search: /^(grep|glob|ls|listdir|listdirectory|search|searchcode|grepsearch|codebase|searchcodebase)$/,
  edit: /^(edit|multiedit|write|editfiles?|editeditfiles|writefile|replace|applypatch|notebookedit)$/,
  shell: /^(bash|shell|shellexec|execute|runcommands?|runshellcommand)$/,
  web: /^(web|fetch|webfetch|websearch|googlewebsearch)$/,
};
const ALL = Object.keys(TOOLS) as Ability[];

function abilitiesIn(tools: readonly string[]): Ability[] {
  const names = tools.map((tool) => tool.toLowerCase().replace(/[_/-]/g, ""));
  return ALL.filter((ability) => names.some((name) => TOOLS[ability].test(name)));
}

const isReadOnly = ({ fields }: Agent) =>
  textField(fields, "policy_profile") === "read-only" || textField(fields, "readonly") === "true";

/** Undefined for an agent without limits. A tool that keryx does not know, or `Bash(git:*)`, allows nothing. */
function agentAbilities(agent: Agent): Ability[] | undefined {
  const listed = Array.isArray(field(agent.fields, "tools")) || agent.tools.length > 0;
  const allowed = listed && !agent.tools.includes("*") ? abilitiesIn(agent.tools) : undefined;
  const denied = abilitiesIn([
    ...listField(agent.fields, "disallowedTools"),
    ...isReadOnly(agent) ? ["edit", "shell"] : [],
  ]);
  if (!allowed && denied.length === 0) return undefined;
  const left = (allowed ?? ALL).filter((ability) => !denied.includes(ability));
  // To some clients an empty list means every tool.
  return left.length > 0 ? left : ["read"];
}

/** Written for Claude Code: its tool names are capitalised, and it has none of keryx's own fields. */
function isNative(agent: Agent): boolean {
  return agent.tools.every((tool) => /^([A-Z]|mcp__)/.test(tool)) && !isReadOnly(agent) &&
    !field(agent.fields, "role");
}

function render(plan: InstallPlan, agent: Agent, name: string, place: AgentsPlace): string {
  const description = agent.description || agent.name;
  if (place.native && isNative(agent) && agent.present) {
    const text = strictFrontmatter(plan.host.system.readText(agent.path) ?? "");
    const named = textField(agent.fields, "name") ? text : setField(text, "name", name);
    return agent.description ? named : setField(named, "description", description);
  }
  const abilities = agentAbilities(agent);
  const { tools } = place;
  const limits = !abilities
    ? {}
    : tools
    ? { tools: [...new Set(abilities.flatMap((ability) => tools[ability]))] }
    : abilities.includes("edit")
    ? {}
    : place.readOnly;
  const role = textField(agent.fields, "role");
  const body = agent.body.trim();
  const prompt = [role && !body.includes(role) ? role : "", body].filter(Boolean).join("\n\n") || description;
  return place.suffix === ".toml"
    ? `${stringify({ name, description, ...limits, developer_instructions: prompt }).trimEnd()}\n`
    : `${renderFrontmatter({ name, description, ...limits })}\n${prompt}\n`;
}

export const agents: Handler<AgentsPlace> = copyHandler((plan, { place }) => {
  const { system, roots } = plan.host;
  return [roots.meta, roots.user].flatMap((root) => {
    const { items, problems } = plan.once(`agents ${root}`, () => listAgents(system, root));
    for (const { path } of problems) plan.keep(path, "unreadable");
    return items.map((agent): CopySource => {
      const name = agent.id + place.suffix;
      const bytes = encode(render(plan, agent, slugify(agent.name, 64) || agent.id, place));
      return { name, source: agent.path, personal: root === roots.user, files: [{ path: name, bytes }] };
    });
  });
});
