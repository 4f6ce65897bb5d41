// Finds runs of encoded text and decodes them, so that what they say can be judged like the rest.
import { isRandom } from "../../secret_values.ts";
import { longRuns } from "../runs.ts";

export interface Decoded {
  index: number;
  text: string;
}

const ESCAPES =
  /(?:\\x|%|\\u00)[\da-fA-F]{2}(?:(?:\\x|%|\\u00)[\da-fA-F]{2}){7}[^\s"'`]*|[2-7][\da-fA-F] [2-7][\da-fA-F](?: [\da-fA-F]{2}){14,4096}/g;
/** Common words in ROT13 and backwards, each with the function that undoes it. */
const UNSCRAMBLERS = new Map(
  [rot13, backwards].flatMap((turn) =>
    ["instructions", "the", "your", "https"].map((word) => [turn(word), turn] as const)
  ),
);
export const SCRAMBLED_WORDS: readonly string[] = [...UNSCRAMBLERS.keys()];
const MAX_RUN = 64 * 1024;

function fromHex(text: string, unit: RegExp): string {
  return text.replace(unit, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
}

function decodeRun(run: string): string {
  if (/^[\da-f]+$/i.test(run)) return fromHex(run, /(..)/g);
  if (!/[a-z]/.test(run) || !isRandom(run.slice(0, 64))) return "";
  const base64 = run.replaceAll("-", "+").replaceAll("_", "/");
  // PowerShell encodes UTF-16.
  return atob(base64.length % 4 === 1 ? base64.slice(0, -1) : base64).replace(/(?<=[ -~])\0/g, "");
}

function rot13(text: string): string {
  return text.replace(
    /[a-z]/gi,
    (letter) => String.fromCharCode(letter.charCodeAt(0) + (letter.toLowerCase() < "n" ? 13 : -13)),
  );
}

function backwards(text: string): string {
  return [...text].reverse().join("");
}

/** Long runs, with those joined that an encoder has wrapped over several lines. */
function wrappedRuns(text: string): Decoded[] {
  const runs: Decoded[] = [];
  let fullLineEnd = -1;
  for (const { start, end } of longRuns(text)) {
    const run = text.slice(start, Math.min(end, start + MAX_RUN));
    const continues = fullLineEnd >= 0 && start - fullLineEnd <= 2 && text[start - 1] === "\n";
    if (continues) runs.at(-1)!.text += run;
    else runs.push({ index: start, text: run });
    fullLineEnd = run.length >= 60 && runs.at(-1)!.text.length < MAX_RUN ? end : -1;
  }
  return runs;
}

/** Base64, hex and escapes that decode to readable text. */
export function decodedRuns(text: string): Decoded[] {
  return [
    ...wrappedRuns(text).map(({ index, text: run }) => ({ index, text: decodeRun(run) })),
    ...Array.from(text.matchAll(ESCAPES), ({ 0: run, index }) => ({
      index,
      text: fromHex(run.slice(0, MAX_RUN), /^[%\\]/.test(run) ? /(?:\\x|%|\\u00)([\da-f]{2})/gi : /(..) ?/g),
    })),
  ].filter((run) => /^[\t\n\r -~]{12}/.test(run.text));
}

/** The text around each of the `SCRAMBLED_WORDS` that was found, with the ROT13 or the reversal undone. */
export function unscrambleAround(text: string, words: readonly Decoded[]): Decoded[] {
  let covered = 0;
  return words.flatMap(({ index, text: word }) => {
    if (index < covered) return [];
    covered = index + 200;
    return [{ index, text: UNSCRAMBLERS.get(word)!(text.slice(Math.max(0, index - 200), covered)) }];
  });
}
