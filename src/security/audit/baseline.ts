// Allowances belong to whoever runs the audit. No bundle path can name this file.
import * as z from "zod";
import { Refusal } from "../../refusal.ts";
import { readConfig } from "../../store/config.ts";
import { openEditable } from "../../text/editable.ts";
import type { Host } from "../../store/host.ts";
import { isWithin } from "../../store/paths.ts";
import type { Scope } from "../../store/roots.ts";
import { Settings } from "../../store/settings.ts";
import { baselineLock, baselinePath } from "../../store/layout.ts";
import type { Pins } from "./finding.ts";
import { mayBeSharedBaseline, resolveSharedBaseline } from "./shared_baseline.ts";

const date = z.string().refine((text) => !Number.isNaN(Date.parse(text)), "not a date");

export const baselineSchema = z.looseObject({
  schemaVersion: z.number().default(1),
  entries: z.array(z.looseObject({
    findingId: z.string().min(1),
    justification: z.string().trim().min(1),
    expiresAt: date.optional(),
  })).default([]),
  /** In a project: the path of one more baseline, whose entries apply too. */
  shared: z.string().min(1).optional(),
  /** The digest of each pinned MCP server's definition, by `<file>#<name>`. */
  mcpServers: z.record(z.string(), z.string()).optional(),
});
type BaselineFile = z.infer<typeof baselineSchema>;
type Allowance = BaselineFile["entries"][number];

export interface Baseline {
  allowed: ReadonlySet<string>;
  mcpServers: Pins;
  /** Whether the project's baseline was left out. */
  userOnly?: boolean;
  /** Why the shared baseline was left out. */
  notice?: string;
}

const FORMAT = { schema: baselineSchema, corrupt: "corrupt-audit-baseline" };

function readBaselineFile({ system, roots }: Host, scope: Scope): BaselineFile {
  return readConfig(system, baselinePath(roots, scope), FORMAT) ?? { schemaVersion: 1, entries: [] };
}

/** Without it fewer findings are allowed, so a checkout that lacks it still does all that needs no allowance. */
function readSharedBaseline(
  { system, roots }: Host,
  given: string,
  source?: string,
): { entries?: Allowance[]; notice?: string } {
  const path = resolveSharedBaseline(roots, given);
  const places = path && system.allows(path, "read") && [path, system.locate(path)];
  if (!path || !places || !places.every((it) => mayBeSharedBaseline(roots, it))) {
    throw new Refusal(
      "invalid-shared-baseline",
      `${given} cannot be this project's shared baseline`,
      'Set "shared" to a local file named security-audit-baseline.json, outside any skill and any folder that keryx installs into.',
      baselinePath(roots, "project"),
    );
  }
  if (source && places.some((it) => isWithin(source, it))) {
    return { notice: `The shared baseline ${given} was not applied: it is part of what is being audited.` };
  }
  if (!system.exists(path)) return { notice: `The shared baseline ${given} was not found.` };
  return { entries: readConfig(system, path, FORMAT)?.entries };
}

/**
 * The unexpired allowances. No folder vouches for itself: the project's are left out if they lie inside `audited`,
 * and the shared ones if they lie inside `source`. Needs read access to `baselinePaths(roots)`.
 */
export function readBaseline(host: Host, audited?: string, source = audited): Baseline {
  const { roots, system } = host;
  const userOnly = audited !== undefined && roots.initialised && isWithin(system.locate(audited), roots.meta);
  const project = userOnly ? undefined : readBaselineFile(host, "project");
  const user = readBaselineFile(host, "user");
  const shared = project?.shared ? readSharedBaseline(host, project.shared, source) : {};
  const current = [project, user, shared].flatMap((file) => file?.entries ?? [])
    .filter(({ expiresAt }) => !expiresAt || Date.parse(expiresAt) > host.now().getTime());
  return {
    allowed: new Set(current.map(({ findingId }) => findingId)),
    mcpServers: { ...user.mcpServers, ...project?.mcpServers },
    userOnly,
    notice: shared.notice,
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
export function allowFinding(host: Host, scope: Scope, entry: Allowance): Promise<void> {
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
export function pinServers(host: Host, scope: Scope, digests: Pins): Promise<void> {
  return editBaseline(host, scope, (settings, { mcpServers = {} }) => {
    for (const [key, digest] of Object.entries(digests)) settings.set(["mcpServers", key], digest);
    for (const key of Object.keys(mcpServers)) if (!(key in digests)) settings.remove(["mcpServers", key]);
  });
}
