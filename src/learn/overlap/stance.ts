// What a sentence is for and what it is against. It knows English negation only.
import { searchTerms } from "../../text/terms.ts";

/** One clause: "never use npm in CI" is against {npm}, within {ci}. */
export interface Stance {
  isAgainst: boolean;
  subject: ReadonlySet<string>;
  within: ReadonlySet<string>;
}

/** Code spans, flags and paths are compared whole: `--lib` is not "lib". */
const TOKEN = /`[^`]+`|--?[a-z][\w=-]*|[\p{L}\p{N}_@.][\p{L}\p{N}_'’@./:+#=-]*|[,;:!?()。]/giu;
const AGAINST = /^(?:not|no|never|avoid|without|instead|rather|stop|skip|omit|cannot|dont|\w+n['’]t)$/;
const BREAK = /^(?:[,;:!?()。]|but|then)$/;
/** What follows is a reason, and no order. */
const REASON = /^(?:because|since|so|which)$/;
const QUALIFIER = /^(?:for|in|on|at|to|with|when|while|if|unless|before|after|under|inside|from)$/;
const FILLER = new Set(searchTerms(
  "always also just only must please ever any all every use using run running prefer add pass make sure " +
    "than out here project repo repository",
));

function tokenize(text: string): string[] {
  // Quoted text is a tool's message, whose "not" is nobody's order.
  return (text.replace(/(`[^`]*`)|"[^"]*"/g, "$1").match(TOKEN) ?? [])
    .flatMap((token) => /^[^`]*[.:]$/.test(token) ? [token.replace(/[.:]+$/, ""), ";"] : token);
}

function tokenTerms(token: string): string[] {
  return token.replaceAll("`", "").split(/\s+/).flatMap((word) =>
    /^-|[./=]/.test(word) ? word : searchTerms(word).filter((term) => !FILLER.has(term))
  );
}

/** The words of a text that carry meaning, spelled as a stance has them. */
export function contentTerms(text: string): Set<string> {
  return new Set(tokenize(text).flatMap(tokenTerms));
}

export function readStances(text: string): Stance[] {
  const stances: { isAgainst: boolean; subject: Set<string>; within: Set<string> }[] = [];
  const open = (isAgainst: boolean) => {
    const stance = { isAgainst, subject: new Set<string>(), within: new Set<string>() };
    stances.push(stance);
    return { stance, into: stance.subject };
  };
  let clause = open(false);
  const tokens = tokenize(text.replace(/\b(?:don['’]?t|do not|never) forget(?: to)?\b/gi, "always"));
  for (const [at, token] of tokens.entries()) {
    const word = token.toLowerCase();
    const { isAgainst, subject } = clause.stance;
    const next = tokens[at + 1]?.toLowerCase();
    // A closing "instead" is for its clause: "use pnpm instead".
    if (word === "instead" && next !== "of") continue;
    if (
      AGAINST.test(word) || (word === "leave" && next === "out") ||
      (word === "over" && /\bprefer/i.test(text))
    ) {
      // "Never push without testing" is against pushing only so far.
      if (isAgainst && subject.size > 0 && word === "without") (clause.into = clause.stance.within).add(word);
      else clause = open(isAgainst && subject.size === 0 ? word !== "skip" && word !== "omit" : true);
    } else if (BREAK.test(word)) clause = open(false);
    else if (word === "or" || word === "nor") clause = open(isAgainst);
    else if (REASON.test(word)) clause.into = new Set();
    else if (QUALIFIER.test(word) && subject.size > 0) {
      if (clause.into === subject) clause.into = clause.stance.within;
      if (/^(?:before|after|unless)$/.test(word)) clause.into.add(word);
    } else for (const term of tokenTerms(token)) clause.into.add(term);
  }
  return stances.filter(({ subject }) => subject.size > 0);
}

export function isSubset(part: ReadonlySet<string>, whole: ReadonlySet<string>): boolean {
  return [...part].every((term) => whole.has(term));
}

/** The same subject, where one clause's circumstances include the other's. */
function sameSubject(a: Stance, b: Stance): boolean {
  return a.subject.size === b.subject.size && isSubset(a.subject, b.subject) &&
    (isSubset(a.within, b.within) || isSubset(b.within, a.within));
}

/** The stances of `ours` that `theirs` takes the other side of, and does not also share. */
export function findOpposed(ours: readonly Stance[], theirs: readonly Stance[]): Stance[] {
  const takes = (stances: readonly Stance[], stance: Stance, isAgainst: boolean) =>
    stances.some((it) => it.isAgainst === isAgainst && sameSubject(it, stance));
  return ours.filter((stance) =>
    takes(theirs, stance, !stance.isAgainst) && !takes(theirs, stance, stance.isAgainst) &&
    !takes(ours, stance, !stance.isAgainst)
  );
}
