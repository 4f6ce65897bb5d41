// Allowances belong to whoever runs the audit. No bundle path can name this file.
import * as z from "zod";
import { readConfig } from "../../store/config.ts";
import { openEditable } from "../../text/editable.ts";
import type { Host } from "../../store/host.ts";
import { isWithin } from "../../store/paths.ts";
import type { Scope } from "../../store/roots.ts";
import { Settings } from "../../store/settings.ts";
import { baselineLock, baselinePath } from "../../store/layout.ts";

const date = z.string().refine((text) => !Number.isNaN(Date.parse(text)), "not a date");

export const baselineSchema = z.looseObject({
  schemaVersion: z.number().default(1),
  entries: z.array(z.looseObject({
    findingId: z.string().min(1),
    justification: z.string().trim().min(1),
    expiresAt: date.optional(),
  })).default([]),
  /** The digest of each pinned MCP server's definition, by `<file>#<name>`. */
  mcpServers: z.record(z.string(), z.string()).optional(),
});
type BaselineFile = z.infer<typeof baselineSchema>;

export interface Baseline {
  allowed: ReadonlySet<string>;
  mcpServers: Readonly<Record<string, string>>;
  /** Whether the project's baseline was left out. */
  userOnly?: boolean;
}

function readBaselineFile({ system, roots }: Host, scope: Scope): BaselineFile {
  const format = { schema: baselineSchema, corrupt: "corrupt-audit-baseline" };
  return readConfig(system, baselinePath(roots, scope), format) ?? { schemaVersion: 1, entries: [] };
}

/**
 * The unexpired allowances. The project's are left out if they lie inside `audited`, a folder that must not
 * vouch for itself. Needs read access to `baselinePaths(roots)`.
 */
export function readBaseline(host: Host, audited?: string): Baseline {
  const { roots, system } = host;
  const userOnly = audited !== undefined && roots.initialised && isWithin(system.locate(audited), roots.meta);
  const scopes: Scope[] = userOnly ? ["user"] : ["project", "user"];
  const files = scopes.map((scope) => readBaselineFile(host, scope));
  const current = files.flatMap(({ entries }) => entries)
    .filter(({ expiresAt }) => !expiresAt || Date.parse(expiresAt) > host.now().getTime());
  return {
    allowed: new Set(current.map(({ findingId }) => findingId)),
    mcpServers: Object.assign({}, ...files.map(({ mcpServers }) => mcpServers).reverse()),
    userOnly,
  };
}

/** Edits a scope's baseline, and keeps every other byte. Needs write access to its file and to `baselineLock`. */
function editBaseline(
  host: Host,
  scope: Scope,
  edit: (settings: Settings, file: BaselineFile) => void,
): Promise<void> {
  const { system, roots } = host;
  const path = baselinePath(roots, scope);
  return system.withLock(baselineLock(roots, scope), () => {
    const current = readBaselineFile(host, scope);
    const file = openEditable(system.readBytes(path));
    const settings = new Settings(file.text, path);
    if (settings.get([]) === undefined) settings.set(["schemaVersion"], 1);
    edit(settings, current);
    if (settings.text !== file.text) system.write(path, file.toBytes(settings.text));
  });
}

/** Adds an allowance, or renews the one for the same finding. */
export function allowFinding(
  host: Host,
  scope: Scope,
  entry: BaselineFile["entries"][number],
): Promise<void> {
  return editBaseline(host, scope, (settings, { entries }) => {
    const places = entries.flatMap(({ findingId }, at) => findingId === entry.findingId ? [at] : []);
    if (places.length === 0) settings.append(["entries"], entry);
    for (const at of places) {
      settings.set(["entries", at, "justification"], entry.justification);
      if (entry.expiresAt) settings.set(["entries", at, "expiresAt"], entry.expiresAt);
      else settings.remove(["entries", at, "expiresAt"]);
    }
  });
}

/** Makes these the pinned servers. */
export function pinServers(
  host: Host,
  scope: Scope,
  digests: Readonly<Record<string, string>>,
): Promise<void> {
  return editBaseline(host, scope, (settings, { mcpServers = {} }) => {
    for (const [key, digest] of Object.entries(digests)) settings.set(["mcpServers", key], digest);
    for (const key of Object.keys(mcpServers)) if (!(key in digests)) settings.remove(["mcpServers", key]);
  });
}
