import type { Lesson } from "../../knowledge/lesson.ts";
import { lessonId } from "../../knowledge/lesson_text.ts";
import { appendToGroup } from "../../text/groups.ts";
import type { Draft } from "./draft.ts";
import { comparableWording, nearDuplicates, type Wording } from "./duplicates.ts";

interface Entry {
  id: string;
  wording: Wording;
}

/** Says which lesson a draft is: by its signal's key, else by its id, else by its wording. */
export class LessonMatcher {
  private readonly ids = new Set<string>();
  private readonly byKey = new Map<string, string>();
  /** Then by the signal, if it told the lesson from its others by a key: those need no comparing. */
  private readonly byBucket = new Map<string, Map<string | undefined, Entry[]>>();

  constructor(lessons: readonly Lesson[]) {
    for (const lesson of lessons) {
      this.add(lesson.id, lesson.provenance.extractor, lesson.signal?.key, comparableWording(lesson));
    }
  }

  /** The id of the lesson that the draft repeats. Failing that its own, which later drafts can then repeat. */
  place(draft: Draft): string {
    if (draft.id !== undefined) return draft.id;
    const { signal, key } = draft;
    const own = lessonId(draft.domain, draft.trigger);
    const keyed = key === undefined ? undefined : this.byKey.get(`${signal}\n${key}`);
    if (keyed || this.ids.has(own)) return keyed ?? own;
    const wording = comparableWording(draft);
    const twin = [...this.byBucket.get(wording.bucket) ?? []]
      .filter(([keyedBy]) => key === undefined || keyedBy !== signal)
      .map(([, entries]) => entries.find((entry) => nearDuplicates(entry.wording, wording))).find(Boolean);
    if (!twin) this.add(own, signal, key, wording);
    return twin?.id ?? own;
  }

  private add(id: string, signal: string, key: string | undefined, wording: Wording): void {
    this.ids.add(id);
    if (key !== undefined) this.byKey.set(`${signal}\n${key}`, id);
    const bucket = this.byBucket.get(wording.bucket) ?? new Map<string | undefined, Entry[]>();
    appendToGroup(bucket, key === undefined ? undefined : signal, { id, wording });
    this.byBucket.set(wording.bucket, bucket);
  }
}
