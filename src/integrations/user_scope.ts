// Installing for all of a user's projects. The surfaces' handlers do the editing; the ledger is in the user's store.
import { expandHome } from "../clients/files.ts";
import { Refusal, Refusals } from "../refusal.ts";
import type { Host } from "../store/host.ts";
import { userLedgerDir, userLedgerPath } from "../store/layout.ts";
import { PRIVATE } from "../store/system.ts";
import { sameBytes } from "../text/strings.ts";
import { ledgerBytes, listChanges, type Outcome } from "./commit.ts";
import { inspectTarget, type SurfaceState } from "./inspect.ts";
import { changeEach, refreshEach, type Report, type Request } from "./install.ts";
import { readUserLedger } from "./ledger.ts";
import { InstallPlan, NO_SOURCES, type Target } from "./plan.ts";
import {
  type ClientSurface,
  isNamed,
  selectClientSurfaces,
  type Selection,
  surfacesToInstall,
} from "./selection.ts";
import { install, uninstall } from "./steps.ts";
import { atUserPath, selectUserSurfaces } from "./user_access.ts";

/** It has no project, so that a file has one name wherever the command runs. */
export function planForUser(host: Host): InstallPlan {
  const roots = { ...host.roots, project: "/", mainProject: "/", git: undefined };
  return new InstallPlan({ ...host, roots }, NO_SOURCES, { ledger: readUserLedger(host) });
}

function findRecorded(plan: InstallPlan, slot: ClientSurface): ClientSurface | undefined {
  const record = plan.findRecord(plan.target(atUserPath(slot, "/"), "user"));
  return record && atUserPath(slot, expandHome(plan.host.roots, record.path));
}

/** The surfaces in the user's ledger, as their files now have them. */
export function inspectUserSurfaces(plan: InstallPlan, selection?: Selection): SurfaceState[] {
  return selectClientSurfaces(selection).flatMap((slot) => findRecorded(plan, slot) ?? [])
    .flatMap((slot) => inspectTarget(plan, plan.target(slot, "user")) ?? []);
}

/** Each client's file stands alone and is replaced whole, so a killed command is finished by running it again. */
function write({ host: { system, roots }, files, ledger }: InstallPlan): void {
  for (const { path, before, after } of files.list()) {
    if (!sameBytes(system.readBytes(path), before)) {
      throw new Refusal("changed-meanwhile", `${path} changed meanwhile`, "Run the command again.", path);
    }
    if (after) system.write(path, after);
    else system.remove(path);
  }
  const bytes = ledgerBytes(ledger);
  if (bytes) system.write(userLedgerPath(roots), bytes, PRIVATE);
  else system.remove(userLedgerPath(roots));
}

function applyUserPlan<T>(
  host: Host,
  { dryRun = false }: Request,
  fill: (plan: InstallPlan) => T,
): Promise<T & Outcome> {
  const run = () => {
    const plan = planForUser(host);
    const result = fill(plan);
    if (!dryRun) write(plan);
    return { dryRun, ...result, changes: listChanges(plan), kept: [], notes: [...plan.notes] };
  };
  return dryRun ? Promise.resolve(run()) : host.system.withLock(`${userLedgerDir(host.roots)}/lock`, run);
}

function refuseProjectOnly(request: Request): void {
  if (!isNamed(request.runtimes) || !isNamed(request.surfaces)) return;
  const slots = selectClientSurfaces(request);
  const hasUserPath = ({ client, surface }: ClientSurface) =>
    slots.some((it) => it.client === client && it.surface === surface && it.place.userPath);
  const projectOnly = slots.filter((slot) => !slot.place.variant && !hasUserPath(slot));
  const faults = projectOnly.map(({ client, surface }) =>
    new Refusal(
      "surface-unsupported",
      `The ${surface} surface of ${client.name} has no user scope`,
      "Install it in each project, without --scope user.",
    )
  );
  if (faults.length > 0) throw new Refusals(faults);
}

/** Each selected surface, in the file where it was installed if it was. */
function selectTargets({ roots, env }: Host, plan: InstallPlan, selection: Selection): Target[] {
  const slots = selectUserSurfaces(roots, env, selection);
  return slots.map((slot) => plan.target(findRecorded(plan, slot) ?? slot, "user"));
}

export function installForUser(host: Host, request: Request): Promise<Report> {
  refuseProjectOnly(request);
  const selection = { ...request, surfaces: surfacesToInstall(request.surfaces) };
  return applyUserPlan(
    host,
    request,
    (plan) =>
      changeEach(plan, selectTargets(host, plan, selection), (target) => {
        install(plan, target);
        if (target.place.note) plan.notes.add(target.place.note);
        return [target];
      }),
  );
}

export function uninstallForUser(host: Host, request: Request): Promise<Report> {
  return applyUserPlan(
    host,
    request,
    (plan) =>
      changeEach(plan, selectTargets(host, plan, request), (target) => {
        if (!inspectTarget(plan, target)) return [];
        uninstall(plan, target);
        return [target];
      }),
  );
}

/** Writes nothing, and needs no write access, while nothing is installed. */
export function refreshForUser(host: Host, dryRun: boolean): Promise<Report & { problems: Refusal[] }> {
  const isUnused = !readUserLedger(host)?.installs.length;
  return applyUserPlan(
    host,
    { dryRun: dryRun || isUnused },
    (plan) => refreshEach(plan, inspectUserSurfaces(plan)),
  );
}
