// Finds and reads this project's sessions. Needs read access to `sessionsDir`.
import { join } from "pathe";
import type { ZodType } from "zod";
import { Refusal, toRefusal } from "../../refusal.ts";
import type { Host } from "../../store/host.ts";
import { matchId } from "../../store/ids.ts";
import { readJsonLines } from "../../store/jsonl.ts";
import { sessionFile, sessionsDir } from "../../store/layout.ts";
import { readRecord } from "../../store/records.ts";
import { compareText } from "../../text/strings.ts";
import { holdSession } from "./lock.ts";
import * as records from "./records.ts";

const SCHEMAS = {
  summary: records.summarySchema,
  context: records.contextSchema,
  slate: records.slateSchema,
  terminalState: records.terminalStateSchema,
  evidence: records.evidenceSchema,
  unbound: records.unboundSchema,
  wrapUp: records.wrapUpSchema,
};
export type Part = keyof typeof SCHEMAS;
export type SessionRecord<P extends Part> = ReturnType<(typeof SCHEMAS)[P]["parse"]>;

/** One of a session's records. Undefined if it has none; a damaged one is refused. */
export function readPart<P extends Part>(host: Host, id: string, part: P): SessionRecord<P> | undefined {
  const format = { schema: SCHEMAS[part] as ZodType, corrupt: "session_unreadable" };
  return readRecord(host.system, sessionFile(host.roots, id, part), format) as SessionRecord<P> | undefined;
}

/** Every archived message. A line torn by a crash is left out. */
export function readArchive({ system, roots }: Host, id: string): records.SessionMessage[] {
  const accept = (value: unknown) => records.messageSchema.safeParse(value).data;
  return readJsonLines(system, sessionFile(roots, id, "archive"), accept).values;
}

function sessionIds({ system, roots }: Host): string[] {
  return system.list(sessionsDir(roots)).filter(({ kind }) => kind === "directory").map(({ name }) => name);
}

interface SessionList {
  /** Newest first. */
  sessions: records.SessionSummary[];
  unreadable: { id: string; message: string }[];
}

export function listSessions(host: Host): SessionList {
  const list: SessionList = { sessions: [], unreadable: [] };
  for (const id of sessionIds(host)) {
    try {
      const summary = readPart(host, id, "summary");
      if (summary) list.sessions.push({ ...summary, id });
    } catch (error) {
      list.unreadable.push({ id, message: toRefusal(error).message });
    }
  }
  list.sessions.sort((a, b) => compareText(b.updatedAt, a.updatedAt));
  return list;
}

function notFound(given: string): Refusal {
  return new Refusal(
    "session_not_found",
    `This project has no session ${given}`,
    "See `keryx session list`.",
  );
}

function resolveSessionId(host: Host, given: string): string {
  const id = matchId(given, sessionIds(host));
  if (id) return id;
  const titled = listSessions(host).sessions.filter(({ title }) => title !== "" && title === given);
  if (titled.length === 1) return titled[0]!.id;
  if (titled.length === 0) throw notFound(given);
  throw new Refusal("ambiguous-id", `${titled.length} sessions have the title ${given}`, "Give the id.");
}

/** By id, unique prefix or exact title. */
export function findSession(host: Host, given: string): records.SessionSummary {
  const id = resolveSessionId(host, given);
  const summary = readPart(host, id, "summary");
  if (!summary) throw notFound(given);
  return { ...summary, id };
}

/** Also removes a session that cannot be read. Needs write access. Returns the whole id. */
export async function deleteSession(host: Host, given: string): Promise<string> {
  const id = resolveSessionId(host, given);
  using _lock = await holdSession(host, id);
  host.system.remove(join(sessionsDir(host.roots), id), { recursive: true });
  return id;
}
