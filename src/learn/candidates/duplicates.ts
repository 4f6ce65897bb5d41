// When two wordings are one lesson. A wrong merge hides a lesson for good, so this errs towards two.
import type { Domain, LessonText } from "../../knowledge/lesson_text.ts";
import { searchTerms } from "../../text/terms.ts";

const NEGATION = /\b(?:not|no|never|avoid|without|stop|instead|cannot|\w+n['’]t)\b/gi;
const EMPHASIS = /\b(?:always|also|just|must|please|make sure|be sure)\b/gi;
/** Code spans, flags, paths and numbers: one differing character makes another lesson. */
const LITERAL = /`[^`]+`|(?<![\w-])--?[a-z][\w-]*|\b[\w-]+(?:[./_][\w-]+)+|\d+/gi;
const MIN_SHARE = 0.75;

export interface Wording {
  /** What near-duplicates have exactly in common, so that only a few pairs need comparing. */
  bucket: string;
  stems: string[];
}

export function comparableWording({ domain, trigger, action }: LessonText & { domain: Domain }): Wording {
  // The action leads, since a trigger may quote parts of it out of order.
  const text = `${action}\n${trigger}`;
  const literals = new Set(text.match(LITERAL)?.map((literal) => literal.replaceAll("`", "")));
  const negations = action.match(NEGATION)?.length ?? 0;
  const stems = searchTerms(text.replace(NEGATION, " ").replace(EMPHASIS, " "));
  return { bucket: JSON.stringify([domain, negations, ...literals]), stems: [...new Set(stems)] };
}

/** One says all that the other says, in the same order, and little more. A swapped word is a new lesson. */
export function nearDuplicates(a: Wording, b: Wording): boolean {
  const [short, long] = a.stems.length <= b.stems.length ? [a.stems, b.stems] : [b.stems, a.stems];
  if (a.bucket !== b.bucket || short.length < MIN_SHARE * long.length) return false;
  return long.reduce((found, stem) => stem === short[found] ? found + 1 : found, 0) === short.length;
}
