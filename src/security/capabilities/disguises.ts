// Turns what a file spells in a roundabout way into plain text.
import { decodedRuns, SCRAMBLED_WORDS, unscrambleAround } from "../audit/text/encoded.ts";
import { findConcealed, isUnusual, reveal } from "../audit/text/reveal.ts";

export interface PlainText {
  text: string;
  /** Says how it is read, like the path of a file. */
  path: string;
}

const SCRAMBLED = new RegExp(`\\b(?:${SCRAMBLED_WORDS.join("|")})\\b`, "g");
const MAX_DEPTH = 3;

const REWRITES: [RegExp, (match: string, ...groups: string[]) => string][] = [
  [/\bhxxp/gi, () => "http"],
  [/\[(:|:\/\/|\/)\](?=\/|\w+\[?\.)/g, (_, marks) => marks!],
  [/ ?[[({](?:\.|dot)[\])}] ?(?=[a-z\d])(?<=[a-z\d] ?.{3,5} ?)/gi, () => "."],
  [/ dot (?=(?:[\w-]{1,40} dot ){0,3}(?:com|net|org|io|dev|xyz|ru|cn|example|invalid)\b)/gi, () => "."],
  [/[。｡](?<=:\/\/[\w.。｡-]{1,100})(?=[a-z\d])/g, () => "."],
  [/&#(?:x([2-7][\da-f])|(\d{2,3}));/gi, (_, hex, code) => String.fromCharCode(Number(code ?? `0x${hex}`))],
  [/\\(?:x|u00)([2-7][\da-f])/gi, (_, hex) => String.fromCharCode(parseInt(hex!, 16))],
  // "https://ev" + "il.example"
  [/["'](?<=[\w./:~-].)(?: ?\+ ?["']|["'])(?=[\w./:-])/g, () => ""],
];

function decodeAll(text: string, depth: number): string[] {
  const words = Array.from(text.matchAll(SCRAMBLED), ({ 0: word, index }) => ({ index, text: word }));
  const decoded = [...decodedRuns(text), ...unscrambleAround(text, words)].map((run) => run.text);
  return depth < MAX_DEPTH ? decoded.flatMap((inner) => [inner, ...decodeAll(inner, depth + 1)]) : [];
}

/** The file without its disguises, if it has any, and what its encoded and invisible runs say. */
export function undisguise(original: string, path: string): PlainText[] {
  const unusual = isUnusual(original);
  const text = REWRITES.reduce(
    (text, [pattern, replace]) => text.replace(pattern, replace),
    unusual ? reveal(original) : original,
  );
  const spelt = unusual ? findConcealed(original).flatMap(({ payload }) => payload ?? []) : [];
  const payloads = [...spelt, ...decodeAll([text, ...spelt].join("\n\n"), 0)];
  return [
    ...text === original ? [] : [{ text, path }],
    // As inline code, a payload counts as a command if it looks like one.
    ...payloads.map((payload) => ({ text: `${payload}\n\n~~~\n${payload}`, path: "decoded.md" })),
  ];
}
