// An agent in each client's own format, with its limits kept as closely as that format allows.
import { stringify } from "smol-toml";
import type { AgentsPlace } from "../../clients/client.ts";
import { type Agent, listAgents } from "../../knowledge/agents.ts";
import { displayPath } from "../../store/roots.ts";
import { field, renderFrontmatter, setField, textField } from "../../text/frontmatter.ts";
import { slugify } from "../../text/markdown.ts";
import { encode, isObject, splitLines } from "../../text/strings.ts";
import type { Handler, InstallPlan } from "../plan.ts";
import { findLimits, isReadOnly } from "./agent_limits.ts";
import { copyHandler, type CopySource } from "./copies.ts";
import { strictFrontmatter } from "./strict_frontmatter.ts";

/** Written for Claude Code: its tool names are capitalised, and it has none of keryx's own fields. */
function isNative(agent: Agent): boolean {
  return agent.tools.every((tool) => /^([A-Z]|mcp__)/.test(tool)) && !isReadOnly(agent) &&
    !field(agent.fields, "role") && !isObject(field(agent.fields, "tools"));
}

function render(plan: InstallPlan, agent: Agent, name: string, place: AgentsPlace): string {
  const description = agent.description || agent.name;
  if (place.native && isNative(agent) && agent.present) {
    const text = strictFrontmatter(plan.host.system.readText(agent.path) ?? "");
    const named = textField(agent.fields, "name") ? text : setField(text, "name", name);
    return agent.description ? named : setField(named, "description", description);
  }
  const { abilities, unmapped, undenied } = findLimits(agent);
  const { tools } = place;
  const copy = `The copy of ${displayPath(plan.host.roots, agent.path)} in ${place.path}`;
  if (tools && unmapped.length > 0) {
    plan.notes.add(
      `${copy} lacks ${unmapped.join(", ")}: keryx knows no matching tool in that client.`,
    );
  }
  const unenforced = [...tools ? [] : unmapped.filter((tool) => tool.includes("(")), ...undenied];
  if (unenforced.length > 0) {
    plan.notes.add(`${copy} does not enforce the limit on ${unenforced.join(", ")}.`);
  }
  const limits = !abilities
    ? {}
    : tools
    ? { tools: [...new Set(abilities.flatMap((ability) => tools[ability]))] }
    : abilities.includes("edit")
    ? {}
    : place.readOnly;
  const role = textField(agent.fields, "role");
  // A shared copy must come out the same in a checkout with CRLF.
  const body = splitLines(agent.body.trim()).join("\n");
  const prompt = [role && !body.includes(role) ? role : "", body].filter(Boolean).join("\n\n") || description;
  return place.suffix === ".toml"
    ? `${stringify({ name, description, ...limits, developer_instructions: prompt }).trimEnd()}\n`
    : `${renderFrontmatter({ name, description, ...limits })}\n${prompt}\n`;
}

export const agents: Handler<AgentsPlace> = copyHandler((plan, { place }) => {
  const { system, roots } = plan.host;
  return [roots.meta, roots.user].flatMap((root) => {
    const { items, problems } = plan.once(`agents ${root}`, () => listAgents(system, root));
    for (const problem of problems) plan.withhold(problem);
    return items.map((agent): CopySource => {
      const name = agent.id + place.suffix;
      const bytes = encode(render(plan, agent, slugify(agent.name, 64) || agent.id, place));
      return { name, source: agent.path, personal: root === roots.user, files: [{ path: name, bytes }] };
    });
  });
});
