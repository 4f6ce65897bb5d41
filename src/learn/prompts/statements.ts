// Turns a prompt into statements: one for each clause that could be an instruction.
import { ALWAYS, normalizeForCues, WHEN } from "./cues.ts";
import type { Trace } from "./schema.ts";
import { splitClauses, typedSentences } from "./sentences.ts";
import { clauseTerms, termPairs } from "./terms.ts";
import {
  asksToRemember,
  type Clause,
  correctedProgram,
  correctionWeight,
  habitWeight,
  isExcluded,
  isNamedByHead,
  isTask,
  type NearbyCommands,
  readClause,
  ruleWeight,
} from "./weigh.ts";

/**
 * A prompt of several sentences and this length that comes twice is a template, or one task sent again. So is
 * one that begins alike on the same day.
 */
const TEMPLATE_CHARS = 100;

/** Something that a person typed, with the agent's commands around it. */
export interface Prompt extends NearbyCommands {
  sessionId: string;
  cwd?: string;
  at: string;
  text: string;
  /** Whether it is the first of its session. */
  opens?: boolean;
}

export interface Sentence {
  text: string;
  marks: string[];
  /** Whether one of its clauses orders a piece of work. */
  hasTask: boolean;
  rule: number;
  correction: number;
  /** The program that a correction turned the agent away from. */
  corrected?: string;
}

/** Has its text only in the run that read the prompt. */
export interface Statement extends Trace {
  words?: { clause: string; sentence: Sentence };
}

export type DigestFunction = (text: string) => string;

/** "Do not commit" is another habit than "commit", and needs no second word to be one. */
function clauseMarks({ terms, forbids, head }: Clause, digest: DigestFunction): string[] {
  // A command line is named by its own words, or `npm test` and `npm publish` would meet in "run npm".
  const command = terms[0] === "use" && /`(\S+ [^`]+)`/.exec(head)?.[1];
  const named = command ? terms.slice(1) : terms;
  const pairs = forbids ? termPairs(["¬", ...named]).map((pair) => `¬${pair}`) : termPairs(named);
  if (command && !forbids) {
    pairs.unshift(clauseTerms(command).filter((term) => term !== "use").sort().join(" "));
  }
  // Routine words, or a single one, make a habit when they say when: "commit after each step", "always rebase".
  const saysWhen = ALWAYS.test(head) ? terms.length > 0 : terms.length > 1 && WHEN.test(head);
  if (pairs.length === 0 && saysWhen) pairs.push(terms.toSorted().join(" "));
  return [...new Set(pairs)].map(digest);
}

export function readStatements(prompt: Prompt, digest: DigestFunction): Statement[] {
  const { sessionId, at } = prompt;
  const sentences = typedSentences(prompt.text).map((text) => ({
    text,
    clauses: splitClauses(text).map(readClause),
  }));
  const typed = sentences.map(({ text }) => text).join(" ");
  const isLong = sentences.length > 1 && typed.length > TEMPLATE_CHARS;
  const origins = isLong
    ? [digest(typed), digest(`${at.slice(0, 10)} ${typed.slice(0, TEMPLATE_CHARS)}`)]
    : [digest(`${at} ${typed}`)];
  const topical = sentences.flatMap(({ clauses }) => clauses).filter(({ terms }) => terms.length > 0);

  // Which neighbour a sentence asks to have remembered, if that is all that it does.
  const asks = sentences.map(({ text }) =>
    asksToRemember(text) && (/[:：]$/.test(text) ? "next" : "previous")
  );

  return sentences.flatMap(({ text, clauses }, index) => {
    if (asks[index] || isExcluded(text, clauses)) return [];
    const marks = clauses.map((clause) => clauseMarks(clause, digest));
    const sentence: Sentence = {
      text,
      marks: [...new Set(marks.flat())],
      hasTask: clauses.some(isTask),
      rule: ruleWeight(text, clauses, asks[index - 1] === "next" || asks[index + 1] === "previous"),
      correction: correctionWeight(text, clauses, prompt),
    };
    if (sentence.correction > 0) sentence.corrected = correctedProgram(text, prompt);
    const normalized = normalizeForCues(text);
    return clauses.flatMap((clause, n): Statement[] => {
      if (marks[n]!.length === 0) return [];
      const accompanied = topical.some((other) => other !== clause);
      const head = isNamedByHead(clause, accompanied) ? marks[n]![0] : undefined;
      const opens = prompt.opens === true && clause === topical[0];
      const weight = Math.round(habitWeight(clause, normalized, { accompanied, opens }) * 100) / 100;
      const words = { clause: clause.text, sentence };
      return [{ sessionId, at, origins, marks: marks[n]!.toSorted(), head, weight, words }];
    });
  });
}
