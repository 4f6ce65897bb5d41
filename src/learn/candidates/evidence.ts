import type { Evidence } from "../../knowledge/lesson.ts";
import { scanText } from "../../security/scan.ts";
import { isStorableTime } from "../../store/days.ts";
import { memoize } from "../../text/memoize.ts";
import { compareText, oneLine } from "../../text/strings.ts";
import { MAX_WEIGHT } from "../confidence.ts";
import type { DraftEvidence } from "./draft.ts";

export const MAX_NOTE = 200;

/** Two items that share one of these are the same evidence. */
function identities({ kind = "reinforcement", sourceRef, sessionId }: DraftEvidence): string[] {
  return [`${kind} at ${sourceRef}`, ...(sessionId === undefined ? [] : [`${kind} in ${sessionId}`])];
}

/** A note that the scanner objects to is left out; the item still counts. */
function cleanNote(note: string): string | undefined {
  return scanText(note).length === 0 ? oneLine(note, MAX_NOTE) : undefined;
}

function toStored(item: DraftEvidence, clean: typeof cleanNote): Evidence {
  const { kind = "reinforcement", sourceType, sourceRef, weight = 1, sessionId, note, calls } = item;
  return {
    kind,
    sourceType,
    sourceRef,
    observedAt: new Date(item.observedAt).toISOString(),
    weight: Math.min(weight, MAX_WEIGHT),
    sessionId,
    calls,
    note: note ? clean(note) : undefined,
  };
}

/** The offered items that are news to a record, oldest first: one for each source, and one for each session. */
export function freshEvidence(known: readonly Evidence[], offered: readonly DraftEvidence[]): Evidence[] {
  const seen = new Set(known.flatMap(identities));
  const dated = offered.map((item) => ({ item, time: Date.parse(item.observedAt) }))
    .filter(({ time }) => isStorableTime(time))
    .sort((a, b) => a.time - b.time || compareText(a.item.sourceRef, b.item.sourceRef));
  const clean = memoize(cleanNote);
  const fresh = dated.flatMap(({ item }) => {
    const own = identities(item);
    if (own.some((identity) => seen.has(identity))) return [];
    for (const identity of own) seen.add(identity);
    return [toStored(item, clean)];
  });
  return revisedEvidence(fresh, offered);
}

/**
 * A record's items, brought up to date: with the calls that have failed since, and without a contradiction whose
 * very event now counts for the lesson.
 */
export function revisedEvidence(known: readonly Evidence[], offered: readonly DraftEvidence[]): Evidence[] {
  const inFavour = offered.filter(({ kind }) => kind !== "contradiction");
  const refs = new Set(inFavour.map(({ sourceRef }) => sourceRef));
  const calls = new Map<string | undefined, number>();
  for (const item of inFavour) {
    calls.set(item.sessionId, Math.max(item.calls ?? 0, calls.get(item.sessionId) ?? 0));
  }
  return known.flatMap((item) => {
    if (item.kind === "contradiction") return refs.has(item.sourceRef) ? [] : item;
    const now = calls.get(item.sessionId) ?? 0;
    return now > (item.calls ?? 0) ? { ...item, calls: now } : item;
  });
}
