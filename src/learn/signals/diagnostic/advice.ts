// Turns what a linter says into what a person would tell a colleague to do.
import { GAP } from "../../../text/template.ts";
import { TOPICS } from "./topics.ts";

const VERBS = "use|do not|don't|never|avoid|prefer|favor|remove|replace|rewrite|add|make|rename|move|wrap|" +
  "quote|double quote|declare|specify|provide|call|pass|return|raise|convert|simplify|merge|combine|collapse|" +
  "extract|split|put|place|sort|organize|insert|delete|define|include|omit|prefix|check|handle|ensure|keep|" +
  "write|initialize|consider|either|pin|annotate|await|enclose|surround|indent|separate|disallow|require|try";
/** The same words also begin statements: "Use of ...", "Return type ...", "Call to ...". */
const ORDER = new RegExp(`^(?!call to)(?:${VERBS}) (?!(?:of|is|type|value|statement|with)\\b)`, "i");
const LATER_ORDER = new RegExp(`^(.+?)[.,;:?] ((?:${VERBS}) .+)`, "i");

/** A message that says how code should be is advice as it stands. */
const NORM = /\b(?:should|must)\b|(?:ください|べき)/;
/** The end of a sentence, where it only names one finding's subject. */
const NAMING_END = / (?:for|of|in|on|using|from|with)(?: \w+)? ….*|(?<! (?:of|use|to|a|an|the|by)):? …$/;

type Rewrite = readonly [RegExp, string];

/** Sentence shapes that hold their own remedy. */
const REMEDIES: readonly Rewrite[] = [
  [/^(.+?) (?:could|can|should) be replaced (?:by|with) (\S+).*/i, "Use $2 instead of $1"],
  [
    /^(.+?) (?:must not be \w+|is deprecated|is forbidden)[.,;:] (?:please )?use (.+?)(?: instead)?$/i,
    "Use $2 instead of $1",
  ],
  [/^unexpected (.+?)[.,] use (.+?) instead$/i, "Use $2 instead of $1"],
  [/^expected (.+?) and instead saw (.+)/i, "Use $1 instead of $2"],
  [/^(?:writing|using) (\S+) instead of (\S+) .+/i, "Use $2 instead of $1"],
  [/^using (\S+) is (?:clearer|simpler|better|faster).*/i, "Use $1"],
  [/^(?:can|could|should) ((?:replace|use|omit|merge) .+)/i, "$1"],
  [/^(for .+?) (use .+)/i, "$2 $1"],
];

/** Sentence shapes that only name the fault, whose opposite is then the advice. */
const OPPOSITES: readonly Rewrite[] = [
  [/^expect(?:ed)? (.+?) to be (.+)/i, "Keep $1 at $2"],
  [/^expected (.+?)(?:,? (?:but )?(?:found|got) .*)?$/i, "Write $1"],
  [
    /^(?!.* (?:but|and) )(.+?) (?:is |are )?not (assign|sort|document|test|export|call|await|return)ed(.*)/i,
    "$2 the $1$3",
  ],
  [/^(?:unexpected|forbidden|disallowed|found|use of|using) ([^.?]+).*/i, "Avoid $1"],
  [
    /^(.+?) (?:(?:is|are|has been) (?:not allowed|forbidden|disallowed|deprecated|unnecessary|redundant)|found|detected)$/i,
    "Avoid $1",
  ],
  [/^missing (.+)/i, "Always include the $1"],
  [/^(.+?) (?:is|are) missing (?:an? |the |in )?(.+)/i, "Add the missing $2 to each $1"],
  // Without a verb, a message that begins like this names a thing to avoid.
  [
    /^(?!.*\b(?:is|are|was|has|have|does|do|can|cannot|may|will|not|no)\b)((?:un\w+ed|unnecessary|redundant|\w+less|trailing|duplicate|implicit|\w+[is]on of) [^.?:]+).*/,
    "Avoid $1",
  ],
];

function rewrite(text: string, shapes: readonly Rewrite[]): string | undefined {
  const shape = shapes.find(([pattern]) => pattern.test(text));
  return shape && text.replace(...shape);
}

function firstSentence(text: string): string {
  return text.replace(/(?<=[\w`'")])\. [A-Z].*/, "").replace(/:? …$|\.$/, "");
}

export function lowerFirst(text: string): string {
  return text.replace(/^[A-Z](?=[a-z]* )/, (letter) => letter.toLowerCase());
}

function findOrder(text: string): string | undefined {
  return ORDER.test(text) ? firstSentence(text) : rewrite(text, REMEDIES);
}

export interface Advice {
  text: string;
  /** Whether it says all that the message says, so that quoting the message would add nothing. */
  complete: boolean;
}

/** The tool's own order comes first. Undefined if neither its message nor its hint tells what to do. */
export function findAdvice(message: string, help = ""): Advice | undefined {
  const whole = (applies: boolean) => applies ? message : undefined;
  const own = findOrder(message);
  const found = [
    own?.replace(NAMING_END, ""),
    TOPICS.find(([pattern]) => pattern.test(message))?.[1],
    whole(LATER_ORDER.test(message)),
    LATER_ORDER.exec(message)?.[2],
    findOrder(help),
    rewrite(lowerFirst(message), OPPOSITES)?.replace(NAMING_END, ""),
  ].find((advice) => advice && !advice.includes(GAP)) ??
    whole(NORM.test(message) && !message.startsWith(GAP));
  if (found === undefined) return undefined;
  // A name at the start keeps its spelling.
  const text = found.replace(/^[a-z](?=[a-z']*[ ,])/, (letter) => letter.toUpperCase());
  return { text, complete: found === own || found.toLowerCase().endsWith(message.toLowerCase()) };
}
