import type { Place } from "../clients/client.ts";
import { agents } from "./surfaces/agents.ts";
import { block } from "./surfaces/blocks.ts";
import { hooks } from "./surfaces/hooks.ts";
import { mcpJson, mcpToml } from "./surfaces/mcp.ts";
import { skills } from "./surfaces/skills.ts";
import type { Handler } from "./plan.ts";

const HANDLERS: Record<Place["kind"], Handler<Place>> = {
  hooks,
  block,
  "mcp-json": mcpJson,
  "mcp-toml": mcpToml,
  skills,
  agents,
};

export function placeHandler(place: Place): Handler<Place> {
  return HANDLERS[place.kind];
}
