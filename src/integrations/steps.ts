// What one surface adds to a plan.
import { Refusal } from "../refusal.ts";
import { handlerOf } from "./handlers.ts";
import { slotsOf } from "./selection.ts";
import type { Install } from "./ledger.ts";
import { configuredScope, holdsPrivate } from "./scope.ts";
import { sightingOf } from "./sightings.ts";
import type { Target, Work } from "./work.ts";

/** A cloned repository can hold links, and one into `.git` would let its skills become git's hooks. */
function refuseGitFolder(work: Work, { path }: Target): void {
  if (!/(^|\/)\.git(\/|$)/i.test(work.name(path))) return;
  const message = `${path} goes through a symbolic link into git's own folder`;
  throw new Refusal("symlink-refused", message, "Remove the link, then try again.", path);
}

function newRecord(work: Work, { client, surface, scope, path }: Target): Install {
  return { runtime: client.id, surface, scope, path: work.name(path) };
}

/** Brings the surface's file up to date, and its entry in the ledger if it has one. */
function render(work: Work, target: Target): void {
  refuseGitFolder(work, target);
  const record = work.recordOf(target) ?? newRecord(work, target);
  handlerOf(target.place).apply(work, target, record);
  Object.assign(record, newRecord(work, target));
}

/** The per-developer block beside a shared one, if it is installed. */
function localBlock(work: Work, target: Target): Target | undefined {
  if (target.scope !== "shared" || target.place.kind !== "block" || !target.place.localPath) return undefined;
  const seen = sightingOf(work, work.target(target, "local"));
  return seen?.state === "installed" ? seen.target : undefined;
}

export function uninstall(work: Work, target: Target): void {
  refuseGitFolder(work, target);
  handlerOf(target.place).remove(work, target);
  const record = work.recordOf(target);
  work.ledger.installs = work.ledger.installs.filter((other) => other !== record);
  work.released.push(work.name(target.path));
  // It may have relied on the shared block to bring in the team's text.
  const local = localBlock(work, target);
  if (local) render(work, local);
}

export function install(work: Work, target: Target): void {
  if (!work.recordOf(target)) work.ledger.installs.push(newRecord(work, target));
  render(work, target);
  if (target.scope === "local") return;
  // The file will be committed, so everything of keryx's in it takes the shared form.
  for (const { runtime, surface, scope } of work.neighboursOf(target)) {
    if (scope === "shared") continue;
    for (const slot of slotsOf({ runtimes: [runtime], surfaces: [surface] })) {
      if (slot.place.path === target.place.path) render(work, work.target(slot, "shared"));
    }
  }
  // A local block would repeat the shared one, or hide it.
  const local = localBlock(work, target);
  if (local) uninstall(work, local);
}

/** A teammate's shared surface is brought up to date too, but does not become this machine's. */
export function refresh(work: Work, target: Target): void {
  const { surface, scope, place } = target;
  // Their lessons come from their machine; this one's would replace them.
  if (surface === "lessons" && place.kind === "block" && !work.recordOf(target)) return;
  if (scope === "shared") return render(work, target);
  const isCommitted = !place.localPath && !place.only && holdsPrivate(target) && work.isTracked(target.path);
  const moves = isCommitted || configuredScope(work, target) === "shared";
  install(work, moves ? work.target(target, "shared") : target);
}
