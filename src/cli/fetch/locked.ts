// What the launcher needs of the lock to work out the fetch steps. The command's body judges the lock as a whole.
import { MAX_LOCK_BYTES } from "../../bundle/sources/limits.ts";
import type { FetchRequest } from "../../bundle/sources/request.ts";
import { parseLooseJson } from "../../store/config.ts";
import { lockPath } from "../../store/layout.ts";
import { peekText } from "../../store/peek.ts";
import type { Roots } from "../../store/roots.ts";
import { splitSides } from "../../text/conflicts.ts";
import { asObject, isObject } from "../../text/strings.ts";

const text = (value: unknown) => typeof value === "string" ? value : undefined;

interface Options extends Pick<FetchRequest, "upgrade" | "offline"> {
  names?: readonly string[];
  /** Reads both sides of a lock with merge markers. */
  merge?: boolean;
}

/** A request for each source in the lock, or for the named ones. None if the lock cannot be read. */
export function lockedRequests(
  roots: Roots,
  { names = [], merge, ...options }: Options = {},
): FetchRequest[] {
  const found = peekText(lockPath(roots), MAX_LOCK_BYTES) ?? "";
  const sides = (merge ? splitSides(found) : [found]).map((side) => parseLooseJson(side).value);
  const sources = sides.flatMap((lock) => Object.entries(asObject(asObject(lock).sources)));
  return [...new Map(sources)].flatMap(([name, entry]) => {
    if (!isObject(entry) || (names.length > 0 && !names.includes(name))) return [];
    const source = { location: text(entry.source) ?? "", ref: text(entry.ref) };
    return { name, source, pin: { commit: text(entry.commit), digest: text(entry.digest) }, ...options };
  });
}
