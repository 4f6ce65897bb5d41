import { claude } from "./claude/client.ts";
import type { Client } from "./client.ts";
import { codex } from "./codex/client.ts";
import { copilot } from "./copilot/client.ts";
import { cursor } from "./cursor/client.ts";
import { gemini } from "./gemini/client.ts";
import { kiro } from "./kiro/client.ts";
import { opencode } from "./opencode/client.ts";
import { windsurf } from "./windsurf/client.ts";

const REGISTRY = [claude, codex, gemini, copilot, cursor, kiro, windsurf, opencode] as const;
/** Clients that may read and write memory, but that keryx installs nothing into. */
const OTHER_IDS = ["zed", "antigravity", "generic-mcp", "keryx-shell"] as const;

/** The `markers` of agents that have no table. */
export const OTHER_MARKERS = ["ANTIGRAVITY_AGENT", "AUGMENT_AGENT", "CLINE_ACTIVE"];

export const CLIENTS: readonly Client[] = REGISTRY;
/** The client that keryx assumes where nothing names one. */
export const DEFAULT_CLIENT: Client = claude;

export const CLIENT_IDS = [...REGISTRY.map(({ id }) => id), ...OTHER_IDS];
export type ClientId = typeof CLIENT_IDS[number];

/** By id or alias, in any letter case. */
export function findClient(text: string): Client | undefined {
  return CLIENTS.find(({ id, aliases = [] }) => [id, ...aliases].includes(text.trim().toLowerCase()));
}

export function findClientId(text: string): ClientId | undefined {
  const wanted = findClient(text)?.id ?? text.trim().toLowerCase();
  return CLIENT_IDS.find((id) => id === wanted);
}

/** The `values` and `aliases` of a flag that names a client: any client, or one that has this part. */
export function clientChoices(part?: "hooks" | "history") {
  const clients = CLIENTS.filter((client) => !part || client[part]);
  return {
    values: CLIENT_IDS.filter((id) => !part || findClient(id)?.[part]),
    aliases: Object.fromEntries(clients.flatMap(({ id, aliases = [] }) => aliases.map((name) => [name, id]))),
  };
}
