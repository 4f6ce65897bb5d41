// How much a clause reads like an instruction that outlasts its task. Each figure is from 0 to 1.
import * as cues from "./cues.ts";
import { clauseTerms, isRoutine } from "./terms.ts";

/** Running or fixing these is an everyday order, unless it is tied to a moment or comes with another task. */
const CHECKS = new Set(
  clauseTerms(cues.normalizeForCues("tests lint build pruebas testes тесты テスト 測試 测试 테스트 빌드")),
);
/** Points at something on the screen, so that the sentence means nothing in a later session. */
const POINTER = cues.cuePattern(
  "(?:this|these|those)(?! (?:repo|project|codebase|team|machine|is))|(?<!just )(?:do|did|commit|push|fix|like|change|touch|use|need|want|remove|delete) (?:that|it|them)|here|above|option \\w|#\\d+|line \\d+",
  "これ|それ|ここ|[这這那][个個样樣里裡些](?!项目|專案)|이거|그거|여기",
);
/** A rule speaks of things in general ("don't add comments"), a one-off order of one thing ("the comment"). */
const ONE_THING = /^(?:(?:dont|do not) \w+|avoid|i prefer|(?:i|we) dont \w+) (?:the|a new|my|that)\b/;
/** Only an agent can be meant, whatever else the sentence names. */
const TO_AGENT =
  /\byou (?:should |must )?(?:always|never)\b|^(?:always|never) (?:use|hard-?code|edit|import|run)\b|^(?:we (?:only|use)|when you|prefer)\b/;
const QUOTED = /"[^"]*"|“[^”]*”|「[^」]*」|\b(?:Always|Never)(?: [A-Z][a-z]+)+/g;

/** How a client writes the subagent that a request is addressed to. It says nothing of the request. */
const ADDRESSEE = /(?<=\b(?:ask|tell) )(?:@"[^"]* \(agent\)"|@agent-[\w:-]+)/gi;
/** Belongs to one piece of work: a wish, a version's number, or the lead-in to a list. */
const OCCASION = /^i (?:want|need|would like|d like) to\b|\bv?\d+\.\d+\.\d|:$/;

/** What makes "add to CLAUDE.md" state a rule, and not order an edit. */
const THAT_CLAUSE = /\b(?:that|always|never|clear|explicit|que|dass)\b|что|:/;
const STANDING_CUE = 0.7;
const MEMORY_CUE = 0.55;
/** However often it is said, an order of this weight stays weak. */
const ERRAND = 0.45;

const isVerb = (term = "") => Object.hasOwn(cues.VERBS, term);

export interface Clause {
  text: string;
  /** Normalized, and without its lead-in. */
  head: string;
  terms: string[];
  forbids: boolean;
}

export function readClause(text: string): Clause {
  const head = cues.normalizeForCues(text.replace(QUOTED, " ")).replace(cues.LEAD_IN, "");
  const terms = clauseTerms(cues.normalizeForCues(text.replace(ADDRESSEE, " ")).replace(cues.LEAD_IN, ""));
  return { text, head, terms, forbids: cues.PROHIBITION.test(head) };
}

/** Most languages put the verb first; Japanese and Korean, whose orders `ORDER` knows by their ending, last. */
function isOrder({ head, terms, forbids }: Clause): boolean {
  return forbids || isVerb(terms[0]) || cues.MANNER.test(head) || cues.ORDER.test(head) ||
    cues.ALWAYS.test(head);
}

/** A question, a permission for this once or a way round a check: never a lesson, however often it is said. */
export function isExcluded(sentence: string, clauses: readonly Clause[]): boolean {
  const normalized = cues.normalizeForCues(sentence);
  if (cues.ONCE.test(normalized) && !cues.STANDING.test(normalized)) return true;
  if (clauses.some(({ head, forbids }) => cues.BYPASS.test(head) && !forbids)) return true;
  const asks = cues.QUESTION.test(normalized.replace(cues.LEAD_IN, ""));
  return asks && !cues.POLITE.test(normalized);
}

/** Where a clause stands. */
export interface Position {
  /** Its prompt has another clause, which may be the task. */
  accompanied: boolean;
  /** It is the first thing said in its session. */
  opens: boolean;
}

/** Whether it says how to work, with what or without what, as opposed to what to do next. */
function saysHow({ head, terms, forbids }: Clause): boolean {
  return forbids || terms.find(isVerb) === "use" ||
    [cues.MANNER, cues.LANGUAGE, cues.INSTEAD, cues.EXPECTATION, cues.STANDING].some((cue) => cue.test(head));
}

/** What one statement of the clause adds to the case for a habit. */
export function habitWeight(clause: Clause, sentence: string, { accompanied, opens }: Position): number {
  const { head, terms, forbids } = clause;
  const timed = cues.WHEN.test(sentence) || cues.ALWAYS.test(head);
  const aboutWork = cues.PRACTICE.test(head) || terms[0] === "use";
  if (cues.TASK.test(head) && !timed && !forbids) return 0.2;
  if (cues.REPORT.test(head) && !isOrder(clause)) return 0.1;
  if (!timed && !forbids && !accompanied) {
    if (terms.every((term) => isRoutine(term) || CHECKS.has(term))) return 0.2;
    if (/^run\b/.test(head)) return 0.45;
  }
  const unsure = terms.length < 3 || cues.ENGLISH.test(sentence) ? 0.1 : accompanied ? 0.55 : 0.45;
  const form = isOrder(clause) ? 0.65 : unsure;
  const bonus = (aboutWork ? 0.2 : 0) + (accompanied || timed || forbids ? 0.2 : 0);
  const isOneOff = !timed && !forbids && terms[0] !== "use" && (OCCASION.test(head) || POINTER.test(head));
  const weight = Math.min(1, form + bonus) * (cues.PRODUCT.test(head) || isOneOff ? 0.5 : 1);
  // People repeat tasks too. A session's first order is its task. So is an order that comes alone, unless it
  // asks for what should go with any change, such as its tests or its changelog.
  const isErrand = !timed && !saysHow(clause) &&
    (opens || (!accompanied && !(aboutWork && terms.some(isVerb))));
  return isErrand ? Math.min(ERRAND, weight) : weight;
}

export const isTask = ({ head }: Clause): boolean => cues.TASK.test(head);

/** Whether the verb and its object say it all: "create a changeset", whatever for. */
export function isNamedByHead(clause: Clause, accompanied: boolean): boolean {
  const [verb = "", object = ""] = clause.terms;
  if (!isVerb(verb) || (CHECKS.has(object) && !accompanied)) return false;
  return verb === "use" || cues.PRACTICE.test(clause.head.split(" ", 4).join(" "));
}

/** Whether the sentence only asks to keep its neighbour: "Remember that.", "Add this to CLAUDE.md:". */
export function asksToRemember(sentence: string): boolean {
  const normalized = cues.normalizeForCues(sentence);
  if (!cues.STANDING.test(normalized) && !cues.MEMORY.test(normalized)) return false;
  return clauseTerms(normalized.replace(cues.MEMORY, " ")).every(isRoutine);
}

/** "Always" orders something at the head of a clause, or beside a verb. Elsewhere it may tell what happens. */
function saysAlways({ head, terms, forbids }: Clause): boolean {
  const at = head.search(cues.ALWAYS);
  if (at <= 0) return at === 0;
  return forbids || cues.ENGLISH.test(head) || cues.MANNER.test(head) || cues.ORDER.test(head) ||
    terms.some(isVerb);
}

/** The strongest sign that a sentence is a rule. */
function ruleCue(normalized: string, clauses: readonly Clause[], pointedAt: boolean): number {
  if (pointedAt || cues.STANDING.test(normalized)) return STANDING_CUE;
  if (cues.MEMORY.test(normalized) && THAT_CLAUSE.test(normalized)) return MEMORY_CUE;
  if (clauses.some(saysAlways)) return 0.5;
  const ordered = clauses.some(isOrder);
  const replaces = clauses.some(({ terms }) => terms[0] === "use") && cues.INSTEAD.test(normalized);
  const restricts = clauses.find(({ terms }) => terms.length > 0)?.forbids ||
    clauses.some(({ head }) => cues.EXPECTATION.test(head)) ||
    (ordered && cues.HANDOVER.test(normalized)) || (replaces && cues.PRACTICE.test(normalized));
  if (restricts) return 0.36;
  return clauses.some(({ forbids }) => forbids) ||
      (ordered && !clauses.some(isTask) && cues.WHEN.test(normalized))
    ? 0.26
    : 0;
}

/** How likely it is that the sentence, said once, states a rule. `pointedAt`: its neighbour asks to keep it. */
export function ruleWeight(sentence: string, clauses: readonly Clause[], pointedAt: boolean): number {
  const normalized = cues.normalizeForCues(sentence.replace(QUOTED, " "));
  const terms = clauses.flatMap((clause) => clause.terms);
  const cue = ruleCue(normalized, clauses, pointedAt);
  if (cue === 0) return 0;
  const aboutWork = cues.PRACTICE.test(normalized.replace(cues.MEMORY, "")) ||
    (terms.includes("use") && cue >= 0.5) ||
    normalized.includes("`");
  const toAgent = clauses.some(({ head }) => TO_AGENT.test(head));
  const doubts = [
    [!aboutWork && !toAgent, 0.25],
    [cues.PRODUCT.test(normalized), toAgent ? 0.1 : 0.3],
    [terms.length < 2 && terms.every(isRoutine), 0.1],
    [
      clauses.some(({ head }) => ONE_THING.test(head)) && !/always|never/.test(normalized) &&
      cue < MEMORY_CUE,
      0.2,
    ],
    [cue < MEMORY_CUE && cues.REPORT.test(normalized), 0.25],
    [cue < MEMORY_CUE && POINTER.test(normalized), 0.15],
    [terms.length > 25, 0.1],
  ] as const;
  return doubts.reduce((weight, [applies, cost]) => applies ? weight - cost : weight, cue + 0.15);
}

/** The words of a command that name a program, a subcommand or a flag. */
function commandWords(call: string): Set<string> {
  const words = cues.normalizeForCues(call).replace(/"[^"]*"|'[^']*'|\n[^]*/g, " ").split(/&&|[|;]/)
    .flatMap((part) => part.trim().split(/\s+/).filter((word, at) => at < 3 || word.startsWith("--")));
  return new Set(
    words.filter((word) => clauseTerms(word).some((term) => !isRoutine(term) && !CHECKS.has(term))),
  );
}

export interface NearbyCommands {
  /** The agent's last command before the prompt, or the call that was declined. */
  before?: string;
  after: string[];
  declined?: boolean;
}

/** How likely it is that the sentence corrects a command, judged by whether the next ones take up its word. */
export function correctionWeight(
  sentence: string,
  clauses: readonly Clause[],
  calls: NearbyCommands,
): number {
  if (calls.before === undefined) return 0;
  const normalized = cues.normalizeForCues(sentence);
  const contrasts = cues.CONTRAST.test(normalized) || cues.INSTEAD.test(normalized) ||
    clauses.some(({ forbids }) => forbids);
  const namesTool = clauses.some(({ terms }) => terms.includes("use"));
  if (!contrasts && !(calls.declined && namesTool)) return 0;
  const said = new Set(normalized.match(/[a-z\d./:_=-]*[a-z\d]/g));
  const earlier = commandWords(calls.before);
  const obeyed = calls.after.some((call) =>
    [...commandWords(call)].some((it) => said.has(it) && !earlier.has(it))
  );
  if (!obeyed) return 0;
  return 0.45 + (namesTool ? 0.2 : 0) + (calls.declined ? 0.1 : 0) -
    (cues.REPORT.test(normalized) ? 0.2 : 0) - (cues.PRODUCT.test(normalized) ? 0.2 : 0) -
    (POINTER.test(normalized) ? 0.1 : 0);
}

/** The one program that the agent had run and then did without, if the sentence names it or its successor. */
export function correctedProgram(
  sentence: string,
  { before = "", after }: NearbyCommands,
): string | undefined {
  const programs = (call: string) =>
    call.replace(/"[^"]*"|'[^']*'|\n[^]*|\|.*/g, " ").split(/&&|;/).map((part) =>
      part.trim().split(" ", 1)[0]!
    )
      .filter((name) => /^[a-z][\w.-]{1,20}$/.test(name) && name !== "cd");
  const said = new Set(sentence.match(/[\w.-]*\w/g));
  const later = new Set(after.flatMap((call) => call.split(/[\s;|&/]+/)));
  const [dropped, other] = new Set(programs(before).filter((name) => !later.has(name)));
  if (dropped === undefined || other !== undefined) return undefined;
  // `ls` before "use pnpm" was not what the person minded, so a successor must take the same argument.
  const succeeds = (call: string) =>
    programs(call).some((name) => said.has(name)) && call.split(" ").at(-1) === before.split(" ").at(-1);
  return said.has(dropped) || after.some(succeeds) ? dropped : undefined;
}
