// Where the user scope's surfaces are: in a client's own settings, for all projects. The launcher loads this.
import { join } from "pathe";
import type { Place } from "../clients/client.ts";
import { expandHome } from "../clients/files.ts";
import type { Env } from "../store/host.ts";
import { parseFields } from "../store/jsonl.ts";
import { userLedgerDir, userLedgerPath } from "../store/layout.ts";
import { peekText } from "../store/peek.ts";
import type { Roots } from "../store/roots.ts";
import { asList, asObject } from "../text/strings.ts";
import { type ClientSurface, selectClientSurfaces, type Selection } from "./selection.ts";

/** What `install --scope user` takes when no surface is named. */
export const DEFAULT_USER_SURFACES = ["observe", "lessons"] as const;

/** The surface as it is at user scope, in the file at this absolute path. */
export function atUserPath(slot: ClientSurface, path: string): ClientSurface {
  const place: Place = { ...slot.place, path, localPath: undefined, only: "user" };
  if (place.kind === "hooks") place.fromMainCheckout = false;
  // The other notes are about trusting a project's folder.
  if (place.kind !== "hooks" || !place.trust) place.note = undefined;
  return { ...slot, place };
}

/** Those of the selected surfaces that have a user scope. A variable such as `CODEX_HOME` moves their files. */
export function selectUserSurfaces(roots: Roots, env: Env, selection: Selection): ClientSurface[] {
  return selectClientSurfaces(selection).flatMap((slot) => {
    const below = slot.place.userPath?.slice("~/".length);
    if (!below) return [];
    const home = slot.client.history?.home;
    const moved = home && env[home.variable];
    const inHome = home && below.startsWith(`${home.fallback}/`) ? below.slice(home.fallback.length) : below;
    return atUserPath(slot, moved ? join(moved, inHome) : join(roots.home, below));
  });
}

/** The files that the user's ledger names. No clone or bundle can write it. */
export function installedUserFiles(roots: Roots): string[] {
  const { installs } = parseFields(peekText(userLedgerPath(roots)));
  const paths = asList(installs).map(asObject).flatMap(({ path }) => typeof path === "string" ? path : []);
  return [...new Set(paths.map((path) => expandHome(roots, path)))];
}

/** For changing these files and the ledger, or with `dryRun` for looking at them. */
export function userAccess(
  roots: Roots,
  files: readonly string[],
  dryRun = false,
): { read?: string[]; write?: string[]; writeFiles?: string[] } {
  return dryRun
    ? { read: [userLedgerPath(roots), ...files] }
    : { write: [userLedgerDir(roots)], writeFiles: [...files] };
}
