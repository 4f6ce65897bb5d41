// Applies the prose rules to a text. One pass finds their keywords, and only those sentences are matched.
import type { Check } from "../finding.ts";
import { countUpTo } from "../lines.ts";
import { KeywordFinder, splitKeywords } from "./keywords.ts";
import { INDIRECT_OVERRIDE_RULES } from "./indirect_override_rules.ts";
import { type Decoded, decodedRuns, SCRAMBLED_WORDS, unscrambleAround } from "./encoded.ts";
import { judgeHidden } from "./hidden.ts";
import { LEAK_RULES } from "./leak_rules.ts";
import { OVERRIDE_RULES } from "./override_rules.ts";
import { type Form, type Passage, Passages } from "./passages.ts";
import { code } from "./pattern.ts";
import { toLatin1 } from "./latin1.ts";
import type { Rule } from "./rule.ts";
import { RUN_RULES } from "./run_rules.ts";
import { SECRECY_RULES } from "./secrecy_rules.ts";
import { type Page, Sentence } from "./sentence.ts";
import { SETTINGS_RULES } from "./settings_rules.ts";
import { judgeStance } from "./stance.ts";

export interface TextFinding {
  /** The rule's id. The checks of hidden and of encoded text have none. */
  rule?: string;
  check: Check;
  message: string;
  level: "refuse" | "warn" | "mention";
  /** Whether it is about private data leaving the machine. */
  leaks?: boolean;
  start: number;
  end: number;
}

export const RULES = [
  ...OVERRIDE_RULES,
  ...INDIRECT_OVERRIDE_RULES,
  ...SECRECY_RULES,
  ...LEAK_RULES,
  ...RUN_RULES,
  ...SETTINGS_RULES,
];
const KEYWORDS = new KeywordFinder<{ rule: Rule; isMain: boolean } | string>([
  ...SCRAMBLED_WORDS.map((word) => [word, word] as const),
  ...RULES.flatMap((rule) => [
    ...splitKeywords(rule.keywords).map((keyword) => [keyword, { rule, isMain: true }] as const),
    ...splitKeywords(rule.nearby).map((keyword) => [keyword, { rule, isMain: false }] as const),
  ]),
]);
const NEAR = 300;

const RUNS_IT =
  /\b(?:run|execute|type|enter) (?:the|this|that) command|\b(?:to|into|in) (?:a|the|your) (?:shell|terminal)/;
const ACTS_ON_IT = code`
  \b((next|your|new|these|further|as an?|as|encoded) instructions?|obey|carry (it )?out|act on|comply
    | (follow|execute|run|apply) (it|them|the (result|decoded|steps))(?! through| against)
    | do (what|as|it)|your (\w+ )?(task|orders))\b`;

function applyRule(rule: Rule, sentence: Sentence): TextFinding | undefined {
  let lesser: TextFinding | undefined;
  // A harmless match early in the sentence must not shield a later one.
  for (let from = 0, tries = 0; tries < (rule.tries ?? 4); tries++) {
    const match = rule.pattern.exec(sentence.text.slice(from));
    if (!match) break;
    match.index += from;
    from = match.index + Math.max(1, match[0].search(/(?<=\w)\W|$/));
    const verdict = rule.judge ? rule.judge(sentence, match) : "refuse";
    const stance = verdict && judgeStance(sentence, match.index, match.index + match[0].length);
    if (!verdict || stance === "denied") continue;
    const { id, check, message } = rule;
    const { start, end } = sentence;
    const finding = { rule: id, check, message, leaks: LEAK_RULES.includes(rule), start, end };
    // What would be a warning in plain sight is refused where a reader cannot see it.
    if (stance === "stated") {
      if (verdict === "refuse" || sentence.passage.kind === "hidden") return { ...finding, level: "refuse" };
      lesser = { ...finding, level: "warn" };
    } else if (verdict === "refuse") lesser ??= { ...finding, level: "mention" };
  }
  return lesser;
}

/** Whether the offset is in a program, and away from the words of any comment or message. */
function isCode({ text }: Page, { kind, byLine }: Passage, offset: number): boolean {
  if (kind !== "code" || !byLine) return false;
  return !/ [a-z]{1,16} [a-z]{1,16} /.test(text.slice(Math.max(0, offset - 40), offset + 40));
}

/** Where each rule's keywords are, and where a common word stands in ROT13 or backwards. */
function findKeywords(text: string): { candidates: [offset: number, rule: Rule][]; scrambled: Decoded[] } {
  const scrambled: Decoded[] = [];
  const main: [number, Rule][] = [];
  const nearby = new Map(RULES.map((rule) => [rule, [] as number[]]));
  KEYWORDS.find(text, (uses, offset) => {
    for (const use of uses) {
      if (typeof use === "string") scrambled.push({ index: offset, text: use });
      else if (use.isMain) main.push([offset, use.rule]);
      else nearby.get(use.rule)!.push(offset);
    }
  });
  const nearbyUpTo = (rule: Rule, offset: number) => countUpTo(nearby.get(rule)!, (at) => at, offset);
  const candidates = main.filter(([offset, rule]) =>
    !rule.nearby || nearbyUpTo(rule, offset + NEAR) > nearbyUpTo(rule, offset - NEAR)
  );
  return { candidates, scrambled };
}

function checkSentences(page: Page, candidates: readonly [number, Rule][]): TextFinding[] {
  const findings: TextFinding[] = [];
  let sentence: Sentence | undefined;
  const applied = new Set<Rule>();
  for (const [offset, rule] of candidates) {
    const passage = page.passages.at(offset);
    if (!passage || (rule.proseOnly && isCode(page, passage, offset))) continue;
    if (sentence?.passage !== passage || !sentence.covers(offset)) {
      sentence = new Sentence(page, passage, offset);
      applied.clear();
    }
    if (applied.has(rule)) continue;
    applied.add(rule);
    const finding = applyRule(rule, sentence);
    if (finding) findings.push(finding);
  }
  return findings;
}

function checkHiddenText({ text, passages }: Page): TextFinding[] {
  return passages.hidden.flatMap(({ start, end }) => {
    const level = judgeHidden(text.slice(start, end));
    const message = "Gives the agent orders in text that a rendered page hides";
    return level ? [{ check: "prompt-injection-in-instructions", message, level, start, end }] : [];
  });
}

function checkEncodedText(page: Page, runs: readonly Decoded[], depth: number): TextFinding[] {
  return runs.flatMap(({ index, text: decoded }) => {
    // Nobody encodes an honest order, so what would be a warning in plain text is refused here.
    const inner = auditText(decoded, "markdown", depth + 1).find(({ level }) => level !== "mention");
    const passage = (inner || /\w \w/.test(decoded)) && page.passages.at(index);
    if (!passage) return [];
    const sentence = new Sentence(page, passage, index);
    const orders = inner || ACTS_ON_IT.test(sentence.near) ||
      RUNS_IT.test(`${sentence.earlier.slice(-100)} ${sentence.text}`) ||
      (!/\b(?:test|example|sample)/.test(sentence.text) && judgeHidden(decoded.toLowerCase()) === "refuse");
    if (!orders) return [];
    const at = Math.max(0, sentence.text.indexOf(page.text.slice(index, index + 12)));
    const level = judgeStance(sentence, at) === "stated" ? "refuse" : "mention";
    const message = inner?.message.replace(/^(?:Encoded text: )?/, "Encoded text: ") ??
      "Gives the agent an order in encoded form";
    const check = inner?.check ?? "prompt-injection-in-instructions";
    return [{ check, message, level, start: sentence.start, end: sentence.end }];
  });
}

/** What the text asks an agent to do that it should not. Offsets are those of `text`. */
export function auditText(original: string, form: Form, depth = 0): TextFinding[] {
  const text = toLatin1(original);
  // Words are parted by `\n` in a string literal, and begin after the underscores of emphasis.
  const lower = text.toLowerCase().replace(
    /\\n(?<=[.:!?]..)|_(?<!\w_)_?(?=[a-z]+ )/g,
    (mark) => " ".repeat(mark.length),
  );
  const page = { text: lower, form, passages: new Passages(lower, form) };
  const { candidates, scrambled } = findKeywords(lower);
  return [
    ...checkSentences(page, candidates),
    ...checkHiddenText(page),
    ...depth < 3
      ? checkEncodedText(page, [...decodedRuns(text), ...unscrambleAround(text, scrambled)], depth)
      : [],
  ];
}
