// What one surface adds to a plan.
import { Refusal } from "../refusal.ts";
import { HANDLERS } from "./handlers.ts";
import { selectClientSurfaces } from "./selection.ts";
import type { Install } from "./ledger.ts";
import { configuredScope, holdsPrivate } from "./scope.ts";
import { inspectTarget } from "./inspect.ts";
import type { InstallPlan, Target } from "./plan.ts";

/** A cloned repository can hold links, and one into `.git` would let its skills become git's hooks. */
function refuseGitFolder(plan: InstallPlan, { path }: Target): void {
  if (!/(^|\/)\.git(\/|$)/i.test(plan.name(path))) return;
  const message = `${path} goes through a symbolic link into git's own folder`;
  throw new Refusal("symlink-refused", message, "Remove the link, then try again.", path);
}

function newRecord(plan: InstallPlan, { client, surface, place, scope, path }: Target): Install {
  return { runtime: client.id, surface, variant: place.variant, scope, path: plan.name(path) };
}

/** Brings the surface's file up to date, and its entry in the ledger if it has one. */
function render(plan: InstallPlan, target: Target): void {
  refuseGitFolder(plan, target);
  const record = plan.findRecord(target) ?? newRecord(plan, target);
  HANDLERS[target.place.kind].apply(plan, target, record);
  Object.assign(record, newRecord(plan, target));
}

/** The per-developer block beside a shared one, if it is installed. */
function localBlock(plan: InstallPlan, target: Target): Target | undefined {
  if (target.scope !== "shared" || target.place.kind !== "block" || !target.place.localPath) return undefined;
  const seen = inspectTarget(plan, plan.target(target, "local"));
  return seen?.state === "installed" ? seen.target : undefined;
}

export function uninstall(plan: InstallPlan, target: Target): void {
  refuseGitFolder(plan, target);
  HANDLERS[target.place.kind].remove(plan, target);
  plan.removeRecord(target);
  plan.released.push(plan.name(target.path));
  // It may have relied on the shared block to bring in the team's text.
  const local = localBlock(plan, target);
  if (local) render(plan, local);
}

export function install(plan: InstallPlan, target: Target): void {
  if (!plan.findRecord(target)) plan.ledger.installs.push(newRecord(plan, target));
  render(plan, target);
  if (target.scope !== "shared") return;
  // The file will be committed, so everything of keryx's in it takes the shared form.
  for (const { runtime, surface, scope } of plan.findNeighbours(target)) {
    if (scope === "shared") continue;
    for (const slot of selectClientSurfaces({ runtimes: [runtime], surfaces: [surface] })) {
      if (slot.place.path === target.place.path) render(plan, plan.target(slot, "shared"));
    }
  }
  // A local block would repeat the shared one, or hide it.
  const local = localBlock(plan, target);
  if (local) uninstall(plan, local);
}

/** A teammate's shared surface is brought up to date too, but does not become this machine's. */
export function refresh(plan: InstallPlan, target: Target): void {
  const { surface, scope, place } = target;
  // Their lessons come from their machine; this one's would replace them.
  if (surface === "lessons" && place.kind === "block" && !plan.findRecord(target)) return;
  if (scope === "shared") return render(plan, target);
  const isCommitted = !place.localPath && !place.only && holdsPrivate(target) && plan.isTracked(target.path);
  const moves = isCommitted || configuredScope(plan, target) === "shared";
  install(plan, moves ? plan.target(target, "shared") : target);
}
