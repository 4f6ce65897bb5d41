// What is installed. The files decide, since a teammate's shared surface is in no ledger of this machine.
import { INSTALL_SCOPES, type InstallScope, type Surface } from "../clients/client.ts";
import type { Host } from "../store/host.ts";
import { type Refusal, refusalsOf } from "../refusal.ts";
import { displayPath } from "../store/roots.ts";
import { handlerOf } from "./handlers.ts";
import { confidenceOf, type Selection, type Slot, slotsOf } from "./selection.ts";
import type { Target, Work } from "./work.ts";

export interface Sighting {
  target: Target;
  /** `missing`: in the ledger, but no longer in the file. */
  state: "installed" | "missing" | "unreadable";
  problem?: Refusal;
}

/** One target for each file that a surface can be in. */
export function targetsOf(work: Work, slot: Slot): Target[] {
  const scopes = slot.place.localPath ? INSTALL_SCOPES : [slot.place.only ?? "local"];
  return scopes.map((scope) => work.target(slot, scope));
}

function mentionsKeryx(work: Work, { path }: Target): boolean {
  try {
    return work.files.text(path).includes("keryx");
  } catch {
    return false;
  }
}

/** Nothing for a file that keryx has no part in, even if it is broken. */
export function sightingOf(work: Work, where: Target): Sighting | undefined {
  const { place } = where;
  const record = work.recordOf(where);
  const at = (scope?: InstallScope) => place.localPath || place.only || !scope ? where : { ...where, scope };
  try {
    const scope = handlerOf(place).find(work, where);
    if (scope) return { target: at(scope), state: "installed" };
    return record && { target: at(record.scope), state: "missing" };
  } catch (error) {
    if (!record && !mentionsKeryx(work, where)) return undefined;
    return { target: at(record?.scope), state: "unreadable", problem: refusalsOf(error)[0] };
  }
}

export function sightings(work: Work, selection?: Selection): Sighting[] {
  return slotsOf(selection).flatMap((slot) => targetsOf(work, slot)).flatMap((target) =>
    sightingOf(work, target) ?? []
  );
}

/** A surface as `--json` shows it. */
export interface SurfaceEntry {
  runtime: string;
  surface: Surface;
  scope: InstallScope;
  path: string;
  confidence: "verified" | "experimental";
  unconfirmed?: string;
}

export function entryOf({ roots }: Host, { client, surface, scope, path, place }: Target): SurfaceEntry {
  const { unconfirmed } = place;
  return {
    runtime: client.id,
    surface,
    scope,
    path: displayPath(roots, path),
    confidence: confidenceOf(place),
    unconfirmed,
  };
}
