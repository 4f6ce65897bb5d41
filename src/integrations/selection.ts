import { type Client, type Place, type Surface, SURFACES } from "../clients/client.ts";
import { CLIENTS, findClient } from "../clients/registry.ts";
import { UsageError } from "../refusal.ts";

/** What `install` takes when no surface is named. The others are opt-in. */
export const DEFAULT_SURFACES: readonly Surface[] = ["skills", "mcp"];

/** One surface of one client. */
export interface ClientSurface<P extends Place = Place> {
  client: Client;
  surface: Surface;
  place: P;
}

/** Ids as a person types them. An empty or missing list means all. */
export interface Selection {
  runtimes?: readonly string[];
  surfaces?: readonly string[];
}

export interface SelectionFlags {
  runtime: string[];
  surface: string[];
}

/** `fallback` stands in for a missing `--surface`. */
export function toSelection(
  { runtime, surface }: SelectionFlags,
  fallback: readonly string[] = [],
): Selection {
  return { runtimes: runtime, surfaces: surface.length > 0 ? surface : fallback };
}

function findSurface(name: string): Surface | undefined {
  const wanted = name.trim().toLowerCase();
  return wanted === "learning-observer" ? "observe" : SURFACES.find((surface) => surface === wanted);
}

/** Whether the list names its members, rather than being empty or saying `all`. */
export function isNamed(names: readonly string[] = []): boolean {
  return names.length > 0 && !names.includes("all");
}

function pick<T>(
  all: readonly T[],
  names: readonly string[] = [],
  find: (name: string) => T | undefined,
  unknown: (name: string) => Error,
): T[] {
  const named: T[] = names.filter((name) => name !== "all").map((name) => {
    const found = find(name);
    if (found === undefined) throw unknown(name);
    return found;
  });
  return all.filter((item) => !isNamed(names) || named.includes(item));
}

export function selectedClients(names?: readonly string[]): Client[] {
  const hint = `Choose from ${CLIENTS.map(({ id }) => id).join(", ")} or all.`;
  const unknown = (name: string) => new UsageError(`keryx has no integration for "${name}"`, hint);
  return pick(CLIENTS, names, findClient, unknown);
}

export function selectedSurfaces(names?: readonly string[]): Surface[] {
  const hint = `Choose from ${SURFACES.join(", ")} or all.`;
  return pick(SURFACES, names, findSurface, (name) => new UsageError(`There is no surface "${name}"`, hint));
}

/** The selected surfaces that the selected clients have, in the table's order. */
export function selectClientSurfaces({ runtimes, surfaces }: Selection = {}): ClientSurface[] {
  const wanted = selectedSurfaces(surfaces);
  return selectedClients(runtimes).flatMap((client) =>
    wanted.flatMap((surface) =>
      [client.places[surface], client.secondPlaces?.[surface]].flatMap((place) =>
        place ? { client, surface, place } : []
      )
    )
  );
}

/**
 * What `install` takes for the names given. `all` leaves out `guard`, which can deny an agent's calls, and `rules`,
 * which puts whole files in its requests.
 */
export function surfacesToInstall(names: readonly string[] = ["all"]): readonly string[] {
  const all = SURFACES.filter((surface) => surface !== "guard" && surface !== "rules");
  return names.flatMap((name) => name === "all" ? all : name);
}

/** Whether the surface is a folder with copies in it, and not a part of one file. */
export function isFolder({ surface }: { surface: string }): boolean {
  return surface === "rules" || surface === "skills" || surface === "agents";
}

export function placeConfidence(place: Place): "verified" | "experimental" {
  return place.unconfirmed ? "experimental" : "verified";
}
