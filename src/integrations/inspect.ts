// What is installed. The files decide, since a teammate's shared surface is in no ledger of this machine.
import { INSTALL_SCOPES, type InstallScope, type Surface } from "../clients/client.ts";
import type { Host } from "../store/host.ts";
import { type Refusal, toRefusal } from "../refusal.ts";
import { attempt } from "../store/peek.ts";
import { displayPath } from "../store/roots.ts";
import { HANDLERS } from "./handlers.ts";
import { type ClientSurface, placeConfidence, selectClientSurfaces, type Selection } from "./selection.ts";
import type { InstallPlan, Target } from "./plan.ts";

export interface SurfaceState {
  target: Target;
  /** `missing`: in the ledger, but no longer in the file. */
  state: "installed" | "missing" | "unreadable";
  problem?: Refusal;
}

/** One target for each file that a surface can be in. */
export function surfaceTargets(plan: InstallPlan, slot: ClientSurface): Target[] {
  const scopes = slot.place.localPath ? INSTALL_SCOPES : [slot.place.only ?? "local"];
  return scopes.map((scope) => plan.target(slot, scope));
}

/** Nothing for a file that keryx has no part in, even if it is broken. */
export function inspectTarget(plan: InstallPlan, where: Target): SurfaceState | undefined {
  const { place } = where;
  const record = plan.findRecord(where);
  const at = (scope?: InstallScope) => place.localPath || place.only || !scope ? where : { ...where, scope };
  try {
    const scope = HANDLERS[place.kind].find(plan, where);
    if (scope) return { target: at(scope), state: "installed" };
    return record && { target: at(record.scope), state: "missing" };
  } catch (error) {
    if (!record && !attempt(() => plan.files.text(where.path))?.includes("keryx")) return undefined;
    return { target: at(record?.scope), state: "unreadable", problem: toRefusal(error) };
  }
}

/** The surface in each file that has it. */
export function inspectSurface(plan: InstallPlan, slot: ClientSurface): SurfaceState[] {
  return surfaceTargets(plan, slot).flatMap((target) => inspectTarget(plan, target) ?? []);
}

export function inspectSurfaces(plan: InstallPlan, selection?: Selection): SurfaceState[] {
  return selectClientSurfaces(selection).flatMap((slot) => inspectSurface(plan, slot));
}

/** A surface as `--json` shows it. */
export interface SurfaceEntry {
  runtime: string;
  surface: Surface;
  variant?: string;
  scope: InstallScope;
  path: string;
  confidence: "verified" | "experimental";
  unconfirmed?: string;
}

export function toSurfaceEntry(
  { roots }: Host,
  { client, surface, scope, path, place }: Target,
): SurfaceEntry {
  return {
    runtime: client.id,
    surface,
    variant: place.variant,
    scope,
    path: displayPath(roots, path),
    confidence: placeConfidence(place),
    unconfirmed: place.unconfirmed,
  };
}
