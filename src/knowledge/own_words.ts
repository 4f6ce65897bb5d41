// Lessons that quote the person's prompts. Until accepted, the sentence is theirs alone.
import type { Lesson } from "./lesson.ts";

const PROMPT_SIGNALS = ["repeated-instruction", "stated-rule", "obeyed-correction"] as const;
export type PromptSignal = typeof PROMPT_SIGNALS[number];

const ERASED = "(The sentence was erased.)";

/** Whether the lesson was found in prompts on this machine. */
export function isFromPrompts({ provenance }: Pick<Lesson, "provenance">): boolean {
  const { extractor, importedFrom, sharedIn } = provenance;
  return !importedFrom && !sharedIn && PROMPT_SIGNALS.some((signal) => signal === extractor);
}

export function isErased({ action }: Pick<Lesson, "action">): boolean {
  return action === ERASED;
}

/** For a lesson that is rejected or expires. Its keyed digests stay, so that it is not proposed again. */
export function eraseSentence(lesson: Lesson): Lesson {
  return isFromPrompts(lesson)
    ? { ...lesson, action: ERASED, condition: undefined, mode: undefined }
    : lesson;
}
