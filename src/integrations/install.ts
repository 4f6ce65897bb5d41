// Installing, uninstalling and refreshing. Each needs `writeAccess` for its selection, or `readAccess` for a dry run.
import type { InstallScope } from "../clients/client.ts";
import type { Host } from "../store/host.ts";
import { Refusal, Refusals, refusalsOf } from "../refusal.ts";
import { carryOut, type Outcome } from "./commit.ts";
import { handlerOf } from "./handlers.ts";
import {
  isNamed,
  selectedClients,
  selectedSurfaces,
  type Selection,
  type Slot,
  slotsOf,
} from "./selection.ts";
import { entryOf, sightingOf, sightings, type SurfaceEntry, targetsOf } from "./sightings.ts";
import { chooseScope, holdsPrivate } from "./scope.ts";
import { install, refresh, uninstall } from "./steps.ts";
import type { Sources, Target, Work } from "./work.ts";

export interface Request extends Selection {
  scope?: InstallScope;
  dryRun?: boolean;
}

export interface Report extends Outcome {
  surfaces: SurfaceEntry[];
}

/** Tries every item, so that a person hears of all the faults at once. */
function faultsOf<T>(items: readonly T[], action: (item: T) => void): Refusal[] {
  const faults = items.flatMap((item) => {
    try {
      action(item);
      return [];
    } catch (error) {
      return refusalsOf(error);
    }
  });
  return [...new Map(faults.map((fault) => [fault.message, fault])).values()];
}

function refuseUnsupported({ runtimes, surfaces }: Selection): void {
  if (!isNamed(runtimes) || !isNamed(surfaces)) return;
  const faults = selectedClients(runtimes).flatMap(({ name, places }) =>
    selectedSurfaces(surfaces).filter((surface) => !places[surface]).map((surface) =>
      new Refusal(
        "surface-unsupported",
        `keryx has no ${surface} surface for ${name}`,
        "See `keryx integrations list`.",
      )
    )
  );
  if (faults.length > 0) throw new Refusals(faults);
}

function notesFor({ found, roots }: Host, target: Target): string[] {
  const { place, scope } = target;
  const callsKeryx = holdsPrivate(target) && place.kind !== "block";
  const isWorktree = roots.project !== roots.mainProject;
  return [
    place.note,
    scope === "local" && place.localNote,
    scope === "shared" && callsKeryx && !found?.includes("keryx") &&
    "Shared settings call keryx by name, and it is not on your PATH.",
    scope === "local" && callsKeryx && !place.localPath && !place.only && roots.git &&
    "git now ignores the settings that hold your path to keryx. To commit them, use --scope shared.",
    place.kind === "hooks" && place.fromMainCheckout && isWorktree &&
    `In a worktree ${target.client.name} runs the main checkout's hooks: install them there too.`,
  ].filter((note) => typeof note === "string");
}

export function installSurfaces(host: Host, sources: Sources, request: Request): Promise<Report> {
  refuseUnsupported(request);
  return carryOut(host, sources, request.dryRun ?? false, (work) => {
    const targets: Target[] = [];
    // A file in the home folder affects every project, so `all` does not reach it.
    const slots = slotsOf(request).filter(({ place }) =>
      isNamed(request.runtimes) || !place.path.startsWith("~/")
    );
    const faults = faultsOf(slots, (slot) => {
      const target = work.target(slot, chooseScope(work, slot, request.scope));
      install(work, target);
      targets.push(target);
      for (const note of notesFor(host, target)) work.notes.add(note);
    });
    if (faults.length > 0) throw new Refusals(faults);
    return { surfaces: targets.map((target) => entryOf(host, target)) };
  });
}

/** The scopes of a surface that uninstall takes out. */
function installedAt(work: Work, slot: Slot, { scope, surfaces }: Request): Target[] {
  const candidates = targetsOf(work, slot).filter((target) =>
    !scope || !slot.place.localPath || target.scope === scope
  );
  const present = candidates.flatMap((target) => sightingOf(work, target)?.target ?? []);
  // Who names a surface should hear that its file is broken, not that nothing is installed.
  if (present.length === 0 && isNamed(surfaces)) handlerOf(slot.place).find(work, candidates[0]!);
  if (scope) return present.filter((target) => target.scope === scope || slot.place.only);
  const [local, shared] = present;
  if (!local || !shared || work.recordOf(shared)) return present;
  work.notes.add(`A teammate's part of ${work.name(shared.path)} stays. To take it out, use --scope shared.`);
  return [local];
}

export function uninstallSurfaces(host: Host, sources: Sources, request: Request): Promise<Report> {
  return carryOut(host, sources, request.dryRun ?? false, (work) => {
    const surfaces: SurfaceEntry[] = [];
    const faults = faultsOf(slotsOf(request), (slot) => {
      for (const target of installedAt(work, slot, request)) {
        uninstall(work, target);
        surfaces.push(entryOf(host, target));
      }
    });
    if (faults.length > 0) throw new Refusals(faults);
    return { surfaces };
  });
}

/** Brings what is installed up to date and installs nothing new. A broken file holds up only its own surfaces. */
export function refreshSurfaces(
  host: Host,
  sources: Sources,
  request: Omit<Request, "scope"> = {},
): Promise<Report & { problems: Refusal[] }> {
  return carryOut(host, sources, request.dryRun ?? false, (work) => {
    const surfaces: SurfaceEntry[] = [];
    const problems = faultsOf(sightings(work, request), ({ target, state, problem }) => {
      if (problem) throw problem;
      if (state !== "installed") return;
      refresh(work, target);
      surfaces.push(entryOf(host, target));
    });
    return { surfaces, problems };
  });
}
