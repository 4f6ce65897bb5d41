import type { Policy, Signal } from "../policy/policy.ts";
import type { Item, Section } from "./item.ts";

const SECTION_SIGNALS: Record<Section, Signal | undefined> = {
  work: undefined,
  facts: "fact",
  knowHow: "knowHow",
  references: "reference",
};

/** What an item loses for each better one in its section, so that 200 facts cannot crowd out the know-how. */
const CROWDING = 0.5;

function scoreItem(item: Item, { weights }: Policy): number {
  const section = SECTION_SIGNALS[item.section];
  const state = item.freshness === "stale" ? weights.stale : item.freshness === "fresh" ? 0 : weights.gone;
  return Object.entries(item.signals)
    .reduce((sum, [signal, value]) => sum + weights[signal as Signal] * value, state) +
    (section ? weights[section] : 0);
}

/** Mandatory items, the policy's choices, the work, then the rest by score. It only reorders. */
export function rankItems(items: readonly Item[], policy: Policy): Item[] {
  const priorityTier = ({ id, mandatory, section }: Item) => {
    const place = policy.preferred.indexOf(id);
    return mandatory ? -1 : place >= 0 ? place : policy.preferred.length + (section === "work" ? 0 : 1);
  };
  const scored = items.map((item) => ({ item, tier: priorityTier(item), score: scoreItem(item, policy) }));
  const better = { work: 0, facts: 0, knowHow: 0, references: 0 };
  for (const entry of scored.sort((a, b) => b.score - a.score)) {
    entry.score -= CROWDING * better[entry.item.section]++;
  }
  return scored.sort((a, b) => a.tier - b.tier || b.score - a.score).map(({ item }) => item);
}
