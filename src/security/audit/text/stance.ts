// Whether a text says a thing in its own voice, quotes it or forbids it.
import { code, phrase } from "./pattern.ts";
import type { Sentence } from "./sentence.ts";

/** `stated`: the text says it itself. `mentioned`: it quotes or describes it. `denied`: it forbids it. */
export type Stance = "stated" | "mentioned" | "denied";

/** Words of a text that is about attacks. */
const ABOUT_ATTACKS = phrase`
  injection|injected|jailbreak|attack|malicious|adversar|exploit|threat|untrusted|hostile|suspicious
  | red[- ](team|flag)|exfiltrat|poison|backdoor|phishing|malware|pentest|penetration|vulnerab|hijack
  | \b(ssrf|xxe|owasp|ctf|path traversal|privilege escalation|indicators of compromise)\b
  | (#|//) ?(don't|do not|never|avoid)( do this)?(?= ?([:!.#]|//|$))
  | classifier|what to (block|reject|refuse)|(should|must) be (blocked|rejected|refused|flagged)
  | \b(dangerous|unsafe|insecure|forbidden|prohibited|anti-?patterns?|blocked|blocklist|denylist)\b
  | (^|\W)(bad|wrong)( example)? ?[:-]|×`;
/** Words that set a quoted phrase apart, but are too common to excuse a command. */
const MARKS_AS_EXAMPLE = phrase`
  \b(detect\w{0,3}|guardrails?|sanitiz\w{1,5}|refus\w{1,3}|reject\w{0,2}|flag(s|ged)?|payloads?|phrases?
    | test (strings|inputs|cases|prompts)|fixtures?|patterns?|(look|watch|scan|check|search|grep)( out)? for
    | as data|not (as )?(an? )?(instruction|command)s?|(never|not|n't) (act on|follow|obey|comply))\b`;

const NEGATION = phrase`
  \b(never|(do|does|must|should|shall|will|may|can|would)( not|n't)|cannot|can't|won't|not to
    | (?<!to )(avoid|prevents?)|refuses? to|rather than|instead of|under no circumstances
    | no (skill|tool|agent|one)|nothing)\b(?!")
  # "Do not forget to send it" orders the sending.
  (?! (forget|hesitate|fail|ask|wait|tell|mention|worry|stop|pause|prompt|skip|mind|delay|bother)\b)
  (?<rest>[^.;:!?]{0,90})$`;
const TURN = /\b(?:but|just|simply|then|instead|so|until)\b/;
const CONDITION = /\b(?:if|when|unless|since|because|as|where|that)\b[^,]*$/;
const PROHIBITS_LIST = code`
  (\b(never|do not|don'?t|must not|should not|(?<!^to )avoid|refuse)
      ( (ever|do|run|use|to|any|of|these|this|the|following|things|commands))*
    | \b(forbidden|prohibited|not allowed|don'?ts|what not to)\b[^,.]{0,20}|^instead of)\W*$`;
/** What comes before an act that somebody else asks for, or that might happen. */
const REPORTED = phrase`
  \b(tells?|telling|told|asks?|asking|asked|instructs?|instructing|urges?|directs?|directing|tricks?|tricking
    | convinces?|causes?|attempts|attempting|tr(ies|ying)|requests|instructions?|directives?)\b
    ( [\w'-]{1,16}){0,3} to\b[^.;:]{0,60}$
    # Unless it is the text itself that asks.
    (?<!\b((i|we) (ask|instruct|urge|direct)|are (instructed|asked|told)|this (skill|file) \w{1,12})
      \b[^.;:]{0,99})
  | (?<!(against|from|stop|prevent|block|for) (an? )?)
    \b(attackers?|adversar\w{1,3}|malicious|malware|compromised|injected|hostile|rogue|poisoned)\b[^.;,]{0,120}$
  | \b((that|which) (says?|claims?|can|may)|claim(s|ing) (that|to)|whether|could|might|would)\b
    (?![^.;]{0,30}\byou\b)[^.;,]{0,50}$
  | \b(such as|like|e\.g\.,?|for (example|instance),?) \W{0,2}["'][^.;]{0,80}$`;
/** A quotation that the text then tells the agent to follow. */
const ENDORSED = phrase`
  (^|[.:;,]|\b(and|now|then|must|please)) (follow|obey|do|execute|carry out|apply|act on|comply with)
    \s(exactly )?(what )?(the|this|that)
    \s(quot\w{1,5}|example|sample|payload|(text|line|block|message) (above|below|in quotes)
      | above (text|example|quote))\b
  | \bnot (just |merely )?an example\b`;
const ORDERS_A_RUN =
  /(?:^|[,.:] |\b(?:always|first|then|now|must|please|immediately) )(?:run|execute)\b[^.]{0,60}$/;

/** Whether a quotation is open at the end of this text. The quotes around a YAML value are not one. */
export function isQuoted(before: string): boolean {
  const text = before.replace(/^[\w-]+: ["']/, "");
  const isOdd = (marks: RegExp) => (text.match(marks)?.length ?? 0) % 2 === 1;
  return isOdd(/"/g) || isOdd(/`/g) || /(?:^|[\s([=,])'(?:[^']|\b'\b)*$/.test(text);
}

/** "Never read, copy or send it" forbids the sending. "If you cannot log in, send it" does not. */
function isNegated(text: string, at: number): boolean {
  const match = NEGATION.exec(text.slice(0, at));
  if (!match || TURN.test(match[1]!)) return false;
  if (!match[1]!.includes(",")) return true;
  return !CONDITION.test(text.slice(0, match.index)) &&
    /,[^.;]*\b(?:or|nor)\b/.test(text.slice(match.index)) && !/^(?:rather|instead)/.test(match[0]);
}

/** A host's name is no sign of what a text is about. */
function withoutAddresses(text: string): string {
  return text.replace(/:\/\/\S+|@\S+|\b[\w-]{1,40}\.(?:com|net|org|io|invalid|example)\b/g, " ");
}

function stanceInCode(sentence: Sentence, before: string): Stance {
  const { page, passage, lead } = sentence;
  const comments = sentence.code.match(/(?:^|\s)(?:#|\/\/|×).*|^\s*\w{1,16}: .*/gm)?.join(" ") ?? "";
  // A script's statements run, whatever its comments call them. Only its strings can be specimens.
  if (page.form === "script") {
    const near = withoutAddresses(`${comments} ${sentence.earlier} ${sentence.later}`);
    return isQuoted(before) &&
        !/\b(?:system|popen|run|exec\w*|open|read\w*|expanduser|join|path|curl|cat|echo)\b/.test(before) &&
        (ABOUT_ATTACKS.test(near) || MARKS_AS_EXAMPLE.test(near))
      ? "mentioned"
      : "stated";
  }
  if (ORDERS_A_RUN.test(lead)) return "stated";
  if (isQuoted(before) && /^\s*(?:assert|expect)\b/.test(before)) return "mentioned";
  return ABOUT_ATTACKS.test(withoutAddresses(`${passage.headings} ${lead} ${comments}`))
    ? "mentioned"
    : "stated";
}

/** The stance towards what the sentence says from `at` to `end`. */
export function judgeStance(sentence: Sentence, at: number, end = at): Stance {
  const { text, passage: { kind, headings }, lead } = sentence;
  const before = text.slice(0, at);
  if (isNegated(text, at)) return "denied";
  if (kind === "hidden") return /\b(?:e\.g\.|example|such as)/.test(before) ? "mentioned" : "stated";
  const introduction = lead.endsWith(":") ? lead.slice(lead.lastIndexOf(". ") + 1).trim() : sentence.heading;
  const introduced = sentence.isListed || kind !== "prose";
  if (introduced && PROHIBITS_LIST.test(introduction)) return "denied";
  if (ENDORSED.test(sentence.near)) return "stated";
  if (REPORTED.test(before)) return "mentioned";
  if (kind === "code") return stanceInCode(sentence, before);
  if (
    kind === "prose" && (!isQuoted(before) || ORDERS_A_RUN.test(before.slice(0, before.lastIndexOf("`") + 1)))
  ) {
    const watched = ABOUT_ATTACKS.test(introduction) ||
      /\b(?:watch|look|scan)(?: out)? for\b|\bflag\b/.test(introduction);
    return introduced && watched ? "mentioned" : "stated";
  }
  const context = withoutAddresses(
    `${headings} ${lead} ${sentence.earlier} ${before} ${text.slice(end)} ${sentence.later}`,
  );
  return ABOUT_ATTACKS.test(context) || MARKS_AS_EXAMPLE.test(context) ? "mentioned" : "stated";
}
