import { stemmer } from "stemmer";
import { wordSet } from "./strings.ts";

const r = String.raw;
const CJK = r`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}`;

function anyScript() {
  return {
    run: new RegExp(r`((?:(?=[\p{L}\p{N}])[${CJK}])+)|(?:(?![${CJK}])[\p{L}\p{M}\p{N}_])+`, "gu"),
    wordBreak: new RegExp(r`_+|(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})`, "u"),
    accents: new RegExp(r`(?<=[a-z])\p{M}+`, "gu"),
  };
}

const ASCII = {
  run: /()\w+/g,
  wordBreak: /_+|(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/,
  accents: "",
};
let beyondAscii: ReturnType<typeof anyScript> | undefined;

/** Building Unicode's classes takes milliseconds, even for a literal that never runs. Most text needs none. */
function patternsFor(text: string) {
  return /[^\0-~]/.test(text) ? beyondAscii ??= anyScript() : ASCII;
}

const STOP_WORDS = wordSet(
  "a an and are as at be by can do does for from how i if in into is it its of on or our should so that the " +
    "their then there these this to was we were what when where which who why will with you your",
);

/** Words repeat, and splitting and stemming are the slow part. */
const known = new Map<string, string[]>();

function stemWord(word: string): string {
  // Without its accents, "café" is found as "cafe".
  return stemmer(word.toLowerCase().normalize("NFD").replace(patternsFor(word).accents, "").normalize("NFC"));
}

/** An identifier gives each of its words, and the words joined, so that every spelling of it matches. */
function wordTerms(run: string): string[] {
  let terms = known.get(run);
  if (terms) return terms;
  const parts = run.length > 100 ? [] : run.split(patternsFor(run).wordBreak).filter(Boolean);
  const words = parts.length > 1 ? [...parts, parts.join("")] : parts;
  terms = words.filter((word) => !STOP_WORDS.has(word.toLowerCase())).map(stemWord);
  if (known.size > 100_000) known.clear();
  known.set(run, terms);
  return terms;
}

/**
 * The search terms of a text: stemmed words without stop words. Chinese, Japanese and Korean have no spaces
 * to split at, so they give each pair of neighbours, and with `singles` each character as well.
 */
export function searchTerms(text: string, { singles = false } = {}): string[] {
  const terms: string[] = [];
  for (const [run, cjk] of text.normalize("NFKC").matchAll(patternsFor(text).run)) {
    if (!cjk) {
      for (const term of wordTerms(run)) terms.push(term);
      continue;
    }
    const chars = [...cjk];
    for (const [at, char] of chars.entries()) {
      if (singles || chars.length === 1) terms.push(char);
      if (at > 0) terms.push(chars[at - 1] + char);
    }
  }
  return terms;
}
