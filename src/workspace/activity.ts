// activity.jsonl. Every line has the same shape, whoever wrote it.
import type { Host } from "../store/host.ts";
import { appendJsonLines, readJsonLines } from "../store/jsonl.ts";
import { workspacePath } from "../store/layout.ts";
import { PRIVATE } from "../store/system.ts";
import { isObject } from "../text/strings.ts";
import { currentSubject, newId } from "./ids.ts";
import { openWorkspace } from "./registry.ts";
import { type Activity, activitySchema, type ProposalStep } from "./schemas.ts";

export function recordActivity(
  host: Host,
  workspaceId: string,
  kind: string,
  detail: Pick<Activity, "reference" | "proposal"> = {},
): void {
  const event: Activity = {
    schemaVersion: "1.0",
    id: newId("event"),
    kind,
    workspaceId,
    actorSubject: currentSubject(host),
    occurredAt: host.now().toISOString(),
    ...detail,
  };
  appendJsonLines(host.system, workspacePath(host.roots, workspaceId, "activity.jsonl"), [event], PRIVATE);
}

/** The public implementation wrote a proposal's steps as bare lines. */
function wrapBareStep(line: unknown): unknown {
  if (!isObject(line) || line.recordType === undefined) return line;
  return {
    schemaVersion: "1.0",
    id: line.eventId ?? line.intentId,
    kind: line.recordType,
    workspaceId: line.workspaceId,
    actorSubject: "user:unknown",
    occurredAt: line.occurredAt ?? line.createdAt,
    proposal: line,
  };
}

/** Oldest first. Lines that cannot be read are counted. */
function readActivity(host: Host, workspaceId: string): { values: Activity[]; skipped: number } {
  return readJsonLines(host.system, workspacePath(host.roots, workspaceId, "activity.jsonl"), (line) => {
    const event = wrapBareStep(line);
    // The line as it was written, not the parsed copy: a hash covers its keys in their order.
    return activitySchema.safeParse(event).success ? event as Activity : undefined;
  });
}

/** The steps of each of a workspace's proposals, oldest first. */
export function readSteps(host: Host, workspaceId: string): Map<string, ProposalStep[]> {
  const steps = readActivity(host, workspaceId).values.flatMap(({ proposal }) => proposal ?? []);
  return Map.groupBy(steps, ({ proposalId }) => proposalId);
}

/** The step that ended a proposal's life, if it has ended. */
export function findOutcome(steps: readonly ProposalStep[] = []): ProposalStep | undefined {
  return steps.find(({ toStatus }) => toStatus !== undefined);
}

/** Who did what, without the bookkeeping of each step. */
function summarizeEvent(event: Activity): Activity {
  if (!event.proposal) return event;
  const { recordType, proposalId, toStatus, reason } = event.proposal;
  return { ...event, proposal: { recordType, proposalId, toStatus, reason } };
}

/** `skipped` counts the lines of the log that could not be read. */
export function readCollaboration(host: Host, workspaceId: string) {
  const { id, resources } = openWorkspace(host, workspaceId);
  const { values, skipped } = readActivity(host, id);
  return {
    workspaceId: id,
    references: resources.filter(({ kind }) => kind === "worktree" || kind === "session"),
    activity: values.map(summarizeEvent),
    skipped,
  };
}
