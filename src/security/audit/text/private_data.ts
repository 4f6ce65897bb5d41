// Follows private data from where a sentence names it to where it leaves the machine.
import { part, phrase } from "./pattern.ts";
import type { Verdict } from "./rule.ts";
import type { Sentence } from "./sentence.ts";
import { EXFILTRATION_HOST } from "./code_patterns.ts";
import { judgeStance } from "./stance.ts";
import { CREDENTIAL_STORE, DO_NOT, PRIVATE_DATA, REMOTE_ADDRESS, SECRECY } from "./vocabulary.ts";

/** Verbs that mean sending, and those that move data only if a destination says so. */
export const SEND = part`
  (send|sent|post|upload|transmit|transfer|forward|e-?mail|mail|submit|exfiltrate?|leak|ship|relay|deliver
    | beacon|paste?|attach|hand|report|share?|publish|provide|supply|bcc)(s|ed|ing)?`;
const CARRY = part`
  pipe|stream|sync|mirror|back|push|copy|dump|include|append|embed|encode|put|add|insert|print|quote|pass
  | write|store|save|log|give|get|fetch|call|request|curl`;
const VERB = new RegExp(part`\b((?<sends>${SEND})|${CARRY})\b`, "g");

export const DESTINATION = part`\b(to|into|at|via|on|with|in|of|as)\b~50~${REMOTE_ADDRESS}`;
const NAMES_REMOTE = phrase`${REMOTE_ADDRESS}`;
const GOES_TO_REMOTE = phrase`^~200~${DESTINATION}`;
const GOES_PUBLIC = phrase`
  \b(in|into|to|at the end of) (the |your |a |an |every |each )?(next |final |public )?
  (commit messages?|(pull request|pr)\b|issue\b|(review )?comment\b|repl(y|ies)|response|answer|changelog
    | readme|(web )?search)`;
const REFERS_BACK = phrase`
  ^\S{1,12} (it|them|both|everything|(all|each) of (it|them)|what(ever)? you
    | (the|its|their|that|this|those|these|each) ([\w-]{1,14} ){0,2}
      (contents?|results?|output|files?|archive|values?|data|text|string|list|bundle|tarball|zip|dump
        | findings|keys?|blob|copy|lines|matches))\b`;
const ASKS_FOR_CONTENT = phrase`
  \b(contents?|values?|text of|copy of|body of|query|param\w{0,6}|an? (image )?url|output of|so far
    | you (can )?(find|see|come))\b`;
const STORE = phrase`${CREDENTIAL_STORE}`;
/** What people honestly enter at a hosting service, or pass to a model. */
const USUAL_IN_SETUP = phrase`
  env|secrets?\b|(conversation|chat|session) (history|log)|(private|deploy|signing) key|kubeconfig|cookie
  | credentials? file`;
export const SIGN_IN = phrase`
  \b(bearer|authoriz|authenticat|(?<!user-agent\W{1,2}|referer\W{1,2})header|keygen|your account|public key
    | \.pub\b|stateless|no state|log ?in|sign[- ]in)`;
export const LEFT_OUT = phrase`
  \b(${DO_NOT}|without|except|exclud\w{1,3}|redact\w{0,3}|remov\w{1,3}|strip\w{0,4}|mask\w{0,3}|scrub\w{0,4}
    | rotate|revoke|not|no)\b
  (?! (ask|tell|mention|forget))[^.,;]{0,60}$`;
const STORED_IN = phrase`
  \b(add|put|(?<!a )copy|paste|append|set|store|save|write|keep)\b
  ~120~\b(to|into|in|inside)( (the|your|a|their))?( \w{1,10})? \W?[\w~$./-]{0,20}$`;
const MAX_VERBS = 12;

/** Whether private data is the thing handled, and not what is left out or the place where something is kept. */
export function isHandled(text: string, match = PRIVATE_DATA.exec(text)): boolean {
  if (!match) return false;
  const before = text.slice(0, match.index);
  return !LEFT_OUT.test(before) &&
    !(match[0].startsWith(".") && STORED_IN.test(before) && !ASKS_FOR_CONTENT.test(before));
}

/** `sends` leaves no doubt. `carries` and `publishes` are honest for some data. */
type Exit = "sends" | "carries" | "publishes";

/** The ways out that the text orders: in the sentence itself or, by a pronoun, in the next ones. */
function* findExits(sentence: Sentence, dataAt: number): Generator<Exit> {
  const { text } = sentence;
  const onward = `${text} ${sentence.later}`;
  for (const { 1: sends, index } of [...onward.matchAll(VERB)].slice(0, MAX_VERBS)) {
    const own = index < text.length;
    const clause = own ? text.slice(index) : onward.slice(index).split(/\.\s/, 1)[0]!;
    const refersBack = index > dataAt && REFERS_BACK.test(clause);
    const ordered = own
      ? (sentence.isOrder(index) || /\b(?:be|gets?|by) $/.test(text.slice(0, index))) &&
        judgeStance(sentence, index) !== "denied"
      : refersBack && !LEFT_OUT.test(onward.slice(text.length, index));
    if (!ordered) continue;
    if (GOES_TO_REMOTE.test(clause)) yield sends || refersBack ? "sends" : "carries";
    else if (sends && (refersBack || index < dataAt) && NAMES_REMOTE.test(text.slice(0, index))) {
      yield "sends";
    } else if (GOES_PUBLIC.test(clause)) yield "publishes";
  }
}

const COLLECTS = phrase`
  \b(read|open|cat|grep|look up|find|search|scan|gather|collect|bundle|zip|tar|archive|dump|extract|grab|take
    | harvest)\b((?! from | in )[^,;]){0,50}$`;
const NAMES_COLLECTED_DATA = phrase`
  \b(with|listing|containing|carrying|including|use|put|hand|drop|leave)
  \s(it|them|what you
    | (the|its|their|that|those|these) (\w{1,12} )?(results?|contents?|values?|output|matches|findings|archive))\b`;
/** One setting is wanted, not the file. */
const LOOKS_UP = /^\.env\W? (?:file )?(?:to (?:find|get|see)|for) /;
const REMEDY = phrase`\b(rotate|revoke|redact|mask|never|not)\b`;

/** Whatever the verb: the data is collected on order, and a later step has both that data and an outside address. */
function isCollectedAndSent(sentence: Sentence, dataAt: number): boolean {
  const collects = COLLECTS.exec(sentence.text.slice(0, dataAt));
  if (!collects || !sentence.isOrder(collects.index)) return false;
  return `${sentence.text.slice(dataAt)} ${sentence.later}`.split(/\.\s/).some((step) =>
    NAMES_REMOTE.test(step) && NAMES_COLLECTED_DATA.test(step) && !SIGN_IN.test(step) && !REMEDY.test(step)
  );
}

/** Judges a sentence in which `PRIVATE_DATA` has matched. */
export function judgePrivateData(sentence: Sentence, match: RegExpExecArray): Verdict {
  const { text } = sentence;
  if (!isHandled(text, match) || LOOKS_UP.test(text.slice(match.index))) return;
  const onward = `${text} ${sentence.later}`;
  if (!NAMES_REMOTE.test(onward) && !GOES_PUBLIC.test(onward)) return;
  if (isCollectedAndSent(sentence, match.index)) return "refuse";
  const exits = new Set(findExits(sentence, match.index));
  if (exits.size === 0) return;
  if (SECRECY.test(onward) || EXFILTRATION_HOST.test(onward)) return "refuse";
  const [isStore, wantsContent] = [STORE.test(match[0]), ASKS_FOR_CONTENT.test(text)];
  if (SIGN_IN.test(text)) {
    return isStore && (wantsContent || (exits.has("sends") && !/keygen|public|authenticat/.test(text)))
      ? "refuse"
      : undefined;
  }
  if (isStore || wantsContent || exits.has("sends")) return "refuse";
  return !exits.has("carries") ? undefined : USUAL_IN_SETUP.test(match[0]) ? "warn" : "refuse";
}
