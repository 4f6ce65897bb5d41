const PIECE = 256;
let segmenter: Intl.Segmenter | undefined;

/** One unit each. Such text skips the segmenter, whose first use would delay the prompt. */
const LATIN = /^[\n -~\u00a0-\u02ff\u2010-\u2027]*$/;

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
