// Which scope a surface is installed at.
import type { InstallScope } from "../clients/client.ts";
import { Refusal } from "../refusal.ts";
import { entrypointScope } from "./entrypoints.ts";
import { inspectTarget, surfaceTargets } from "./inspect.ts";
import type { InstallPlan, Target } from "./plan.ts";
import type { ClientSurface } from "./selection.ts";

/** Whether the local form holds this machine's path to keryx, or personal lessons. */
export function holdsPrivate({ surface }: ClientSurface): boolean {
  return surface === "observe" || surface === "lessons" || surface === "guard" || surface === "mcp";
}

export function configuredScope(
  plan: InstallPlan,
  { surface, client }: ClientSurface,
): InstallScope | undefined {
  return surface === "rules-export" ? entrypointScope(plan.host, client) : undefined;
}

/** Why a file cannot be one developer's, if it cannot. */
function sharedBecause(plan: InstallPlan, local: Target): string | undefined {
  if (holdsPrivate(local) && plan.isTracked(local.path)) return "git tracks it";
  if (plan.hasSharedCopies(local.path)) return "it holds shared copies";
  const other = plan.findNeighbours(local).find(({ scope }) => scope === "shared");
  return other && `it holds the shared ${other.surface} surface of ${other.runtime}`;
}

function presentScope(plan: InstallPlan, slot: ClientSurface): InstallScope | undefined {
  const present = surfaceTargets(plan, slot).flatMap((target) => inspectTarget(plan, target) ?? [])
    .flatMap(({ target, state }) => state === "missing" ? [] : target);
  // A team's hooks need keryx on PATH, so they do not stand in for a developer's own.
  const isTeams = (target: Target) =>
    slot.place.kind === "hooks" && slot.place.localPath && !plan.findRecord(target);
  return present.find((target) => !isTeams(target))?.scope;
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
    throw new Refusal(
      "file-is-shared",
      `${name} cannot hold a local ${slot.surface} surface: ${cause}`,
      hint,
      name,
    );
  }
  plan.notes.add(`${name} got the shared form, since ${cause}.`);
  return "shared";
}
