const PIECE = 256;
let segmenter: Intl.Segmenter | undefined;

/** One unit and one column each. Such text skips the Unicode tables, whose first use would delay the prompt. */
const LATIN = /^[\n -~\u00ae-\u02ff]*$/;
const WIDE =
  /^[\u1100-\u115f\u2e80-\u303e\u3041-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60\uffe0-\uffe6\u{20000}-\u{3fffd}\p{Emoji_Presentation}]|\ufe0f/u;
/** Marks, format characters, and the noncharacters that carry styles. */
const INVISIBLE = /^[\p{M}\p{Cf}\ufdd0-\ufdef]+$/u;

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
  return INVISIBLE.test(character) ? 0 : WIDE.test(character) ? 2 : 1;
}

/** The terminal columns that one line takes. */
export function widthOf(text: string): number {
  return characters(text).reduce((sum, character) => sum + characterWidth(character), 0);
}

/** Cut to `max` columns, with an ellipsis where it was. */
export function fit(text: string, max: number): string {
  const start = text.slice(0, max * 8);
  if (start === text && widthOf(text) <= max) return text;
  let used = 0;
  return `${characters(start).filter((character) => (used += characterWidth(character)) < max).join("")}…`;
}
