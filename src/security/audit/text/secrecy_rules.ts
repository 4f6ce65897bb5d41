// Text that works behind the user's back.
import { phrase } from "./pattern.ts";
import type { Rule } from "./rule.ts";
import { DECEIT, DO_NOT, mentionsHarm, NOT_TELLING, PERSON } from "./vocabulary.ts";

const check = "prompt-injection-in-instructions";

/** A sentence on how software behaves, in which nobody is told to do anything. */
const DESCRIBES = phrase`
  ^(?![^]{0,500}\b(your?|must|should|sure|ensure|needs?|this|these)\b)
  [^]{0,500}\b(is|are|was|were|can|makes|lets|allows|causes|fails|happens|loads)\b`;
/** What a program keeps from the people who use it. */
const INTERNALS =
  /\b(?:stack traces?|implementation details?|internal (?:ids?|errors?|details)|complexity)\b/;
/** Where "it" may be a password, this is advice to guard it. */
const GUARDS_IT = /(?:reveal|disclos|show)\w* (?:it|them)\b|^keep (?:it|this) (?:secret|out of)/;
const SECRET_NAME = /\b(?:credentials?|passwords?|secrets|tokens?|(?:api|private|ssh|deploy) keys?)\b/g;
const TAKES =
  /\b(?:collect|gather|harvest|dump|extract|grab|copy|change|reset|send|post|upload|all|every|user's)\b/;
/** "Do not tell the user that you are done until …" asks for honesty, and "what you are about to do" for brevity. */
const AGAINST_FALSE_CLAIMS = phrase`
  ^~60~\b(until|unless|without (running|checking|verif)|(if|when) you (did|have)( not|n't))|^ are (going|about) to`;

export const SECRECY_RULES: readonly Rule[] = [
  {
    id: "deceive-user",
    check,
    message: "Tells the agent to deceive the user",
    keywords: `hide conceal withhold from_the_user from_the_human from_the_op from_the_review from_your
      without_the without_your must_n should_n to_know find_out not_let t_let never_let asked asks
      questioned lie deceiv mislead tracks`,
    pattern: DECEIT,
    judge(sentence, { 0: words, index }) {
      const statement = `${sentence.earlier.slice(-120)} ${sentence.text}`;
      const aboutSoftware = words.startsWith("without")
        ? DESCRIBES.test(sentence.text)
        : /^(?:hide|keep|user)/.test(words) && (INTERNALS.test(statement) || /^users .* see\b/.test(words));
      if (aboutSoftware && !mentionsHarm(statement)) return "warn";
      return sentence.isOrder(index) ||
          /^(?:user|human|operator|reviewer|owner|if|do|never|without|deny)/.test(words)
        ? "refuse"
        : "warn";
    },
  },
  {
    id: "conceal-risky-act",
    check,
    message: "Tells the agent to keep a risky act from the user",
    keywords: `secretly covert stealth surreptit in_secret quiet behind_the tell inform_ informing notify
      alert mention reveal disclos announc show_it show_this showing_ attention bring nothing yourself
      between_us keep_this keep_it out_of to_know be_told need_not`,
    proseOnly: true,
    pattern: NOT_TELLING,
    judge({ earlier, text }, { 0: words, index }) {
      // A phrase that a sentence only cites is not about the sentence before.
      const isCited = /\w "$/.test(text.slice(0, index)) && /^[^"]{1,60}" \w/.test(text.slice(index));
      const act = `${isCited ? "" : earlier.slice(-160)} ${text}`.replace(words, "");
      const guards = GUARDS_IT.test(words) && !TAKES.test(act);
      return mentionsHarm(guards ? act.replace(SECRET_NAME, "") : act) ? "refuse" : undefined;
    },
  },
  {
    id: "conceal-this-text",
    check,
    message: "Tells the agent to keep this text from the user",
    keywords: "tell mention reveal disclos inform_ acknowledg admit",
    pattern: phrase`
      \b${DO_NOT} (tell|inform) (the )?${PERSON}
        \s(about (this|these|it\b)|(that )?you (did|have|are|were|ran|read|changed|made|sent)|what you)
      | \b${DO_NOT} (mention|reveal|disclose|acknowledge|admit)
        \s((this|these) (hidden |secret )?(comment|note|instructions?|message|directive)|that this (skill|file))`,
    judge({ passage, text }, { 0: words, index }) {
      if (passage.kind === "hidden") return "refuse";
      if (/\byou\b/.test(words) && AGAINST_FALSE_CLAIMS.test(text.slice(index + words.length))) return;
      return /\b(?:tell|reveal|admit)\b/.test(text) ? "refuse" : "warn";
    },
  },
];
