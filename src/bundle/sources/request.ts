// What a command asks of the fetch step, and what it gets back. Plain values, since they cross between workers.
import { Refusal, toRefusal } from "../../refusal.ts";
import { shellQuote } from "../../text/strings.ts";
import { describeSource, localPath, type Pin, type Source } from "./source.ts";

export interface FetchRequest {
  /** What the command's body asks for the result by. */
  name: string;
  source: Source;
  /** The URL with a credential that the user typed. It serves this one fetch. */
  privateUrl?: string;
  /** What the forge's page shows that the user named, by its path in the repository. */
  folder?: string;
  /** Fetch exactly this state. Without it, the newest. */
  pin?: Pin;
  /** Fetch the newest state, and say if it does not follow from `pin`. */
  upgrade?: boolean;
  /** Use no network. */
  offline?: boolean;
}

export type Problem = ReturnType<Refusal["toJSON"]>;

export interface FetchResult extends Pick<FetchRequest, "source" | "folder"> {
  /** The state that was found. Its snapshot is in the cache, unless there is a `problem`. */
  pin?: Pin;
  /** The highest tag that names a later version than the source's ref. */
  newerTag?: string;
  warnings?: string[];
  problem?: Problem;
}

export type FetchResults = ReadonlyMap<string, FetchResult>;

export function problemRefusal({ reason, message, hint, path }: Problem): Refusal {
  return new Refusal(reason, message, hint, path);
}

export function failedFetch({ source }: FetchRequest, error: unknown): FetchResult {
  return { source, problem: toRefusal(error).toJSON() };
}

/** A source on this machine is read even offline. */
export function isCacheOnly({ offline, source }: FetchRequest): boolean {
  return offline === true && !localPath(source.location);
}

/** The command that pins a source again. It gives the name, since several sources may share an address. */
export function repinCommand({ name, source }: Pick<FetchRequest, "name" | "source">): string {
  return `keryx add ${shellQuote(describeSource(source))} --name ${shellQuote(name)}`;
}
