// The evidence of a Claude Code session that is still running, for a proposal that its agent makes over MCP.
import { claudeSession } from "../../clients/claude/session.ts";
import { runningSessionDirs } from "../../clients/history.ts";
import { findClient } from "../../clients/registry.ts";
import type { Host } from "../../store/host.ts";
import { streamLines } from "../../store/jsonl.ts";
import { pause } from "../../store/timers.ts";
import { EvidenceCollector, PLACES } from "./evidence.ts";

/** Claude Code names each tool call in the request's `_meta`, and by the same id in its transcript. */
const CALL_ID = "claudecode/toolUseId";
const RECENT_MS = 3_600_000;
/** The client writes its transcript a moment after it sends the call. */
const WAITS_MS = [0, 200, 500, 1500];

function findTranscript({ system, now }: Host, dirs: readonly string[], callId: string): string | undefined {
  return dirs.flatMap((dir) =>
    system.list(dir).filter(({ name, kind }) => kind === "file" && name.endsWith(".jsonl"))
      .map(({ name }) => `${dir}/${name}`)
  )
    .map((path) => ({ path, age: now().getTime() - (system.stat(path)?.mtime?.getTime() ?? 0) }))
    .filter(({ age }) => age < RECENT_MS).sort((a, b) => a.age - b.age)
    .find(({ path }) => {
      for (const line of streamLines(system, path)) if (line?.includes(`"id":"${callId}"`)) return true;
    })?.path;
}

/** Scans the whole session, and keeps none of what the person typed: an agent can read a proposal's evidence. */
function readEvidence(host: Host, path: string) {
  const { id, source, projectPath, messages } = claudeSession(host, path, () => {});
  const collector = new EvidenceCollector(projectPath);
  let messageCount = 0;
  for (const message of messages) {
    collector.add(message);
    if (message.kind === undefined) messageCount++;
  }
  const { files, commands, findings } = collector.evidence();
  const unquoted = findings.map((it) => it.where === PLACES.user ? { ...it, excerpt: "(not quoted)" } : it);
  return { id, source, messageCount, files, commands, findings: unquoted };
}

/** The session that made this call. Undefined for another client, or if no transcript holds the call. */
export async function readLiveSession(
  host: Host,
  client: string | undefined,
  meta: Readonly<Record<string, unknown>>,
): Promise<ReturnType<typeof readEvidence> | undefined> {
  const dirs = runningSessionDirs(findClient(client ?? "")?.history, host.roots, host.env);
  const callId = meta[CALL_ID];
  if (dirs.length === 0 || typeof callId !== "string") return undefined;
  for (const wait of WAITS_MS) {
    await pause(wait);
    const path = findTranscript(host, dirs, callId);
    if (path) return readEvidence(host, path);
  }
}
