export const RESOURCE_KINDS = [
  "component",
  "repository",
  "flow",
  "wiki",
  "memory",
  "skill",
  "evidence",
  "worktree",
  "session",
] as const;
export type ResourceKind = typeof RESOURCE_KINDS[number];

export const PROPOSAL_KINDS = [
  "decision",
  "wiki-update",
  "memory-entry",
  "follow-up",
  "contract-change",
  "risk",
] as const;
export type ProposalKind = typeof PROPOSAL_KINDS[number];

export const DECISIONS = ["accepted", "rejected", "dismissed"] as const;
export type Decision = typeof DECISIONS[number];

export const OUTCOMES = [...DECISIONS, "stale"] as const;

/** Each may do what those before it may. */
export const ROLES = ["viewer", "editor", "owner"] as const;
export type Role = typeof ROLES[number];

export const MAX_TITLE = 160;
export const DEFAULT_MAX_ITEMS = 32;
export const DEFAULT_MAX_TOKENS = 4096;

export function isKnowHowKind(kind: ResourceKind): kind is "wiki" | "memory" | "skill" {
  return kind === "wiki" || kind === "memory" || kind === "skill";
}
