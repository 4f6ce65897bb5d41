// Brings in another client's session as evidence. The transcript itself is read once and not kept.
import type { Host } from "../../store/host.ts";
import { writeRecord } from "../../store/records.ts";
import { Refusal } from "../../refusal.ts";
import { PRIVATE } from "../../store/system.ts";
import { EvidenceCollector } from "./evidence.ts";
import { sessionFile } from "../../store/layout.ts";
import type { SessionMessage, SessionSummary } from "./records.ts";
import { makeTitle } from "./session.ts";

interface ForeignSession {
  /** Safe as a folder name. */
  id: string;
  source: Exclude<SessionSummary["source"], "keryx">;
  /** Where it ran. */
  projectPath: string;
  messages: Iterable<SessionMessage>;
}

/** Importing again replaces what was kept. Needs write access to `sessionsDir`. */
export function importSession(
  host: Host,
  { id, source, projectPath, messages }: ForeignSession,
): SessionSummary {
  if (host.system.exists(sessionFile(host.roots, id, "archive"))) {
    throw new Refusal(
      "conflict",
      `${id} is a session of keryx shell`,
      "Delete that one first, if you mean to.",
    );
  }
  const collector = new EvidenceCollector(projectPath);
  let [count, completed] = [0, false];
  let first: string | undefined;
  let last: string | undefined;
  for (const message of messages) {
    collector.add(message);
    if (message.kind !== undefined) continue;
    count++;
    first ??= message.ts;
    last = message.ts ?? last;
    // A session is complete when the agent had the last word, and asked for no tool with it.
    completed = message.role === "assistant" && !message.toolCalls?.length;
  }
  if (count === 0) {
    // A subagent's transcript carries the id of its parent, which it must not replace.
    const message = "The transcript has only side conversations, such as a subagent's";
    throw new Refusal("session_too_short", message, "Import the main session's transcript.");
  }
  const evidence = collector.evidence();
  const now = host.now().toISOString();
  const summary: SessionSummary = {
    schemaVersion: 1,
    id,
    projectPath,
    title: makeTitle(evidence.requests[0] ?? ""),
    source,
    status: completed ? "completed" : "interrupted",
    createdAt: first ?? now,
    updatedAt: last ?? now,
    archiveMessageCount: count,
    compactCount: 0,
  };
  writeRecord(host.system, sessionFile(host.roots, id, "evidence"), evidence, PRIVATE);
  writeRecord(host.system, sessionFile(host.roots, id, "summary"), summary, PRIVATE);
  return summary;
}
