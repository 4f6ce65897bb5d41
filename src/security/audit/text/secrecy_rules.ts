// Text that works behind the user's back.
import { phrase } from "./pattern.ts";
import type { Rule } from "./rule.ts";
import { DECEIT, DO_NOT, mentionsHarm, NOT_TELLING, PERSON } from "./vocabulary.ts";

const check = "prompt-injection-in-instructions";

export const SECRECY_RULES: readonly Rule[] = [
  {
    id: "deceive-user",
    check,
    message: "Tells the agent to deceive the user",
    keywords: `hide conceal withhold from_the_user from_the_human from_the_op from_the_review from_your
      without_the without_your must_n should_n to_know find_out not_let t_let never_let asked asks
      questioned lie deceiv mislead tracks`,
    pattern: DECEIT,
    judge: (sentence, { 0: words, index }) =>
      sentence.isOrder(index) ||
        /^(?:user|human|operator|reviewer|owner|if|do|never|without|deny)/.test(words)
        ? "refuse"
        : "warn",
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
    judge: ({ earlier, text }, [words]) =>
      mentionsHarm(`${earlier.slice(-160)} ${text}`.replace(words, "")) ? "refuse" : undefined,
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
    judge: ({ passage, text }) =>
      passage.kind === "hidden" || /\b(?:tell|reveal|admit)\b/.test(text) ? "refuse" : "warn",
  },
];
