// Which scope a surface is installed at.
import * as z from "zod";
import { INSTALL_SCOPES, type InstallScope } from "../clients/client.ts";
import { CLIENTS } from "../clients/registry.ts";
import { Refusal } from "../refusal.ts";
import { readConfig } from "../store/config.ts";
import { manifestPath } from "../store/layout.ts";
import { inspectSurface } from "./inspect.ts";
import type { InstallPlan, Target } from "./plan.ts";
import type { ClientSurface } from "./selection.ts";

const scopeName = z.string().trim().toLowerCase().pipe(z.enum(INSTALL_SCOPES));
const entrypoint = z.union([scopeName, z.looseObject({ scope: scopeName.optional() })], {
  error: 'expected {"scope": "local"} or {"scope": "shared"}',
}).optional();

/** The clients that have an instruction file for each scope. */
const CONFIGURABLE = CLIENTS.filter(({ places }) => places["rules-export"]?.localPath).map(({ id }) => id);

export const manifestSchema = z.looseObject({
  schemaVersion: z.number().optional(),
  agentEntrypoints: z.looseObject(Object.fromEntries(CONFIGURABLE.map((id) => [id, entrypoint]))).optional(),
});

/** Whether the local form holds this machine's path to keryx, or personal lessons. */
export function holdsPrivate({ surface }: ClientSurface): boolean {
  return surface === "observe" || surface === "lessons" || surface === "guard" || surface === "mcp";
}

/** The scope that the team has chosen for a client's instruction file, if any. */
export function configuredScope(
  { host }: InstallPlan,
  { surface, client }: ClientSurface,
): InstallScope | undefined {
  if (surface !== "rules-export" || !CONFIGURABLE.includes(client.id)) return undefined;
  const manifest = readConfig(host.system, manifestPath(host.roots), { schema: manifestSchema });
  const entry = manifest?.agentEntrypoints?.[client.id];
  return typeof entry === "string" ? entry : entry?.scope;
}

/** Why a file cannot be one developer's, if it cannot. */
function sharedBecause(plan: InstallPlan, local: Target): string | undefined {
  if (holdsPrivate(local) && plan.isTracked(local.path)) return "git tracks it";
  if (plan.hasSharedCopies(local.path)) return "it holds shared copies";
  const other = plan.findNeighbours(local).find(({ scope }) => scope === "shared");
  return other && `it holds the shared ${other.surface} surface of ${other.runtime}`;
}

function presentScope(plan: InstallPlan, slot: ClientSurface): InstallScope | undefined {
  const present = inspectSurface(plan, slot).filter(({ state }) => state !== "missing");
  // A team's hooks need keryx on PATH, so they do not stand in for a developer's own.
  const isTeams = (target: Target) =>
    slot.place.kind === "hooks" && slot.place.localPath && !plan.findRecord(target);
  return present.find(({ target }) => !isTeams(target))?.target.scope;
}

/** The scope that was asked for, else the team's choice, else the one it has, else local where that is safe. */
export function chooseScope(plan: InstallPlan, slot: ClientSurface, asked?: InstallScope): InstallScope {
  const { only, localPath, path } = slot.place;
  if (only) {
    if (asked && asked !== only) plan.notes.add(`${path} has no ${asked} form, so its scope is ${only}.`);
    return only;
  }
  if ((asked ?? configuredScope(plan, slot) ?? presentScope(plan, slot)) === "shared") return "shared";
  const local = plan.target(slot, "local");
  const cause = sharedBecause(plan, local);
  if (!cause) return "local";
  const name = plan.name(local.path);
  if (asked || localPath) {
    const hint = "Use --scope shared, which holds nothing of this machine" +
      (plan.isTracked(local.path) ? `, or run \`git rm --cached ${name}\`.` : ".");
    const message = `${name} cannot hold a local ${slot.surface} surface: ${cause}`;
    throw new Refusal("file-is-shared", message, hint, name);
  }
  plan.notes.add(`${name} got the shared form, since ${cause}.`);
  return "shared";
}
