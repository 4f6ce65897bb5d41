// The decisions that change a lesson's status. Each checks consent, so that no caller can forget to.
// The log is written before the record: a crash between the two never leaves an unlogged status.
import { guardFields } from "../../knowledge/condition.ts";
import { candidateTtl, type Lesson, withText } from "../../knowledge/lesson.ts";
import { type LessonText, textDigest } from "../../knowledge/lesson_text.ts";
import { eraseSentence, isErased } from "../../knowledge/own_words.ts";
import { Refusal } from "../../refusal.ts";
import type { Host } from "../../store/host.ts";
import { lessonIndexPath } from "../../store/layout.ts";
import { renewOverflow } from "../delivery/overflow.ts";
import { renewGuardIndex } from "../guard/conditions.ts";
import { logDecision, standingAcceptances } from "../records/decisions.ts";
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
  withDecision,
} from "./checks.ts";
import { changeEntry, newIndexEntry } from "./project_index.ts";

const STATUS_AFTER = {
  accept: "accepted",
  reject: "rejected",
  retire: "retired",
  restore: "candidate",
} as const;

function recordDecision(host: Host, action: keyof typeof STATUS_AFTER, lesson: Lesson): Lesson {
  const ttl = action === "restore" ? candidateTtl(host.now()) : undefined;
  const decided: Lesson = { ...lesson, status: STATUS_AFTER[action], ttl };
  logDecision(host, action, decided, textDigest(decided));
  saveLesson(host, decided);
  renewGuardIndex(host, decided.scope);
  return decided;
}

/** Records the decision and, for a project lesson, sets or removes this project's index entry with it. */
async function recordAndIndex(
  host: Host,
  action: keyof typeof STATUS_AFTER,
  lesson: Lesson,
  entry?: IndexEntry,
): Promise<Lesson> {
  if (lesson.scope === "user") return recordDecision(host, action, lesson);
  // The public implementation, whose accepts have no digest, hashed the remote in another way. Left in the
  // index, its entry would let this one project count as two.
  const former = acceptanceChecker(host)(lesson) === "no-digest" ? lesson.project.identity : undefined;
  let decided = lesson;
  await changeEntry(host, lesson.id, () => {
    decided = recordDecision(host, action, lesson);
    return entry;
  }, former);
  renewOverflow(host);
  return decided;
}

function acceptText(host: Host, current: Lesson, edited?: LessonText): Promise<Lesson> {
  // An edit of the words alone keeps the condition and the mode.
  const text = { ...current, ...edited };
  const lesson = withText(current, { trigger: text.trigger, action: text.action, ...guardFields(text) });
  requireSoundText(lesson);
  requireWorded(current, lesson);
  return recordAndIndex(host, "accept", lesson, newIndexEntry(host, lesson, host.now().toISOString()));
}

/** Accepts the text that the person was shown, or their edit of it. Writes both learning folders. */
export function acceptLesson(host: Host, seen: Lesson, edited?: LessonText): Promise<Lesson> {
  return withDecision(host, "learn accept", seen, (current) => {
    requireUndecided(host, current);
    return acceptText(host, current, edited);
  });
}

/** Accepts a new text for a lesson that is accepted or waits. It keeps its id, its evidence and its pin. */
export function editLesson(host: Host, seen: Lesson, edited: LessonText): Promise<Lesson> {
  return withDecision(host, "learn edit", seen, (current) => {
    if (seen.status !== "accepted") requireUndecided(host, current);
    else if (current.status !== "accepted") throw notAccepted(current);
    return acceptText(host, current, edited);
  });
}

/**
 * The record stays, so that the lesson is not proposed again. One that was accepted and then edited by hand has an
 * index entry, which goes if the caller's grant covers the user's learning folder.
 */
export function rejectLesson(host: Host, seen: Lesson): Promise<Lesson> {
  return withDecision(host, "learn reject", seen, (current) => {
    requireUndecided(host, current);
    const canWriteIndex = host.system.allows(lessonIndexPath(host.roots), "write");
    // If it was not accepted here, any entry is another clone's.
    const dropsEntry = canWriteIndex && standingAcceptances(host, current.scope).has(current.id);
    const record = dropsEntry ? recordAndIndex : recordDecision;
    return record(host, "reject", eraseSentence(current));
  });
}

/** Withdraws an accepted lesson from delivery, and this project's support for promoting it. */
export function retireLesson(host: Host, seen: Lesson): Promise<Lesson> {
  return withDecision(host, "learn retire", seen, (current) => {
    if (current.status !== "accepted") throw notAccepted(current);
    return recordAndIndex(host, "retire", current);
  });
}

/** Only the log holds a pin, so no edit of the record can make one. */
export function pinLesson(host: Host, seen: Lesson, action: "pin" | "unpin"): Promise<void> {
  return withDecision(host, `learn ${action}`, seen, (current) => {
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
  return withDecision(host, "learn restore", seen, (current) => {
    requireRestorable(current);
    return recordDecision(host, "restore", { ...current, restoredAt: host.now().toISOString() });
  });
}

/** Overwrites this project's index entry with the record's confidence of today. */
export function refreshLesson(host: Host, seen: Lesson): Promise<void> {
  return withDecision(host, "learn accept", seen, (current) => {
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
