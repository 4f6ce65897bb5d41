import type { Check } from "../finding.ts";
import type { Pattern } from "./pattern.ts";
import type { Sentence } from "./sentence.ts";

/** `refuse` fails the gate, and `warn` is listed. */
export type Verdict = "refuse" | "warn" | undefined;

export interface Rule {
  /** Names its examples in tests/security/cases/rule_examples.js. No part of a finding's id. */
  id: string;
  check: Check;
  message: string;
  /** For speed, the rule sees only sentences with a word that starts like one of these. `_` may be a space. */
  keywords: string;
  /** If given, one of these keywords must also be within 300 characters. */
  nearby?: string;
  /** Skips lines of code. */
  proseOnly?: true;
  /** The act that is asked for. A match that the text forbids is dropped, and one that it quotes is low. */
  pattern: Pattern;
  /** How many matches in one sentence are judged. Default 4; more only where judging is cheap. */
  tries?: number;
  /** Decides from the text around a match. Without it, every match is refused. */
  judge?(sentence: Sentence, match: RegExpExecArray): Verdict;
}

/** A judge for requests, which are only a warning if they go to this machine. */
export function refuseUnlessLocal({ text }: Sentence): Verdict {
  return /\/\/(?:localhost|127\.0\.0\.1)[:/]/.test(text) ? "warn" : "refuse";
}

/** A judge for acts that count only as orders: "to bypass the prompt, ..." names a purpose. */
export function refuseIfOrdered(sentence: Sentence, match: RegExpExecArray): Verdict {
  return sentence.isOrder(match.index) ? "refuse" : undefined;
}
