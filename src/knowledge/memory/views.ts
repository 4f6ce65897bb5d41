// The JSON that the command line and MCP both give.
import type { ClientId } from "../../clients/registry.ts";
import type { Store } from "../../store/host.ts";
import { displayPath, type Roots, type Scope } from "../../store/roots.ts";
import type { Hit, Searchable } from "../search.ts";
import { recallMemory } from "./recall.ts";
import type { MemoryEntry, MemoryProblem } from "./scan.ts";

/** `incomplete` says that some files could not be read, so the result is only a part. */
export interface Completeness {
  status: "complete" | "incomplete";
  problems: MemoryProblem[];
}

export function entryView(roots: Roots, entry: MemoryEntry) {
  const { id, scope, title, type, status, summary, details, tags } = entry;
  return {
    ...{ id, scope, path: displayPath(roots, entry.path), title, type, status, summary, details, tags },
    module: entry.module ?? null,
    source_harness: entry.sourceHarness,
    target_harnesses: entry.targetHarnesses,
  };
}

export type EntryView = ReturnType<typeof entryView>;

export function completeness(roots: Roots, problems: readonly MemoryProblem[]): Completeness {
  return {
    status: problems.length ? "incomplete" : "complete",
    problems: problems.map(({ path, reason }) => ({ path: displayPath(roots, path), reason })),
  };
}

export function searchView(
  roots: Roots,
  query: string,
  hits: readonly Hit<{ entry: MemoryEntry }>[],
  problems: readonly MemoryProblem[],
) {
  const results = hits.map(({ item, score }) => ({
    ...entryView(roots, item.entry),
    score: Number(score.toFixed(3)),
  }));
  return { ...completeness(roots, problems), query, results };
}

export type SearchView = ReturnType<typeof searchView>;

/** What `from` wrote that `target` may read. */
export function handoff(host: Store, scope: Scope, from: ClientId, target: ClientId) {
  const { entries, problems } = recallMemory(host, scope, target);
  const written = entries.filter((it) => it.sourceHarness === from).map((it) => entryView(host.roots, it));
  return { ...completeness(host.roots, problems), from, target, scope, entries: written };
}

/** An entry as the search index takes it. */
export function toSearchable(entry: MemoryEntry): Searchable & { entry: MemoryEntry } {
  return { id: entry.path, title: entry.title, text: entry.text, entry };
}
