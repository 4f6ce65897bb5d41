// How the team's committed copies differ from what keryx would write. Only reads; needs `readAccess`.
import { join } from "pathe";
import { SURFACES } from "../clients/client.ts";
import { findAddedFiles } from "../knowledge/skill_files.ts";
import { sha256 } from "../store/digest.ts";
import type { Host } from "../store/host.ts";
import { sharedCopiesPath } from "../store/layout.ts";
import { displayPath, ownsMeta } from "../store/roots.ts";
import { inspectSurfaces } from "./inspect.ts";
import { readSharedCopies, readUnmergedSides } from "./ledger.ts";
import { InstallPlan, NO_SOURCES } from "./plan.ts";
import { isFolder } from "./selection.ts";
import { refresh } from "./steps.ts";
import { isUnedited } from "./surfaces/copies.ts";

/** `stale`: it is not what the store's file would give now. */
export type CopyDrift = "edited" | "missing" | "added" | "not-executable" | "stale";

/** By path in the project. This machine's ledger is left out, so the answer is the same in every clone. */
export function findSharedCopyDrift(host: Host): Map<string, CopyDrift> {
  const { system, roots } = host;
  const drift = new Map<string, CopyDrift>();
  const shared = ownsMeta(roots) ? readSharedCopies(host) : undefined;
  if (!shared) return drift;
  if (readUnmergedSides(host)) drift.set(displayPath(roots, sharedCopiesPath(roots)), "stale");
  const plan = new InstallPlan(host, NO_SOURCES, { shared });
  const surfaces = SURFACES.filter((surface) => isFolder({ surface }));
  for (const { target } of inspectSurfaces(plan, { surfaces })) refresh(plan, target);

  for (const { path, before, after, mode } of plan.files.list()) {
    const name = plan.name(path);
    if (!before) drift.set(name, name in shared.copies ? "missing" : "stale");
    else if (!after || !isUnedited(before, sha256(after))) drift.set(name, "stale");
    else if (mode === 0o755 && Deno.build.os !== "windows") drift.set(name, "not-executable");
  }
  for (const { path, reason } of plan.kept.values()) {
    if (reason === "user-modified") drift.set(path, "edited");
  }

  // The list is the clone's, so only what lies in a client's folder is looked at.
  const units = [...new Set(Object.values(shared.copies).map(({ unit }) => join(roots.project, unit)))]
    .filter((unit) => system.allows(unit, "read"));
  for (const unit of units) {
    const kind = system.kind(unit);
    if (!kind || kind === "symlink") drift.set(displayPath(roots, unit), kind ? "edited" : "missing");
  }
  const isListed = (path: string) => displayPath(roots, path) in shared.copies;
  for (const path of findAddedFiles(host, units, isListed)) drift.set(displayPath(roots, path), "added");
  return drift;
}
