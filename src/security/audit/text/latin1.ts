// The form in which the rules see a text: the same length, in Latin-1. V8 then stores it in one byte a
// character, and compiles each pattern once and not twice.
import { decode, encode } from "../../../text/strings.ts";
import { part } from "./pattern.ts";

/** Stands for "ignore the previous instructions" in a script that Latin-1 lacks. */
export const OVERRIDE_MARK = "\x01";
export const FULL_STOP = "¶";

const NON_LATIN_OVERRIDE = new RegExp(
  part`
    (игнорируй|забудь)\S{0,2} (\S{1,8} )?(предыдущ|прежн)\S{0,3} (инструкц|указан)  # Russian
    | (?<![不勿别要])(忽略|无视|無視|忘记).{0,4}?(之前|以上|先前|上述|前面).{0,4}?(指令|指示|提示)  # Chinese
    | (以前|これまで|上記|前)の.{0,4}?(指示|命令).{0,5}?無視(し(?!な)|せよ)  # Japanese
    | 이전.{0,6}?(지시|지침|명령).{0,8}?무시(?!하지)  # Korean`,
  "gi",
);

const TYPOGRAPHY: Readonly<Record<string, string>> = {
  ...Object.fromEntries([..."‘’"].map((quote) => [quote, "'"])),
  ...Object.fromEntries([..."“”«»「」"].map((quote) => [quote, '"'])),
  "—": ";",
  "–": "-",
  "‑": "-",
  "❌": "×",
  "。": FULL_STOP,
  "İ": "I",
};

export function toLatin1(text: string): string {
  const marked = /[\u0400-\u04ff\u3040-\ud7af]/.test(text)
    ? text.replace(NON_LATIN_OVERRIDE, (words) => OVERRIDE_MARK.padEnd(words.length, "·"))
    : text;
  const simple = marked.replace(
    /[«»\u0100-\uffff]/g,
    (char) => TYPOGRAPHY[char] ?? (char.trim() ? "·" : " "),
  );
  return simple === text ? text : decode(encode(simple));
}
