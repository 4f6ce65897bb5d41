// Lessons as lines in an instruction file. No zod: the SessionStart hook loads this.
import { lessonLine, type LessonText } from "./lesson_text.ts";

export const PUBLISHED_MARKERS = {
  open: "<!-- keryx:team-lessons -->",
  close: "<!-- /keryx:team-lessons -->",
};

// Not literals, for which V8 searches the Unicode tables as it loads the file, at every start of the hook.
const INVISIBLE = "(?!\\u200c|\\u200d)[\\p{Cc}\\p{Cf}]";
const IMPORT_SIGN = "(?<![\\p{L}\\p{N}])@";

/**
 * One line that can import no file and hold no comment or marker. An `@` is kept inside a code span, but only
 * where no reader of Markdown can see the spans otherwise.
 */
export function inertText(line: string): string {
  // The two joiners are part of how some scripts are spelled.
  const visible = /[^ -~]/.test(line) ? line.replace(new RegExp(INVISIBLE, "gu"), "") : line;
  const text = visible.replace(/<!-{2,}/g, "<!-").replace(/-{2,}(!?>)/g, "-$1");
  if (!/[@`]/.test(text)) return text;
  const parts = text.split("`");
  const isProse = (at: number) => at % 2 === 0;
  const isPlain = parts.length % 2 === 1 && !text.includes("``") &&
    !(text.includes("@") && parts.some((part, at) => isProse(at) && /\\$|<|\]\(|\]:|:\/\/|www\./.test(part)));
  const disarm = (part: string) =>
    part.includes("@") ? part.replace(new RegExp(IMPORT_SIGN, "gu"), "＠") : part;
  return parts.map((part, at) => isPlain && !isProse(at) ? part : disarm(part)).join(isPlain ? "`" : "'");
}

export function publishedText(lesson: LessonText): string {
  return inertText(lessonLine(lesson));
}

/** The lines of a text, where a list item that a formatter has wrapped is one. */
export function splitItems(text: string): string[] {
  return text.split(/(?<=-->\r?)\n|\n(?! {2,4}(?![-*+] )\S)/);
}

/** An item as keryx wrote it, before a formatter wrapped it or changed its bullet. */
export function unwrapItem(item: string): string {
  return item.split("\n").map((line) => line.trim()).join(" ").trim().replace(/^[*+] /, "- ");
}

export type PublishedTest = (lesson: LessonText) => boolean;

/**
 * A test of whether a client that reads these texts has a lesson already. Undefined if none holds a published block.
 * Only the lesson's whole wording counts, outside comments: whoever wrote the file cannot displace a lesson by its id.
 */
export function findPublished(texts: Iterable<string>): PublishedTest | undefined {
  const lines = new Set(
    [...texts].filter((text) => text.includes(PUBLISHED_MARKERS.open))
      .map((text) => text.replace(/<!--[^]*?(?:-->|$)/g, ""))
      .flatMap((text) => [...text.split("\n"), ...splitItems(text)].map(unwrapItem)),
  );
  return lines.size > 0 ? (lesson) => lines.has(`- ${publishedText(lesson)}`) : undefined;
}

export function* unpublished<L extends LessonText>(
  lessons: Iterable<L>,
  isPublished: PublishedTest | undefined,
): Generator<L> {
  for (const lesson of lessons) if (!isPublished?.(lesson)) yield lesson;
}
