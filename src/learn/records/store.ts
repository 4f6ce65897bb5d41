import { type Lesson, lessonSchema } from "../../knowledge/lesson.ts";
import { textDigest } from "../../knowledge/lesson_text.ts";
import { Refusal, toRefusal } from "../../refusal.ts";
import type { Store } from "../../store/host.ts";
import { learnLockPath, lessonPath, lessonsDir } from "../../store/layout.ts";
import { checkRecord, corruptRecord, readRecord, writeRecord } from "../../store/records.ts";
import type { Scope } from "../../store/roots.ts";
import { standingAcceptances } from "./decisions.ts";
import { listRecordIds } from "./folder.ts";

const FORMAT = { schema: lessonSchema };

/** A file that could not be read as a record. */
export interface Unreadable {
  id: string;
  refusal: Refusal;
}

export interface Lessons {
  lessons: Lesson[];
  unreadable: Unreadable[];
}

/** Undefined only if the record is absent: a damaged one is refused. */
export function readLesson({ system, roots }: Store, scope: Scope, id: string): Lesson | undefined {
  const path = lessonPath(roots, scope, id);
  const lesson = readRecord(system, path, FORMAT);
  if (!lesson || (lesson.id === id && lesson.scope === scope)) return lesson;
  throw corruptRecord({}, path, `it holds the ${lesson.scope} lesson ${lesson.id}`);
}

/** Reads each `<id>.json` of a folder, so that one damaged file does not hide the others. */
export function readEach(store: Store, dir: string, read: (id: string) => Lesson | undefined): Lessons {
  const found: Lessons = { lessons: [], unreadable: [] };
  for (const id of listRecordIds(store, dir)) {
    try {
      const lesson = read(id);
      if (lesson) found.lessons.push(lesson);
    } catch (error) {
      found.unreadable.push({ id, refusal: toRefusal(error) });
    }
  }
  return found;
}

/** Every stored record of a scope, by id. */
export function readLessons(store: Store, scope: Scope): Lessons {
  return readEach(store, lessonsDir(store.roots, scope), (id) => readLesson(store, scope, id));
}

/** Every writer of a scope's records, log and index holds this. Take the project's before the user's. */
export function withLearnLock<T>(store: Store, scope: Scope, action: () => T | Promise<T>): Promise<T> {
  return store.system.withLock(learnLockPath(store.roots, scope), action);
}

function mayBeAccepted(store: Store, lesson: Lesson): boolean {
  const digest = textDigest(lesson);
  const stored = readLesson(store, lesson.scope, lesson.id);
  if (stored?.status === "accepted" && textDigest(stored) === digest) return true;
  return standingAcceptances(store, lesson.scope).get(lesson.id)?.digest === digest;
}

/**
 * Needs the scope's lock. A record becomes `accepted`, and accepted text changes, only once the log holds
 * an accept of that very text, which only `learn accept` writes.
 */
export function saveLesson(store: Store, lesson: Lesson): void {
  const path = lessonPath(store.roots, lesson.scope, lesson.id);
  const record = checkRecord(lesson, FORMAT, path);
  if (record.status === "accepted" && !mayBeAccepted(store, record)) {
    throw new Refusal(
      "learning-accept-only",
      `No person has accepted this text of ${record.id}`,
      `Run \`keryx learn accept ${record.id}\` in a terminal.`,
    );
  }
  writeRecord(store.system, path, record);
}
