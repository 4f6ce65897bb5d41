// Installing, uninstalling and refreshing. Each needs `writeAccess` for its selection, or `readAccess` for a dry run.
import type { InstallScope } from "../clients/client.ts";
import type { Host } from "../store/host.ts";
import { Refusal, Refusals, toRefusals } from "../refusal.ts";
import { applyPlan, type Outcome } from "./commit.ts";
import { placeHandler } from "./handlers.ts";
import {
  type ClientSurface,
  isNamed,
  selectClientSurfaces,
  selectedClients,
  selectedSurfaces,
  type Selection,
  surfacesToInstall,
} from "./selection.ts";
import {
  inspectSurfaces,
  inspectTarget,
  type SurfaceEntry,
  surfaceTargets,
  toSurfaceEntry,
} from "./inspect.ts";
import { chooseScope, holdsPrivate } from "./scope.ts";
import { install, refresh, uninstall } from "./steps.ts";
import type { InstallPlan, Sources, Target } from "./plan.ts";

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
      return toRefusals(error);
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
  return applyPlan(host, sources, request.dryRun ?? false, (plan) => {
    const targets: Target[] = [];
    // A file in the home folder affects every project, so `all` does not reach it.
    const slots = selectClientSurfaces({ ...request, surfaces: surfacesToInstall(request.surfaces) }).filter((
      { place },
    ) => isNamed(request.runtimes) || !place.path.startsWith("~/"));
    const faults = faultsOf(slots, (slot) => {
      const target = plan.target(slot, chooseScope(plan, slot, request.scope));
      install(plan, target);
      targets.push(target);
      for (const note of notesFor(host, target)) plan.notes.add(note);
    });
    if (faults.length > 0) throw new Refusals(faults);
    return { surfaces: targets.map((target) => toSurfaceEntry(host, target)) };
  });
}

/** The scopes of a surface that uninstall takes out. */
function installedAt(plan: InstallPlan, slot: ClientSurface, { scope, surfaces }: Request): Target[] {
  const candidates = surfaceTargets(plan, slot).filter((target) =>
    !scope || !slot.place.localPath || target.scope === scope
  );
  const present = candidates.flatMap((target) => inspectTarget(plan, target)?.target ?? []);
  // Who names a surface should hear that its file is broken, not that nothing is installed.
  if (present.length === 0 && isNamed(surfaces)) placeHandler(slot.place).find(plan, candidates[0]!);
  if (scope) return present.filter((target) => target.scope === scope || slot.place.only);
  const [local, shared] = present;
  if (!local || !shared || plan.findRecord(shared)) return present;
  plan.notes.add(`A teammate's part of ${plan.name(shared.path)} stays. To take it out, use --scope shared.`);
  return [local];
}

export function uninstallSurfaces(host: Host, sources: Sources, request: Request): Promise<Report> {
  return applyPlan(host, sources, request.dryRun ?? false, (plan) => {
    const surfaces: SurfaceEntry[] = [];
    const faults = faultsOf(selectClientSurfaces(request), (slot) => {
      for (const target of installedAt(plan, slot, request)) {
        uninstall(plan, target);
        surfaces.push(toSurfaceEntry(host, target));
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
  return applyPlan(host, sources, request.dryRun ?? false, (plan) => {
    const surfaces: SurfaceEntry[] = [];
    const problems = faultsOf(inspectSurfaces(plan, request), ({ target, state, problem }) => {
      if (problem) throw problem;
      if (state !== "installed") return;
      refresh(plan, target);
      surfaces.push(toSurfaceEntry(host, target));
    });
    return { surfaces, problems };
  });
}
