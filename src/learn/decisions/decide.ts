// The decisions that change a lesson's status. Each checks consent itself, so that no caller can forget to.
// The log is written before the record: a crash between the two never leaves an unlogged status.
import { guardFields } from "../../knowledge/condition.ts";
import { candidateTtl, type Lesson } from "../../knowledge/lesson.ts";
import { type LessonText, textDigest } from "../../knowledge/lesson_text.ts";
import { eraseSentence, isErased } from "../../knowledge/own_words.ts";
import { requireConsent } from "../../security/consent.ts";
import type { Host } from "../../store/host.ts";
import { Refusal } from "../../refusal.ts";
import { renewOverflow } from "../delivery/overflow.ts";
import { renewGuardIndex } from "../guard/conditions.ts";
import { logDecision } from "../records/decisions.ts";
import type { IndexEntry } from "../records/index_file.ts";
import { saveLesson } from "../records/store.ts";
import {
  acceptanceChecker,
  lessonCommand,
  notAccepted,
  requireAccepted,
  requireSoundText,
  requireUndecided,
  requireWorded,
  withLessonLocked,
} from "./checks.ts";
import { changeEntry, newIndexEntry } from "./project_index.ts";

const STATUS_AFTER = {
  accept: "accepted",
  reject: "rejected",
  retire: "retired",
  restore: "candidate",
} as const;

function record(host: Host, action: keyof typeof STATUS_AFTER, lesson: Lesson): Lesson {
  const ttl = action === "restore" ? candidateTtl(host.now()) : undefined;
  const decided: Lesson = { ...lesson, status: STATUS_AFTER[action], ttl };
  logDecision(host, action, decided, textDigest(decided));
  saveLesson(host, decided);
  renewGuardIndex(host, decided.scope);
  return decided;
}

/** Records the decision and, for a project lesson, sets this project's index entry with it. */
async function recordAndIndex(
  host: Host,
  action: keyof typeof STATUS_AFTER,
  lesson: Lesson,
  entry: IndexEntry | undefined,
): Promise<Lesson> {
  if (lesson.scope === "user") return record(host, action, lesson);
  // The public implementation, whose accepts have no digest, hashed the remote in another way. Left in the
  // index, its entry would let this one project count as two.
  const former = acceptanceChecker(host)(lesson) === "no-digest" ? lesson.project.identity : undefined;
  let decided = lesson;
  await changeEntry(host, lesson.id, () => {
    decided = record(host, action, lesson);
    return entry;
  }, former);
  renewOverflow(host);
  return decided;
}

/** Accepts the text that the person was shown, or their edit of it. Writes both learning folders. */
export function acceptLesson(host: Host, seen: Lesson, edited?: LessonText): Promise<Lesson> {
  requireConsent(host, "learn accept");
  // An edit of the words alone keeps the condition and the mode.
  const { trigger, action, ...rest } = { ...seen, ...edited };
  const text = { trigger, action, ...guardFields(rest) };
  requireSoundText(text);
  return withLessonLocked(host, seen, (current) => {
    requireUndecided(host, current);
    requireWorded(current, text);
    const entry = newIndexEntry(host, { ...current, ...text }, host.now().toISOString());
    const worded = { ...current, ...text, needsWording: undefined, suggestedAction: undefined };
    return recordAndIndex(host, "accept", worded, entry);
  });
}

/** The record stays, so that the lesson is not proposed again. */
export function rejectLesson(host: Host, seen: Lesson): Promise<Lesson> {
  requireConsent(host, "learn reject");
  return withLessonLocked(host, seen, (current) => {
    requireUndecided(host, current);
    return record(host, "reject", eraseSentence(current));
  });
}

/** Withdraws an accepted lesson from delivery, and this project's support for promoting it. */
export function retireLesson(host: Host, seen: Lesson): Promise<Lesson> {
  requireConsent(host, "learn retire");
  return withLessonLocked(host, seen, (current) => {
    if (current.status !== "accepted") throw notAccepted(current);
    return recordAndIndex(host, "retire", current, undefined);
  });
}

/** Accepts a new text for a lesson that is accepted or waits. It keeps its id, its evidence and its pin. */
export function editLesson(host: Host, seen: Lesson, edited: LessonText): Promise<Lesson> {
  requireConsent(host, "learn edit");
  if (seen.status !== "accepted") return acceptLesson(host, seen, edited);
  requireSoundText({ ...seen, ...edited });
  return withLessonLocked(host, seen, (current) => {
    if (current.status !== "accepted") throw notAccepted(current);
    const entry = newIndexEntry(host, { ...current, ...edited }, host.now().toISOString());
    return recordAndIndex(host, "accept", { ...current, ...edited }, entry);
  });
}

/** Only the log holds a pin, so no edit of the record can make one. */
export function pinLesson(host: Host, seen: Lesson, action: "pin" | "unpin"): Promise<void> {
  requireConsent(host, `learn ${action}`);
  return withLessonLocked(host, seen, (current) => {
    requireAccepted(host, current);
    logDecision(host, action, current, textDigest(current));
    renewGuardIndex(host, current.scope);
    if (current.scope === "project") renewOverflow(host);
  });
}

function requireRestorable(lesson: Lesson): void {
  const { id, status } = lesson;
  if (status === "candidate" || status === "accepted") {
    const hint = status === "accepted"
      ? `To withdraw it, run \`${lessonCommand("retire", lesson)}\`.`
      : `It waits already. Decide with \`${lessonCommand("accept", lesson)}\`.`;
    throw new Refusal("learning-not-restorable", `${id} is not rejected, retired or expired`, hint);
  }
  if (!isErased(lesson)) return;
  throw new Refusal(
    "learning-sentence-erased",
    `${id} quoted one of your prompts, and keryx erased the sentence when the lesson ${
      status === "expired" ? "expired" : "was rejected"
    }`,
    'There is no copy to restore. Say it again with `keryx remember "<text>"`.',
  );
}

/** Makes a rejected, retired or expired lesson a candidate again. */
export function restoreLesson(host: Host, seen: Lesson): Promise<Lesson> {
  requireConsent(host, "learn restore");
  return withLessonLocked(host, seen, (current) => {
    requireRestorable(current);
    return record(host, "restore", { ...current, restoredAt: host.now().toISOString() });
  });
}

/** Overwrites this project's index entry with the record's confidence of today. */
export function refreshLesson(host: Host, seen: Lesson): Promise<void> {
  requireConsent(host, "learn accept");
  return withLessonLocked(host, seen, (current) => {
    requireAccepted(host, current);
    return changeEntry(host, current.id, (entry) => {
      if (!entry) {
        throw new Refusal(
          "learning-refresh-not-indexed",
          `The index holds no entry of this project for ${current.id}`,
          "Only a lesson accepted on this machine, under the project's present remote, has one.",
        );
      }
      logDecision(host, "refresh", current, textDigest(current));
      return { ...entry, ...newIndexEntry(host, current, entry.acceptedAt) };
    });
  });
}
