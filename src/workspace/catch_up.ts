// What unattended runs left for a person to decide. Only reads.
import type { Host } from "../store/host.ts";
import { displayPath } from "../store/roots.ts";
import { oneLine } from "../text/strings.ts";
import { lifecycleFlags, unreviewedPaths } from "./lifecycle.ts";
import type { Sessions, SessionState } from "./ports.ts";
import { isPending, type ListedProposal, listProposals } from "./proposals/list.ts";
import { chooseWorkspaces } from "./registry.ts";

/** Undefined for a session that needs nobody. A proposal made since settles a wrap-up that went nowhere. */
function findAttentionItem(host: Host, session: SessionState, proposals: readonly ListedProposal[]) {
  const { id: sessionId, title, workspaceId, status, lastSeenAt, terminalState, unbound, wrapUpOutcome } =
    session;
  const run = { sessionId, title, workspaceId };
  const proposedSince = (at: string) => proposals.some((p) => p.sessionId === sessionId && p.createdAt > at);
  if (terminalState) return { type: "blocked", ...run, terminalState } as const;
  if (unbound && !proposedSince(unbound.at)) {
    const evidencePath = displayPath(host.roots, unbound.path);
    const summary = oneLine(unbound.texts.join("; ") || title, 200);
    return { type: "unbound-candidate", ...run, evidencePath, summary } as const;
  }
  const failed = wrapUpOutcome?.groups.some(({ error }) => error) &&
    !proposedSince(wrapUpOutcome.generatedAt);
  if (status === "completed" && !failed) return undefined;
  return { type: "unknown", ...run, status, lastSeenAt, wrapUpOutcome } as const;
}

export async function gatherCatchUp(
  host: Host,
  sessions: Sessions,
  { workspaceId, includeLifecycleFlags = true }: { workspaceId?: string; includeLifecycleFlags?: boolean },
) {
  const { workspaces, skipped } = chooseWorkspaces(host, workspaceId);
  const only = workspaceId === undefined ? undefined : workspaces[0];
  const listed = await listProposals(host, workspaces);
  const { states, unreadable } = await sessions.states();
  const runs = states.filter((session) => !only || session.workspaceId === only.id)
    .flatMap((session) => findAttentionItem(host, session, listed.proposals) ?? []);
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
