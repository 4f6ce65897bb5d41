// Installing, uninstalling and refreshing. Each needs `writeAccess` for its selection, or `readAccess` for a dry run.
import type { InstallScope } from "../clients/client.ts";
import type { Host } from "../store/host.ts";
import { Refusal, Refusals, toRefusals } from "../refusal.ts";
import { applyPlan, type Outcome } from "./commit.ts";
import { placeHandler } from "./handlers.ts";
import {
  type ClientSurface,
  isFolder,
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
  type SurfaceState,
  surfaceTargets,
  toSurfaceEntry,
} from "./inspect.ts";
import { chooseScope, holdsPrivate } from "./scope.ts";
import { install, refresh, uninstall } from "./steps.ts";
import { discardEdit, dropPersonalCopies } from "./surfaces/copies.ts";
import type { InstallPlan, Sources, Target } from "./plan.ts";

export interface Request extends Selection {
  scope?: InstallScope;
  dryRun?: boolean;
}

export interface Report extends Outcome {
  surfaces: SurfaceEntry[];
}

/** Tries every item, so that a person hears of all the faults at once. */
export function collectFaults<T>(items: readonly T[], action: (item: T) => void): Refusal[] {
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
        surface === "rules" && places["rules-export"]
          ? "It has no files for path-scoped rules. Give it the index, with --surface rules-export."
          : "See `keryx integrations list`.",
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

/** A surface works without its second place, so a fault there is only noted. */
function addIfPossible(plan: InstallPlan, slot: ClientSurface, add: (slot: ClientSurface) => void): void {
  const before = [...plan.ledger.installs];
  for (const { message, hint } of collectFaults([slot], add)) {
    plan.ledger.installs = before;
    plan.notes.add(
      `${slot.client.name} did not get ${slot.surface} in ${slot.place.path}. ${message}. ${hint}`,
    );
  }
}

export function installSurfaces(host: Host, sources: Sources, request: Request): Promise<Report> {
  refuseUnsupported(request);
  return applyPlan(host, sources, request.dryRun ?? false, (plan) => {
    const targets: Target[] = [];
    // A file in the home folder affects every project, so `all` does not reach it.
    const slots = selectClientSurfaces({ ...request, surfaces: surfacesToInstall(request.surfaces) }).filter((
      { place },
    ) => isNamed(request.runtimes) || !place.path.startsWith("~/"));
    const add = (slot: ClientSurface) => {
      const target = plan.target(slot, chooseScope(plan, slot, request.scope));
      install(plan, target);
      targets.push(target);
      for (const note of notesFor(host, target)) plan.notes.add(note);
    };
    const faults = collectFaults(
      slots,
      (slot) => slot.place.variant ? addIfPossible(plan, slot, add) : add(slot),
    );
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
  if (present.length === 0 && isNamed(surfaces) && !slot.place.variant) {
    placeHandler(slot.place).find(plan, candidates[0]!);
  }
  // A place with only a shared form goes with `--scope local` too, but not once it is the team's.
  const isOwn = (target: Target) =>
    target.scope === "local" || (plan.findRecord(target) && !plan.isTracked(target.path));
  if (scope) return present.filter((target) => target.scope === scope || (slot.place.only && isOwn(target)));
  const [local, shared] = present;
  if (!local || !shared || plan.findRecord(shared)) return present;
  plan.notes.add(`A teammate's part of ${plan.name(shared.path)} stays. To take it out, use --scope shared.`);
  return [local];
}

/** The team's surfaces stay, without the copies of this person's own skills and agents. */
function leaveShared(plan: InstallPlan, selection: Selection): SurfaceEntry[] {
  const shared = inspectSurfaces(plan, selection)
    .flatMap(({ target, state }) => target.scope === "shared" && state === "installed" ? target : []);
  for (const target of shared.filter(isFolder)) {
    // Without its entry the surface is a teammate's, to which `update` adds no personal copy.
    const record = plan.findRecord(target);
    plan.ledger.installs = plan.ledger.installs.filter((other) => other !== record);
    if (plan.findNeighbours(target).length === 0) dropPersonalCopies(plan, target.path);
  }
  return shared.map((target) => toSurfaceEntry(plan.host, target));
}

/** With `--scope local`, `remaining` lists the team's surfaces, which stay. */
export function uninstallSurfaces(
  host: Host,
  sources: Sources,
  request: Request,
): Promise<Report & { remaining?: SurfaceEntry[] }> {
  return applyPlan(host, sources, request.dryRun ?? false, (plan) => {
    const surfaces: SurfaceEntry[] = [];
    const faults = collectFaults(selectClientSurfaces(request), (slot) => {
      for (const target of installedAt(plan, slot, request)) {
        uninstall(plan, target);
        surfaces.push(toSurfaceEntry(host, target));
      }
    });
    if (faults.length > 0) throw new Refusals(faults);
    if (request.scope !== "local") return { surfaces };
    return { surfaces, remaining: leaveShared(plan, request) };
  });
}

/** Brings what is installed up to date and installs nothing new. A broken file holds up only its own surfaces. */
export function refreshSurfaces(
  host: Host,
  sources: Sources,
  request: Omit<Request, "scope"> & { overwrite?: readonly string[] } = {},
): Promise<Report & { problems: Refusal[] }> {
  return applyPlan(host, sources, request.dryRun ?? false, (plan) => {
    for (const name of request.overwrite ?? []) discardEdit(plan, name);
    return refreshEach(plan, inspectSurfaces(plan, request));
  });
}

export function refreshEach(
  plan: InstallPlan,
  found: readonly SurfaceState[],
): { surfaces: SurfaceEntry[]; problems: Refusal[] } {
  const surfaces: SurfaceEntry[] = [];
  const problems = collectFaults(found, ({ target, state, problem }) => {
    if (problem) throw problem;
    if (state !== "installed") return;
    refresh(plan, target);
    surfaces.push(toSurfaceEntry(plan.host, target));
  });
  return { surfaces, problems };
}
