// Asks whether a skill like the wanted one exists already.
import type { Store } from "../store/host.ts";
import { listField } from "../text/frontmatter.ts";
import { compareText } from "../text/strings.ts";
import { searchTerms } from "../text/terms.ts";
import { listSkills } from "./skills.ts";

const THRESHOLDS = { use: 0.55, fork: 0.3 } as const;
export type ScoutDecision = "use" | "fork" | "create";

export interface ScoutMatch {
  skillId: string;
  overlapScore: number;
  reason: string;
}

interface ScoutResult {
  query: string;
  decision: ScoutDecision;
  thresholds: typeof THRESHOLDS;
  /** The best five. */
  matches: ScoutMatch[];
}

export interface Scoutable {
  id: string;
  /** Its name, description and triggers. */
  text: string;
}

/** The project's skills, and the user's with `user:` before their ids. Needs read access to both stores. */
export function localSkills({ system, roots }: Store): Scoutable[] {
  return [["", roots.meta], ["user:", roots.user]].flatMap(([prefix, root]) =>
    listSkills(system, root!).items.map(({ id, name, description, fields }) => ({
      id: prefix + id,
      text: [name, description, ...listField(fields, "triggers")].join("\n"),
    }))
  );
}

/** The query's own spelling of each of its terms. */
function spellings(query: string): Map<string, string> {
  const words = query.toLowerCase().split(/[^\p{L}\p{M}\p{N}]+/u)
    .filter((word) => searchTerms(word).length === 1);
  return new Map(words.map((word) => [searchTerms(word)[0]!, word]));
}

/** An inverted index: a query costs the skills that share a word with it, not all of them. */
export class ScoutIndex {
  private readonly postings = new Map<string, Set<number>>();

  constructor(private readonly skills: readonly Scoutable[]) {
    for (const [at, { text }] of skills.entries()) {
      for (const term of searchTerms(text)) {
        this.postings.set(term, (this.postings.get(term) ?? new Set()).add(at));
      }
    }
  }

  /** A skill's score is the share of the query's words that it holds, each weighted by its rarity. */
  scout(query: string): ScoutResult {
    const weight = (term: string) =>
      Math.log((this.skills.length + 1) / ((this.postings.get(term)?.size ?? 0) + 1)) + 1;
    const terms = [...new Set(searchTerms(query))].sort((a, b) => weight(b) - weight(a));
    const scores = new Map<number, number>();
    let total = 0;
    for (const term of terms) {
      const share = weight(term);
      total += share;
      for (const at of this.postings.get(term) ?? []) scores.set(at, (scores.get(at) ?? 0) + share);
    }
    const skillId = (at: number) => this.skills[at]!.id;
    const best = [...scores].sort(([a, x], [b, y]) => y - x || compareText(skillId(a), skillId(b)));
    const words = spellings(query);
    const matches = best.slice(0, 5).map(([at, score]) => {
      const shared = terms.filter((term) => this.postings.get(term)?.has(at));
      const named = shared.slice(0, 5).map((term) => words.get(term) ?? term).join(", ");
      const more = shared.length > 5 ? ` and ${shared.length - 5} more` : "";
      const overlapScore = Math.round(score / total * 1000) / 1000;
      return { skillId: skillId(at), overlapScore, reason: `shares ${named}${more}` };
    });
    const top = matches[0]?.overlapScore ?? 0;
    const decision = top >= THRESHOLDS.use ? "use" : top >= THRESHOLDS.fork ? "fork" : "create";
    return { query, decision, thresholds: THRESHOLDS, matches };
  }
}
