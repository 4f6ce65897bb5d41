// The lessons that may reach an agent. No zod: the SessionStart hook loads this.
import { type Guard, guardFields } from "../../knowledge/condition.ts";
import { type LessonText, textDigest } from "../../knowledge/lesson_text.ts";
import type { Store } from "../../store/host.ts";
import { parseFields } from "../../store/jsonl.ts";
import { lessonsDir } from "../../store/layout.ts";
import { type Scope, SCOPES } from "../../store/roots.ts";
import { MAX_WHOLE_FILE_BYTES } from "../../text/limits.ts";
import { compareText, decode } from "../../text/strings.ts";
import { type Acceptance, standingAcceptances } from "../records/decisions.ts";

export interface AcceptedLesson extends LessonText {
  id: string;
  scope: Scope;
  domain: string;
  confidence: number;
  acceptedAt: string;
  /** The record's file. */
  path: string;
}

/** The file of a lesson that the log says was accepted, read but not yet verified. */
export interface UnverifiedLesson {
  id: string;
  scope: Scope;
  path: string;
  acceptance: Acceptance;
  text: string;
}

/** Reads no candidate. An unreadable file is skipped; `learn audit` names it. */
export function readUnverifiedLessons(
  store: Store,
  scope: Scope,
  isWanted: (id: string) => boolean = () => true,
): UnverifiedLesson[] {
  const standing = standingAcceptances(store, scope);
  for (const id of standing.keys()) if (!isWanted(id)) standing.delete(id);
  if (standing.size === 0) return [];
  const dir = lessonsDir(store.roots, scope);
  // Located once, and not listed: either would cost the hook more than the reading.
  const folder = store.system.check(dir);
  const unverified: UnverifiedLesson[] = [];
  for (const [id, acceptance] of standing) {
    const file = folder.child(`${id}.json`);
    try {
      const info = file.stat();
      if (!info?.isFile || info.size > MAX_WHOLE_FILE_BYTES) continue;
      unverified.push({ id, scope, path: `${dir}/${id}.json`, acceptance, text: decode(file.read()) });
    } catch {
      continue;
    }
  }
  return unverified;
}

/** The lesson, if its record is whole, says `accepted` and holds the text that was accepted. */
function verifyAcceptedLesson(
  { id, scope, path, acceptance, text }: UnverifiedLesson,
): AcceptedLesson | undefined {
  const record = parseFields(text);
  if (record.schemaVersion !== 1 || record.status !== "accepted") return undefined;
  const { trigger, action, domain, confidence } = record;
  if (typeof trigger !== "string" || typeof action !== "string") return undefined;
  if (typeof domain !== "string" || typeof confidence !== "number") return undefined;
  // A condition that has the digest is the one that was checked when it was accepted.
  const guard = guardFields(record as Guard);
  if (textDigest({ trigger, action, ...guard }) !== acceptance.digest) return undefined;
  return { id, scope, domain, trigger, action, ...guard, confidence, acceptedAt: acceptance.at, path };
}

/** Cheaper than parsing every record. Used only for sorting, so a misread value cannot deliver unaccepted text. */
function peekConfidence({ text }: UnverifiedLesson): number {
  return Number(/"confidence"\s*:\s*([\d.eE+-]+)/.exec(text)?.[1]) || 0;
}

/**
 * Pinned lessons, then hand-written ones, then the rest; each kind by confidence, which is at most 1. A guard gives
 * a lesson with a condition when it applies, so there it comes last.
 */
function deliveryRank(entry: UnverifiedLesson, guarded: boolean): number {
  if (guarded && !entry.acceptance.pinned && /"condition"\s*:/.test(entry.text)) {
    return deliveryRank(entry, false) - 4;
  }
  const isHandWritten = entry.text.includes('"remember"') && /"extractor"\s*:\s*"remember"/.test(entry.text);
  return (entry.acceptance.pinned ? 4 : isHandWritten ? 2 : 0) + Math.min(peekConfidence(entry), 1);
}

/** Verified lessons, best first, each id once. Lazy, so that a caller with a budget checks none beyond it. */
export function* verifyLessons(
  unverified: readonly UnverifiedLesson[],
  guarded = false,
): Generator<AcceptedLesson> {
  const ranked = unverified.map((entry) => ({ entry, rank: deliveryRank(entry, guarded) })).sort((a, b) =>
    b.rank - a.rank || compareText(b.entry.acceptance.at, a.entry.acceptance.at)
  );
  const inProject = new Map(
    unverified.filter(({ scope }) => scope === "project").map((entry) => [entry.id, entry]),
  );
  for (const { entry } of ranked) {
    // The project's wording of a lesson wins over the user's.
    const twin = entry.scope === "user" && inProject.get(entry.id);
    const lesson = twin && verifyAcceptedLesson(twin) ? undefined : verifyAcceptedLesson(entry);
    if (lesson) yield lesson;
  }
}

/** Every lesson that a person accepted and nobody has edited or retired since, best first. Only reads. */
export function acceptedLessons(
  store: Store,
  scopes: readonly Scope[] = SCOPES,
  guarded = false,
): AcceptedLesson[] {
  return [...verifyLessons(scopes.flatMap((scope) => readUnverifiedLessons(store, scope)), guarded)];
}
