/** What a ranking knows of an item. A policy weighs these, and can see or reach nothing else. */
export const SIGNALS = [
  "fact",
  "knowHow",
  "reference",
  "registered",
  "inComponent",
  "relevance",
  "stale",
  "gone",
] as const;
export type Signal = typeof SIGNALS[number];

export interface Policy {
  ref: string;
  revision: string;
  weights: Readonly<Record<Signal, number>>;
  /** Item ids to put first, in this order. An id that the reader may not see is ignored. */
  preferred: readonly string[];
}

export const BASELINE: Policy = {
  ref: "./security/policy/local",
  revision: "local-offline-v1",
  weights: {
    fact: 2,
    knowHow: 2,
    reference: 0,
    registered: 1,
    inComponent: 1,
    relevance: 2,
    stale: 1,
    gone: 0,
  },
  preferred: [],
};
