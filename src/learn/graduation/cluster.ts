// Which accepted lessons belong together, and what each group could become. Pure.
import type { Lesson } from "../../knowledge/lesson.ts";
import { countShared, similarity } from "../../text/similarity.ts";
import { compareText, wordSet } from "../../text/strings.ts";

export const TARGETS = ["agent", "skill", "rule"] as const;
export type Target = typeof TARGETS[number];

/** Grammar, and the words of keryx's own templates, which would link lessons that share nothing else. */
const STOP_WORDS = wordSet(
  "about after again also before does each from have into only over same some than that their them then there " +
    "these they this under what when whenever where which while will with without your " +
    "cause change changes changing checked checks code command covers edit editing edits failing fails " +
    "folder file files must outside pass preparing project review rule running test tests using work " +
    "working writing",
);

const MIN_SHARED = 2;
const MIN_JACCARD = 0.5;

function triggerKeywords(trigger: string): Set<string> {
  const words = trigger.toLowerCase().match(/[\p{L}\p{N}]{4,}/gu) ?? [];
  return new Set(words.filter((word) => !STOP_WORDS.has(word)));
}

interface Node {
  lesson: Lesson;
  keywords: Set<string>;
}

function areLinked(a: Node, b: Node): boolean {
  if (a.lesson.domain !== b.lesson.domain) return false;
  return countShared(a.keywords, b.keywords) >= MIN_SHARED &&
    similarity(a.keywords, b.keywords) >= MIN_JACCARD;
}

/** Single linkage: a chain of links makes one cluster. Members are sorted by id. */
export function clusterLessons(lessons: readonly Lesson[]): Lesson[][] {
  const free = new Set(lessons.map((lesson) => ({ lesson, keywords: triggerKeywords(lesson.trigger) })));
  const clusters: Lesson[][] = [];
  for (const first of free) {
    const members = [first];
    free.delete(first);
    for (const member of members) {
      for (const other of free) if (areLinked(member, other) && free.delete(other)) members.push(other);
    }
    clusters.push(members.map(({ lesson }) => lesson).sort((a, b) => compareText(a.id, b.id)));
  }
  return clusters;
}

export function chooseTarget(members: readonly Lesson[]): Target | undefined {
  const { domain } = members[0]!;
  const mean = members.reduce((sum, { confidence }) => sum + confidence, 0) / members.length;
  // The tolerance is for the division's rounding.
  if (members.length >= 3 && mean >= 0.75 - 1e-9) return "agent";
  if (members.length >= 2) return domain === "review-conventions" ? undefined : "skill";
  return domain === "workflow" && mean >= 0.7 ? "rule" : undefined;
}

/** The three commonest keywords that may stand in the name of an agent or a skill. */
function topKeywords(members: readonly Lesson[]): string[] {
  const counts = new Map<string, number>();
  for (const word of members.flatMap(({ trigger }) => [...triggerKeywords(trigger)])) {
    if (/^[a-z][a-z0-9]{0,19}$/.test(word)) counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1]).slice(0, 3).map(([word]) => word);
}

export function clusterName(members: readonly Lesson[]): string {
  return topKeywords(members).join("-") || `${members[0]!.domain}-lessons`;
}

/** Such as " about docker, image". Empty if there is no such keyword. */
export function describeTopic(members: readonly Lesson[]): string {
  const topic = topKeywords(members).join(", ");
  return topic && ` about ${topic}`;
}
