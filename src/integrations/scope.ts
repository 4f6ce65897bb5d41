// Which scope a surface is installed at.
import type { InstallScope } from "../clients/client.ts";
import { Refusal } from "../refusal.ts";
import type { Slot } from "./selection.ts";
import { sightingOf, targetsOf } from "./sightings.ts";
import type { Target, Work } from "./work.ts";

/** Whether the local form holds this machine's path to keryx, or personal lessons. */
export function holdsPrivate({ surface }: Slot): boolean {
  return surface === "observe" || surface === "lessons" || surface === "mcp";
}

export function configuredScope(work: Work, { surface, client }: Slot): InstallScope | undefined {
  return surface === "rules-export" ? work.stored.entrypointScope?.(client) : undefined;
}

/** Why a file cannot be one developer's, if it cannot. */
function sharedBecause(work: Work, local: Target): string | undefined {
  if (holdsPrivate(local) && work.isTracked(local.path)) return "git tracks it";
  if (work.hasSharedCopies(local.path)) return "it holds shared copies";
  const other = work.neighboursOf(local).find(({ scope }) => scope === "shared");
  return other && `it holds the shared ${other.surface} surface of ${other.runtime}`;
}

function presentScope(work: Work, slot: Slot): InstallScope | undefined {
  const present = targetsOf(work, slot).flatMap((target) => sightingOf(work, target) ?? [])
    .flatMap(({ target, state }) => state === "missing" ? [] : target);
  // A team's hooks need keryx on PATH, so they do not stand in for a developer's own.
  const isTeams = (target: Target) =>
    slot.place.kind === "hooks" && slot.place.localPath && !work.recordOf(target);
  return present.find((target) => !isTeams(target))?.scope;
}

/** The scope that was asked for, else the team's choice, else the one it has, else local where that is safe. */
export function chooseScope(work: Work, slot: Slot, asked?: InstallScope): InstallScope {
  const { only, localPath, path } = slot.place;
  if (only) {
    if (asked && asked !== only) work.notes.add(`${path} has no ${asked} form, so its scope is ${only}.`);
    return only;
  }
  if ((asked ?? configuredScope(work, slot) ?? presentScope(work, slot)) === "shared") return "shared";
  const local = work.target(slot, "local");
  const cause = sharedBecause(work, local);
  if (!cause) return "local";
  const name = work.name(local.path);
  if (asked || localPath) {
    const hint = "Use --scope shared, which holds nothing of this machine" +
      (work.isTracked(local.path) ? `, or run \`git rm --cached ${name}\`.` : ".");
    throw new Refusal(
      "file-is-shared",
      `${name} cannot hold a local ${slot.surface} surface: ${cause}`,
      hint,
      name,
    );
  }
  work.notes.add(`${name} got the shared form, since ${cause}.`);
  return "shared";
}
