// The session store, as workspaces see it.
import { readSessionEvidence } from "../../agent/session/evidence.ts";
import { isSessionOpen } from "../../agent/session/lock.ts";
import { sessionFile } from "../../store/layout.ts";
import type { SessionSummary } from "../../agent/session/records.ts";
import { findSession, listSessions, readPart } from "../../agent/session/store.ts";
import type { Host } from "../../store/host.ts";
import { toSkipped } from "../../workspace/attempt.ts";
import type { SessionReport, Sessions, SessionState } from "../../workspace/ports.ts";

function report(host: Host, given: string): SessionReport {
  const { id, title, source, status, archiveMessageCount, updatedAt, projectPath } = findSession(host, given);
  const seeds = readPart(host, id, "slate")?.seeds ?? [];
  const evidence = readSessionEvidence(host, id, projectPath);
  return { ...evidence, id, title, source, status, messageCount: archiveMessageCount, updatedAt, seeds };
}

/** Undefined while a turn is really under way. */
async function readSessionState(
  host: Host,
  { id, title, status, updatedAt }: SessionSummary,
): Promise<SessionState | undefined> {
  const slate = readPart(host, id, "slate");
  // A shell proposes what is pending as it leaves, so one that left some behind was killed.
  const unfinished = status === "working" || (status === "completed" && Boolean(slate?.pending?.length));
  const killed = unfinished && !await isSessionOpen(host, id);
  if (status === "working" && !killed) return undefined;
  const unbound = readPart(host, id, "unbound");
  return {
    id,
    title,
    status: killed ? "killed" : status,
    lastSeenAt: updatedAt,
    workspaceId: slate?.workspaceId,
    terminalState: readPart(host, id, "terminalState"),
    wrapUpOutcome: readPart(host, id, "wrapUp"),
    unbound: unbound && {
      path: sessionFile(host.roots, id, "unbound"),
      texts: unbound.groups.flatMap(({ seeds }) => seeds.map(({ text }) => text)),
      at: unbound.generatedAt,
    },
  };
}

export function workspaceSessions(host: Host): Sessions {
  return {
    report: (given) => report(host, given),
    async states() {
      const { sessions, unreadable } = listSessions(host);
      const states = await Promise.all(
        sessions.filter(({ source }) => source === "keryx").map((summary) =>
          readSessionState(host, summary).catch((error) => {
            unreadable.push(toSkipped(summary.id, error));
            return undefined;
          })
        ),
      );
      return { states: states.filter((state) => state !== undefined), unreadable };
    },
  };
}
