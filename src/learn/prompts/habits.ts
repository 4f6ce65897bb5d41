// Finds the habits among statements: what recurs across sessions, and what one sentence states as a rule. Pure.
import type { PromptSignal } from "../../knowledge/own_words.ts";
import { groupByEach } from "../../text/groups.ts";
import { compareText } from "../../text/strings.ts";
import type { Sentence, Statement } from "./statements.ts";

/** Below this a habit is not worth storing a person's sentence for. */
const MIN_USEFULNESS = 0.4;
/** A statement that adds less than this only shares a topic with the others. */
const MIN_SUPPORT = 0.25;
/** A wording that is this clearly a rule also says when the habit applies. */
const FIRM_RULE = 0.6;
/** The weight of the best statements, by the number of sessions. */
const WEIGHT_BY_SESSIONS = [0, 0, 0.58, 0.76, 0.83, 0.87, 0.9];

export interface Habit {
  signal: PromptSignal;
  /** The clearest wording among those read in this run. */
  text: string;
  /** How well `text` states the habit, to compare with the wording of an earlier run. */
  clarity: number;
  usefulness: number;
  /** The digests by which another wording of it is known. */
  marks: string[];
  /** One for each session. */
  statements: Statement[];
}

const countSessions = (statements: readonly Statement[]) =>
  new Set(statements.map((it) => it.sessionId)).size;
const shareIn = (marks: readonly string[], set: ReadonlySet<string>) =>
  marks.filter((mark) => set.has(mark)).length / marks.length;
const statedWeight = ({ rule, correction }: Sentence) => Math.max(rule, correction);

/** A copied prompt counts for the first session that has it. */
function withoutCopies(statements: readonly Statement[]): Statement[] {
  const owners = new Map<string, string>();
  return statements.filter(({ origins, sessionId }) => {
    const owner = origins.map((origin) => owners.get(origin)).find(Boolean) ?? sessionId;
    for (const origin of origins) owners.set(origin, owner);
    return owner === sessionId;
  });
}

/** The marks that at least half of the sessions share, and no fewer than two. */
function sharedMarks(group: readonly Statement[], marks: (statement: Statement) => string[]): Set<string> {
  const needed = Math.max(2, countSessions(group) / 2);
  return new Set(
    [...groupByEach(group, marks)].filter(([, its]) => countSessions(its) >= needed).map(([mark]) => mark),
  );
}

/** The whole sentence where it states a rule or recurs as a whole, else the clause. */
function clearestWording(group: readonly Statement[], support: (statement: Statement) => number) {
  const shared = sharedMarks(group, ({ words, marks }) => words?.sentence.marks ?? marks);
  return group.flatMap((statement) => {
    if (!statement.words) return [];
    const { clause, sentence } = statement.words;
    const stated = statedWeight(sentence);
    const whole = stated >= 0.5 || (!sentence.hasTask && shareIn(sentence.marks, shared) >= 0.6);
    const [text, marks] = whole ? [sentence.text, sentence.marks] : [clause, statement.marks];
    const covered = marks.filter((mark) => shared.has(mark)).length / shared.size;
    const flaws = text.length / 1000 + (/[?？]$/.test(sentence.text) ? 0.3 : 0);
    const asRule = stated * (stated >= FIRM_RULE ? 2 : 1);
    const clarity = support(statement) + covered / 4 + (whole ? 0.1 : 0) + asRule - flaws;
    return [{ text, marks, stated, clarity }];
  }).sort((a, b) => b.clarity - a.clarity || compareText(a.text, b.text))[0];
}

/** The statements with one pair of words in common are a habit if they have little else to say than it. */
function scoreGroup(group: readonly Statement[]) {
  const core = sharedMarks(group, ({ marks }) => marks);
  const support = ({ weight, marks, head = "" }: Statement) =>
    weight * Math.max(core.has(head) ? 0.8 : 0, 0.3 + 0.7 * shareIn(marks, core));
  const members = group.filter((it) => support(it) >= MIN_SUPPORT).sort((a, b) => support(b) - support(a));
  const statements = [...Map.groupBy(members, (it) => it.sessionId).values()].map(([best]) => best!);
  const best = statements.slice(0, Math.max(3, statements.length / 2));
  const mean = best.reduce((sum, it) => sum + support(it), 0) / (best.length || 1);
  // In a long history, a few of the many clauses on one topic look alike by chance.
  const purity = Math.min(1, 0.5 + statements.length / (countSessions(group) || 1));
  const bySessions = WEIGHT_BY_SESSIONS[statements.length] ?? WEIGHT_BY_SESSIONS.at(-1)!;
  const usefulness = mean * purity * bySessions;
  return { core, support, members, statements, usefulness };
}

function repeatedHabits(statements: readonly Statement[], taken: Set<Statement | Sentence>): Habit[] {
  const groups = [...groupByEach(statements, ({ marks }) => marks)]
    .filter(([, group]) => countSessions(group.filter(({ weight }) => weight >= MIN_USEFULNESS)) > 1)
    .map(([mark, group]) => ({ mark, group, ...scoreGroup(group) }))
    .filter(({ usefulness }) => usefulness >= MIN_USEFULNESS)
    .sort((a, b) =>
      b.statements.length * b.usefulness - a.statements.length * a.usefulness || compareText(a.mark, b.mark)
    );
  const worded = new Set<string>();
  return groups.flatMap(({ mark, group }): Habit[] => {
    if (worded.has(mark)) return [];
    const left = group.filter((it) => !taken.has(it));
    const { core, support, members, statements, usefulness } = scoreGroup(left);
    if (usefulness < MIN_USEFULNESS) return [];
    for (const statement of group) taken.add(statement);
    const wording = clearestWording(members, support);
    for (const it of [...core, ...wording?.marks ?? []]) worded.add(it);
    if (!wording) return [];
    for (const { words } of members) if (words) taken.add(words.sentence);
    const { text, clarity, stated } = wording;
    return [{
      signal: "repeated-instruction",
      text,
      clarity,
      usefulness: Math.max(usefulness, stated),
      marks: [...core],
      statements,
    }];
  });
}

/** Whether two sets of marks are two wordings of one habit. */
export function isSameHabit(a: readonly string[], b: readonly string[]): boolean {
  return (a.length < b.length ? shareIn(a, new Set(b)) : shareIn(b, new Set(a))) >= 0.5;
}

function statedHabits(statements: readonly Statement[], taken: ReadonlySet<Statement | Sentence>): Habit[] {
  const bySentence = new Map(statements.flatMap((it) => it.words ? [[it.words.sentence, it] as const] : []));
  const stated = [...bySentence]
    .filter(([sentence]) => !taken.has(sentence) && statedWeight(sentence) >= MIN_USEFULNESS)
    .sort(([a], [b]) => statedWeight(b) - statedWeight(a) || compareText(a.text, b.text));
  const habits: Habit[] = [];
  const byMark = new Map<string, Habit>();
  for (const [sentence, statement] of stated) {
    const { text, marks, rule, correction } = sentence;
    const twin = marks.map((mark) => byMark.get(mark)).find((it) => it && isSameHabit(it.marks, marks));
    if (twin) {
      if (twin.statements.every((it) => it.sessionId !== statement.sessionId)) {
        twin.statements.push(statement);
      }
      continue;
    }
    const usefulness = statedWeight(sentence);
    const signal = correction > rule ? "obeyed-correction" : "stated-rule";
    const clarity = 1 + usefulness;
    const habit: Habit = { signal, text, clarity, usefulness, marks, statements: [statement] };
    habits.push(habit);
    for (const mark of marks) byMark.set(mark, habit);
  }
  return habits;
}

/** Only habits that a statement with words supports: the others were found when those words were read. */
export function findHabits(all: readonly Statement[]): Habit[] {
  const statements = withoutCopies(all);
  const taken = new Set<Statement | Sentence>();
  return [...repeatedHabits(statements, taken), ...statedHabits(statements, taken)];
}
