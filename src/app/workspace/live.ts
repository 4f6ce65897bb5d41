// A session that is still running, as workspaces see it.
import { readLiveSession } from "../../agent/session/live.ts";
import type { Host } from "../../store/host.ts";
import type { SessionReport } from "../../workspace/ports.ts";

/** Makes the security gate `needs-approval`: a session that nobody scanned is not a clean one. */
const NOT_SCANNED = {
  category: "unscanned",
  rule: "no-transcript",
  where: "the session",
  excerpt: "keryx could not read it, so it may have held a secret or an injection",
};

/** `meta` is what the client sent beside the tool call's arguments. */
export async function reportLiveSession(
  host: Host,
  client: string | undefined,
  meta: Readonly<Record<string, unknown>>,
): Promise<SessionReport> {
  const evidence = await readLiveSession(host, client, meta) ?? {
    id: `live-${crypto.randomUUID()}`,
    source: client ?? "unknown client",
    messageCount: 0,
    files: [],
    commands: [],
    findings: [NOT_SCANNED],
  };
  const updatedAt = host.now().toISOString();
  return {
    ...evidence,
    title: "A running session",
    status: "working",
    updatedAt,
    requests: [],
    outcome: "",
    seeds: [],
  };
}
