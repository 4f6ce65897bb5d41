// What piled up while nobody watched. Only reads.
import type { Host } from "../store/host.ts";
import { displayPath } from "../store/roots.ts";
import { oneLine } from "../text/strings.ts";
import { lifecycleFlags, unreviewedPaths } from "./lifecycle.ts";
import type { Sessions, SessionState } from "./ports.ts";
import { isPending, type ListedProposal, listProposals } from "./proposals/list.ts";
import { chooseWorkspaces } from "./registry.ts";

interface Run {
  sessionId: string;
  title: string;
  workspaceId?: string;
}

type Blocked = Run & { type: "blocked"; terminalState: NonNullable<SessionState["terminalState"]> };
type Unbound = Run & { type: "unbound-candidate"; evidencePath: string; summary: string };
type Unknown = Run & Pick<SessionState, "lastSeenAt" | "wrapUpOutcome"> & { type: "unknown"; status: string };

export interface CatchUpRequest {
  workspaceId?: string;
  includeLifecycleFlags?: boolean;
}

/** Undefined for a session that needs nobody. A proposal made since settles a wrap-up that went nowhere. */
function attentionFor(
  host: Host,
  fate: SessionState,
  proposals: readonly ListedProposal[],
): Blocked | Unbound | Unknown | undefined {
  const { id: sessionId, title, workspaceId, status, lastSeenAt, terminalState, unbound, wrapUpOutcome } =
    fate;
  const run = { sessionId, title, workspaceId };
  const proposedSince = (at: string) => proposals.some((p) => p.sessionId === sessionId && p.createdAt > at);
  if (terminalState) return { type: "blocked", ...run, terminalState };
  if (unbound && !proposedSince(unbound.at)) {
    const summary = oneLine(unbound.texts.join("; ") || title, 200);
    return {
      type: "unbound-candidate",
      ...run,
      evidencePath: displayPath(host.roots, unbound.path),
      summary,
    };
  }
  const failed = wrapUpOutcome?.groups.some(({ error }) => error) &&
    !proposedSince(wrapUpOutcome.generatedAt);
  if (failed || status !== "completed") return { type: "unknown", ...run, status, lastSeenAt, wrapUpOutcome };
}

export async function gatherCatchUp(
  host: Host,
  sessions: Sessions,
  { workspaceId, includeLifecycleFlags = true }: CatchUpRequest,
) {
  const { workspaces, skipped } = chooseWorkspaces(host, workspaceId);
  const only = workspaceId === undefined ? undefined : workspaces[0];
  const listed = await listProposals(host, workspaces);
  const { fates, unreadable } = await sessions.fates();
  const runs = fates.filter((fate) => !only || fate.workspaceId === only.id)
    .flatMap((fate) => attentionFor(host, fate, listed.proposals) ?? []);
  const concerns = (ref: string) => !only || ref === only.id || only.resources.some(({ uri }) => uri === ref);
  const flags = includeLifecycleFlags ? await lifecycleFlags(host, workspaces, skipped) : undefined;
  return {
    proposals: listed.proposals.filter(isPending),
    blocked: runs.filter((run) => run.type === "blocked"),
    unboundCandidates: runs.filter((run) => run.type === "unbound-candidate"),
    unknown: runs.filter((run) => run.type === "unknown"),
    lifecycleFlags: flags?.filter(({ ref }) => concerns(ref)),
    unreviewedPaths: (await unreviewedPaths(host, skipped)).filter(({ path }) => concerns(path)),
    /** Workspaces, proposals and sessions that could not be read. */
    skipped: [...skipped, ...listed.skipped, ...unreadable],
  };
}

export type CatchUp = Awaited<ReturnType<typeof gatherCatchUp>>;
