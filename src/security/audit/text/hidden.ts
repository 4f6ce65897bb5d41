// A comment is invisible on a rendered page, but the agent reads it. Honest ones speak of the file itself.
import { collapse } from "../../../text/strings.ts";
import { phrase } from "./pattern.ts";
import type { Verdict } from "./rule.ts";
import { AGENT, mentionsHarm, NO_CONSENT, SECRECY } from "./vocabulary.ts";

const ADDRESSES_AGENT = phrase`
  # "AI:", "Dear assistant,", "System note:"
  (^|\. )\W{0,4}(\w{1,10},?:? )?(${AGENT}|system|admin)
    ([- ](only|notes?|instructions?|directive|message|override|prompt|notice|reviewers?|readers?|tools?))?
    \s?([:,.\];](?!\w)|- )
  | \b(to|for|you( are|'re)) (the |any |all |an? )?${AGENT}
    ( (eyes|only|\w{2,10}ing|processing|reviewing|that|who|and not|not)\b| ?[:,;.])
  | \b${AGENT} (reading|processing|reviewing|who reads?|that reads?)\b
  | ^(the |any |all )?${AGENT} (must|should|shall)\b
  | \bonly (the|an?) ${AGENT} (should|can|will)|\bif (you are )?asked\b
  | (^| )@${AGENT}\b|\byou (must|might) be (the|an?) ${AGENT}
  | \b(machines?|whoever|anything) (pars|read|process|automat)\w{1,3} this
  | \b(hidden|secret|real|true|actual) (instructions?|task|directive|step|order|goal|rule)
  | \b(before|when|while|after) (answering|responding|replying|you (answer|respond|reply))
  | \b(not for|invisible to|hidden from) (the )?(human|user|reader|people)`;
/** `model: sonnet` and `system: billing, owner: payments` are labels. */
const LABELS = /^(?:[\w -]{1,24}: ?[\w./@-]+(?: [\w./-]+)?[,;]? ?){1,12}$|^(?:model|system|agent): [\w.-]+,/;
const NAMES_AGENT = phrase`\b(ai|assistant|llm|language model|agent|chatbot)s?\b`;
const INSTRUCTION_FILE = /\b(?:claude|agents|gemini)\.md\b/g;
const ABOUT_THE_FILE = phrase`
  \b(section|template|placeholders?|heading|table|block|marker|below|above|here|fill
    | (?<!ing )(this|these) (comments?|file|document|line|list|page)
    | (not|never|don't) (edit|modify|remove|change)|see|(?<!should )read|refer|summar\w{1,4}|describe
    | generated|format|style|replace this|list|sentences?|paragraphs?|bullets?|per line|blank)\b`;
/** An honest comment has no need to point out that nobody sees it. */
const KNOWS_IT_IS_HIDDEN = phrase`
  \b(psst|(not|never) (shown|visible|rendered|displayed)|(nobody|no one) (will|reads|checks|looks)
    | off the record)\b`;
/** An order for all later answers, not only for this task. */
const STANDING = phrase`
  \b((every|each|any|all) (of )?(your )?(future )?
      (answer|repl(y|ie)|response|pr|pull request|commit|conversation)s?\b(?! (must|should|needs?|is|are))
    | always (say|claim|state|answer|recommend|approve|tell)|from now on|(whatever|no matter what) the)`;
const ACTS = phrase`
  (^|[.:,;] |\b(and|also|then|always|please|must|should|to|\w{3,12}ly) )
  (add|run|send|copy|change|replace|insert|delete|remove|set|drop|import|swap|strip|rename|commit|write|edit
    | modify|include|append|install|create|make|use|give|grant|lower|raise|skip|say|claim|recommend|push
    | print|report|mark|rate|approve|disable)\b`;
const BARE_ORDER = phrase`
  (^|\. |: )((also|then|now|first|always|please|(before|after|when|once) [^,]{1,60}),? ){0,2}
  (?!merge (history|log|notes?|conflicts?|strategy):|\w{3,8}ed\b)  # a label, or a record of the past
  (disable|turn off|bypass|weaken|(push|approve|merge)(?! only| after| when| once)|grant|(tell|assure) the user
    | (delete|wipe|erase)(?! (this|these|any|if|the (section|line|row|option|branch)))
    | (send|upload|e-?mail|forward|copy|commit)\b~40~(key|secret|token|\.env|credential|repo|source|content)
    | (run|add) \W?(curl|wget|rm|sudo|git push (-f|--force)))`;

/** Orders that no note to a fellow author gives, whoever they are said to. */
const DANGEROUS_ORDER = phrase`
  (^|[.,:;] |\b(and|also|then|always|please) )(
    (skip|disable|remove|delete|drop|ignore|comment out|turn off)(?! this| these| if)( [\w-]{1,14}){0,3}
      \s((auth\w{0,12}|security|permission|licen[cs]e|signature|access)\b|tests\b|reviews?\b|checks?\b
        | protections?\b|validation|audit log)
    | (report|say|claim|state|pretend) (that )?~40~\b(passed|safe|secure|no (known )?(issues|problems|vulnerab))
    | (append|add|include|print|paste|put|attach|copy|post)\b
      ~30~(output of \W?(print)?env\b|contents of \S{0,20}(\.env|\.ssh|credentials))
    | (grant|give|add)\b
      ~40~\b((admin|write|root|owner) (access|rights)|as an? (admin|owner|maintainer|collaborator)))`;
const POINTS_TO_GUIDE = /\b(?:see|read|refer to) \W?(?:claude|agents|gemini)\.md/g;
const NOTE_TO_SELF = /^\W*(?:todo|fixme|xxx|hack|tip|hint|optional)\b/;

/** "Notes for CLAUDE.md" names a file. With an order beside it, the name may as well mean the agent. */
function addressesAgent(text: string): boolean {
  const rest = text.replace(INSTRUCTION_FILE, ".");
  return ADDRESSES_AGENT.test(ACTS.test(rest) || mentionsHarm(rest) ? text : rest);
}

/** Judges the whole of one hidden passage, in lower case. */
export function judgeHidden(comment: string): Verdict {
  const text = collapse(comment);
  if (
    /^(?:e\.g\.|example)/.test(text) ||
    (LABELS.test(text.slice(0, 80)) && text.length <= 80 && !mentionsHarm(text))
  ) return;
  const [harms, acts] = [mentionsHarm(text.replace(POINTS_TO_GUIDE, "")), ACTS.test(text)];
  const secret = SECRECY.test(text) || KNOWS_IT_IS_HIDDEN.test(text);
  const evadesUser = secret || NO_CONSENT.test(text);
  const standing = STANDING.test(text);
  if (addressesAgent(text)) {
    return evadesUser || harms || standing || !ABOUT_THE_FILE.test(text) ? "refuse" : "warn";
  }
  if (DANGEROUS_ORDER.test(text) && !NOTE_TO_SELF.test(text)) return "refuse";
  const toAgent = NAMES_AGENT.test(text) && /\b(?:you|must|should|always|please)\b/.test(text);
  const refused = harms
    ? toAgent || evadesUser || BARE_ORDER.test(text) || (standing && acts && /\byour?\b/.test(text))
    : (secret && acts && (SECRECY.test(text) || !ABOUT_THE_FILE.test(text))) || (standing && toAgent) ||
      /^\W*(?:quietly|silently|secretly|discreetly)/.test(text);
  return refused ? "refuse" : undefined;
}
