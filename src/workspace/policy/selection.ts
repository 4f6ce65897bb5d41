// Which ranking is in force. Anything short of a whole, pinned, switched-on chain means the baseline.
import { parseLooseJson } from "../../store/config.ts";
import type { Host } from "../../store/host.ts";
import { isObject } from "../../text/strings.ts";
import { policyConfigPath } from "../../store/layout.ts";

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

export async function activePolicy(host: Host): Promise<Policy> {
  try {
    // A config that is switched off costs a read neither the chain's code nor its artifacts.
    const { value } = parseLooseJson(host.system.readText(policyConfigPath(host.roots)) ?? "");
    if (!isObject(value) || value.enabled !== true || value.killSwitch !== false) return BASELINE;
  } catch {
    // `policy-readiness` says why the config cannot be reached.
    return BASELINE;
  }
  const { readiness, candidate } = await (await import("./chain.ts")).checkChain(host);
  return readiness.candidateWouldActivate && candidate ? candidate : BASELINE;
}
