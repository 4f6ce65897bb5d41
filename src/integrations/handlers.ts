import type { Place } from "../clients/client.ts";
import { agents } from "./surfaces/agents.ts";
import { block } from "./surfaces/blocks.ts";
import { hooks } from "./surfaces/hooks.ts";
import { mcpJson, mcpToml } from "./surfaces/mcp.ts";
import { plugin } from "./surfaces/plugin.ts";
import { rules } from "./surfaces/rules.ts";
import { skills } from "./surfaces/skills.ts";
import type { Handler } from "./plan.ts";

export const HANDLERS: Record<Place["kind"], Handler<Place>> = {
  hooks,
  plugin,
  block,
  "mcp-json": mcpJson,
  "mcp-toml": mcpToml,
  rules,
  skills,
  agents,
};
