import { encode } from "./strings.ts";

/** On the high side, and by bytes, since other scripts than Latin take more tokens for each character. */
export function estimateTokens(text: string): number {
  return Math.ceil(encode(text).length / 3);
}

const CONSONANT = "[b-df-hj-np-tv-z]";
/** Each match is one token. The pieces are short, because tokenizers split hashes and rare words that finely. */
const PIECE = new RegExp(
  [
    ` ?(?:[A-Z]|${CONSONANT})?[aeiou]{1,2}(?:${CONSONANT}[edsth]?)?`,
    " ?(?:[cpstw]h|s[cpt]|[bcdfgpt][lr]|[a-z]s|[A-Za-z])",
    "[0-9]{1,2}",
    ` ?(?:["'()[\\]{}.,:;/=-]{2}|[!-~])`,
    "\\n {0,16}| {1,8}|[\\0-\\x7f]",
  ].join("|"),
  "g",
);
/** Printed as six-character escapes. */
const ESCAPED = /[\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/**
 * The estimate, raised for a budget that must not be passed: to the pieces of ASCII text plus one token for
 * each other byte.
 */
export function maxTokenCount(text: string): number {
  const printed = text.replace(ESCAPED, "\\u202a");
  const bytes = encode(printed).length;
  const ascii = bytes === printed.length ? bytes : printed.replace(/[^\0-\x7f]+/g, "").length;
  return Math.max((printed.match(PIECE)?.length ?? 0) + bytes - ascii, estimateTokens(printed));
}

/** The cost of a value as it is printed: indented JSON, `depth` levels down, on lines of its own. */
export function jsonTokenCost(value: unknown, depth = 0): number {
  return maxTokenCount(`\n${JSON.stringify(value, null, 2)},`.replaceAll("\n", `\n${"  ".repeat(depth)}`));
}

/** The largest n up to `max` that fits, or -1 if not even 0 does. Larger values must not fit better. */
export function largestFitting(max: number, fits: (n: number) => boolean): number {
  if (fits(max)) return max;
  let [low, high] = [-1, max];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (fits(middle)) low = middle;
    else high = middle;
  }
  return low;
}
