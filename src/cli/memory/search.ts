import { currentMemory } from "../../knowledge/memory/recall.ts";
import { scanMemory } from "../../knowledge/memory/scan.ts";
import { searchView, toSearchable } from "../../knowledge/memory/views.ts";
import { rank } from "../../knowledge/search.ts";
import { type Scope, selectScopes } from "../../store/roots.ts";
import type { Context } from "../command.ts";
import { printEntries, printProblems } from "./print.ts";

export function search(
  input: { query: string[]; limit: number; all: boolean; scope?: Scope; json: boolean },
  context: Context,
): void {
  const { roots, out } = context;
  const query = input.query.join(" ");
  const scans = selectScopes(roots, input.scope).map((scope) =>
    (input.all ? scanMemory : currentMemory)(context, scope)
  );
  const hits = rank(scans.flatMap((scan) => scan.entries).map(toSearchable), query, input.limit);
  const result = searchView(roots, query, hits, scans.flatMap((scan) => scan.problems));
  if (input.json) return out.json(result);
  printEntries(out, result.results);
  if (hits.length === 0) {
    out.note(`Nothing matches.${input.all ? "" : " --all also searches drafts and withdrawn entries."}`);
  }
  printProblems(out, result);
}
