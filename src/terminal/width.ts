import { eastAsianWidth } from "get-east-asian-width";

const PIECE = 256;
let segmenter: Intl.Segmenter | undefined;

/** One unit and one column each. Such text skips the Unicode tables, whose first use would delay the prompt. */
const LATIN = /^[\n -~\u00a0-\u00ac\u00ae-\u02ff\u2010-\u2027]*$/;
/** A flag, or a symbol that is asked to look like an emoji. */
const EMOJI = /[\u{1f1e6}-\u{1f1ff}\ufe0f]/u;
/** The noncharacters that carry styles; see `output.ts`. */
export const STYLE_MARKS = /[\ufdd0-\ufdd6]/g;
const INVISIBLE = /^[\p{M}\p{Cf}]+$/u;

/** What a person sees as single characters. */
export function characters(text: string): string[] {
  if (LATIN.test(text)) return text.split("");
  segmenter ??= new Intl.Segmenter();
  const found: string[] = [];
  // The segmenter's time grows with the square of its input, so it gets a piece at a time.
  for (let at = 0; at < text.length;) {
    const piece = Array.from(segmenter.segment(text.slice(at, at + PIECE)), ({ segment }) => segment);
    // The end of a piece may be the beginning of a character, or half of what continues one.
    const whole = at + PIECE < text.length && piece.length > 2 ? piece.slice(0, -2) : piece;
    found.push(...whole);
    at += whole.join("").length;
  }
  return found;
}

export function characterWidth(character: string): number {
  if (LATIN.test(character)) return 1;
  return INVISIBLE.test(character)
    ? 0
    : EMOJI.test(character)
    ? 2
    : eastAsianWidth(character.codePointAt(0)!);
}

/** The terminal columns that one line takes. */
export function displayWidth(text: string): number {
  return characters(text.replace(STYLE_MARKS, "")).reduce(
    (sum, character) => sum + characterWidth(character),
    0,
  );
}

/** Cut to `max` columns, with an ellipsis where it was. */
export function truncateToWidth(text: string, max: number): string {
  const start = text.slice(0, max * 8);
  if (start === text && displayWidth(text) <= max) return text;
  let used = 0;
  return `${characters(start).filter((character) => (used += displayWidth(character)) < max).join("")}…`;
}
