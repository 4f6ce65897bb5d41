import type { ClientId } from "../../clients/registry.ts";
import { waitingEntries } from "../../knowledge/memory/review.ts";
import { scanMemory } from "../../knowledge/memory/scan.ts";
import { completeness, entryView, handoff as handoffView } from "../../knowledge/memory/views.ts";
import { type Scope, selectScopes } from "../../store/roots.ts";
import type { Context } from "../command.ts";
import { findEntry } from "./find.ts";
import { printEntries, printHeading, printProblems } from "./print.ts";

export function list(
  input: { type?: string; status?: string; scope?: Scope; json: boolean },
  context: Context,
): void {
  const { roots, out } = context;
  const scans = selectScopes(roots, input.scope).map((scope) => scanMemory(context, scope));
  const entries = scans.flatMap((scan) => scan.entries)
    .filter(({ type, status }) => type === (input.type ?? type) && status === (input.status ?? status))
    .map((entry) => entryView(roots, entry));
  const state = completeness(roots, scans.flatMap((scan) => scan.problems));
  if (input.json) return out.json({ ...state, entries });
  for (const entry of entries) printHeading(out, entry);
  if (entries.length === 0) {
    out.note(
      input.type ?? input.status ? "No entry matches." : "No entries. Write one with `keryx memory new`.",
    );
  }
  printProblems(out, state);
}

export function show(input: { id: string; scope?: Scope; json: boolean }, context: Context): void {
  const entries = selectScopes(context.roots, input.scope).flatMap((scope) => [
    ...scanMemory(context, scope).entries.map((entry) => ({ entry })),
    ...waitingEntries(context, scope),
  ]);
  const hint = "See `keryx memory list`, which also names unreadable files.";
  const { entry } = findEntry(entries, input.id, hint);
  if (input.json) context.out.json({ ...entryView(context.roots, entry), text: entry.source });
  else context.out.line(entry.source.trimEnd());
}

export function handoff(
  input: { from: ClientId; target: ClientId; scope: Scope; json: boolean },
  context: Context,
): number {
  const { out } = context;
  const result = handoffView(context, input.scope, input.from, input.target);
  if (input.json) out.json(result);
  else {
    printEntries(out, result.entries);
    if (result.entries.length === 0) out.note(`Nothing from ${input.from} for ${input.target}.`);
    printProblems(out, result);
  }
  return result.status === "complete" ? 0 : 1;
}
