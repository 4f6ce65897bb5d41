// What publishing changes in a block of lessons. A line is replaced or removed only by the person who published it.
import type { Lesson } from "../../knowledge/lesson.ts";
import { inertText, publishedText, splitItems, unwrapItem } from "../../knowledge/published_lessons.ts";
import { type LoggedDecision, readDecisions } from "../../store/decision_log.ts";
import { sha256 } from "../../store/digest.ts";
import type { Host, Store } from "../../store/host.ts";
import { lessonDecisionsPath } from "../../store/layout.ts";
import { logDecision } from "../records/decisions.ts";
import { shortId } from "../records/find.ts";
import { listShareable, type RefusedLesson, requireShareable } from "./share.ts";

const HEADING = [
  "## Lessons from earlier sessions",
  "",
  "A member of this team reviewed each one. Follow it when its situation comes up.",
  "",
];

export interface Entry {
  /** The lesson's short id. */
  id: string;
  text: string;
}

export interface Publication {
  /** What this person's accepted lessons read now, by whole id. */
  wanted: Map<string, Entry>;
  /** The digests of the lines that they published before. */
  own: Set<string>;
  /** The short ids of the lessons that they have withdrawn. */
  withdrawn: Set<string>;
  refused: RefusedLesson[];
}

interface BlockChange {
  /** Undefined if the block is to go. */
  body: string | undefined;
  added: Entry[];
  removed: Entry[];
  /** Someone else's wordings of lessons that this person has too. */
  kept: Entry[];
}

function parseEntry(line: string): Entry | undefined {
  const [, text, id] = /^[-*+] /.test(line) && /^- (.*) <!-- ([\w.-]+) -->$/.exec(unwrapItem(line)) || [];
  return text && id ? { id, text } : undefined;
}

const entryLine = ({ id, text }: Entry) => `- ${text} <!-- ${id} -->`;
const entryDigest = (entry: Entry) => sha256(entryLine(entry));

function readLog({ system, roots }: Store): LoggedDecision[] {
  return readDecisions(system, lessonDecisionsPath(roots, "project"));
}

/** Whether this person has published the lesson from here, in any wording. */
export function wasPublished(store: Store, { id, scope }: Lesson): boolean {
  return scope === "project" && readLog(store).some((it) => it.action === "publish" && it.id === id);
}

/** Of the chosen lessons, or else of every accepted project lesson. Only reads. */
export function preparePublication(host: Host, chosen?: readonly Lesson[]): Publication {
  const own = new Set<string>();
  const withdrawn = new Set<string>();
  for (const { action, id, digest } of readLog(host)) {
    if (chosen && !chosen.some((lesson) => lesson.id === id)) continue;
    if (action === "publish" && digest) own.add(digest);
    if (["retire", "reject", "restore"].includes(action)) withdrawn.add(shortId(id));
    if (action === "accept") withdrawn.delete(shortId(id));
  }
  const named = chosen?.filter(({ id, status }) => status === "accepted" || !withdrawn.has(shortId(id)));
  for (const lesson of named ?? []) requireShareable(host, lesson);
  const { lessons, refused } = named ? { lessons: named, refused: [] } : listShareable(host);
  const wanted = new Map(lessons.map((it) => [it.id, { id: shortId(it.id), text: publishedText(it) }]));
  return { wanted, own, withdrawn, refused };
}

/**
 * One file's new block. `others` are the blocks of the other files, whose lessons it gets too. Lines that are
 * no entries are a person's, and stay.
 */
export function changeBlock(
  { wanted, own, withdrawn }: Publication,
  body: string | undefined,
  others: readonly string[],
): BlockChange {
  const lines = body === undefined ? HEADING : splitItems(body);
  const listEntries = (lines: readonly string[]) => lines.flatMap((line) => parseEntry(line) ?? []);
  const mine = [...wanted.values()];
  const isWordedOtherwise = (entry: Entry) =>
    mine.some(({ id, text }) => id === entry.id && text !== entry.text);
  const isOutdated = (entry: Entry) =>
    own.has(entryDigest(entry)) && (withdrawn.has(entry.id) || isWordedOtherwise(entry));
  const removed = listEntries(lines).filter(isOutdated);
  const next = lines.filter((line) => !listEntries([line]).some(isOutdated));
  const present = listEntries(next);
  const copied = listEntries(others.flatMap(splitItems)).filter((entry) => !isOutdated(entry))
    .map(({ id, text }) => ({ id, text: inertText(text) }));
  const added: Entry[] = [];
  for (const entry of [...copied, ...mine]) {
    if (present.some(({ id, text }) => id === entry.id || text === entry.text)) continue;
    present.push(entry);
    added.push(entry);
    // In order of id, so that two branches seldom add a line at the same place.
    const at = next.findIndex((line) => (parseEntry(line)?.id ?? "") > entry.id);
    next.splice(at < 0 ? next.length : at, 0, entryLine(entry));
  }
  const kept = present.filter(isWordedOtherwise);
  const isEmpty = next.every((line) => HEADING.includes(line));
  return { body: isEmpty ? undefined : next.join("\n"), added, removed, kept };
}

/** Needs the project's lock. Log before writing, so that a line never stands in a file without its owner. */
export function logPublished(host: Host, { wanted }: Publication, added: readonly Entry[]): void {
  for (const [id, entry] of wanted) {
    if (added.some((it) => entryLine(it) === entryLine(entry))) {
      logDecision(host, "publish", { id, scope: "project" }, entryDigest(entry));
    }
  }
}
