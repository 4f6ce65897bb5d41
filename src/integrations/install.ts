// Installing, uninstalling and refreshing. Each needs `writeAccess` for its selection, or `readAccess` for a dry run.
import type { InstallScope } from "../clients/client.ts";
import type { Host } from "../store/host.ts";
import { Refusal, Refusals, toRefusals } from "../refusal.ts";
import { applyPlan, type Outcome } from "./commit.ts";
import { HANDLERS } from "./handlers.ts";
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

/** Tries every item, so that a person hears of all the faults at once. `step` returns what it changed. */
function tryEach<T>(
  plan: InstallPlan,
  items: readonly T[],
  step: (item: T) => Target[],
): { surfaces: SurfaceEntry[]; problems: Refusal[] } {
  const surfaces: SurfaceEntry[] = [];
  const problems = new Map<string, Refusal>();
  for (const item of items) {
    try {
      surfaces.push(...step(item).map((target) => toSurfaceEntry(plan.host, target)));
    } catch (error) {
      for (const problem of toRefusals(error)) problems.set(problem.message, problem);
    }
  }
  return { surfaces, problems: [...problems.values()] };
}

/** Like `tryEach`, but any fault refuses the whole plan. */
export function changeEach<T>(
  plan: InstallPlan,
  items: readonly T[],
  step: (item: T) => Target[],
): { surfaces: SurfaceEntry[] } {
  const { surfaces, problems } = tryEach(plan, items, step);
  if (problems.length > 0) throw new Refusals(problems);
  return { surfaces };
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

function listNotes({ found, roots }: Host, target: Target): string[] {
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

function installSlot(plan: InstallPlan, slot: ClientSurface, scope: InstallScope | undefined): Target[] {
  const before = [...plan.ledger.installs];
  try {
    const target = plan.target(slot, chooseScope(plan, slot, scope));
    install(plan, target);
    for (const note of listNotes(plan.host, target)) plan.notes.add(note);
    return [target];
  } catch (error) {
    if (!slot.place.variant) throw error;
    // A surface works without its second place, so a fault there is only noted.
    plan.ledger.installs = before;
    for (const { message, hint } of toRefusals(error)) {
      plan.notes.add(
        `${slot.client.name} did not get ${slot.surface} in ${slot.place.path}. ${message}. ${hint}`,
      );
    }
    return [];
  }
}

export function installSurfaces(host: Host, sources: Sources, request: Request): Promise<Report> {
  refuseUnsupported(request);
  const { runtimes, surfaces, scope, dryRun = false } = request;
  // A file in the home folder affects every project, so `all` does not reach it.
  const slots = selectClientSurfaces({ runtimes, surfaces: surfacesToInstall(surfaces) })
    .filter(({ place }) => isNamed(runtimes) || !place.path.startsWith("~/"));
  const fill = (plan: InstallPlan) => changeEach(plan, slots, (slot) => installSlot(plan, slot, scope));
  return applyPlan(host, sources, dryRun, fill);
}

/** The scopes of a surface that uninstall takes out. */
function findRemovable(plan: InstallPlan, slot: ClientSurface, { scope, surfaces }: Request): Target[] {
  const candidates = surfaceTargets(plan, slot).filter((target) =>
    !scope || !slot.place.localPath || target.scope === scope
  );
  const present = candidates.flatMap((target) => inspectTarget(plan, target)?.target ?? []);
  // Who names a surface should hear that its file is broken, not that nothing is installed.
  if (present.length === 0 && isNamed(surfaces) && !slot.place.variant) {
    HANDLERS[slot.place.kind].find(plan, candidates[0]!);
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
    plan.removeRecord(target);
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
    const changed = changeEach(plan, selectClientSurfaces(request), (slot) => {
      const targets = findRemovable(plan, slot, request);
      for (const target of targets) uninstall(plan, target);
      return targets;
    });
    return request.scope === "local" ? { ...changed, remaining: leaveShared(plan, request) } : changed;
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
  return tryEach(plan, found, ({ target, state, problem }) => {
    if (problem) throw problem;
    if (state !== "installed") return [];
    refresh(plan, target);
    return [target];
  });
}
