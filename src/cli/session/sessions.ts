import { readSessionEvidence } from "../../agent/session/evidence.ts";
import type { SessionMessage } from "../../agent/session/records.ts";
import {
  deleteSession,
  findSession,
  listSessions,
  readArchive,
  readPart,
} from "../../agent/session/store.ts";
import { count, oneLine } from "../../text/strings.ts";
import type { Context } from "../command.ts";
import { bold, columns, dim, wrap } from "../../terminal/output.ts";
import { noteSkipped } from "../workspace/skipped.ts";

const minute = (time: string) => time.slice(0, 16).replace("T", " ");

export function list({ json }: { json: boolean }, context: Context): void {
  const { out } = context;
  const { sessions, unreadable } = listSessions(context);
  noteSkipped(context, unreadable);
  if (json) return out.json(sessions);
  if (sessions.length === 0) {
    return out.line("No sessions yet. Start `keryx shell`, or run `keryx session import`.");
  }
  const shortId = (id: string) =>
    sessions.filter((other) => other.id.startsWith(id.slice(0, 8))).length > 1 ? id : id.slice(0, 8);
  const rows = sessions.map((it) => [shortId(it.id), minute(it.updatedAt), it.status, oneLine(it.title, 39)]);
  out.line(columns([["ID", "UPDATED (UTC)", "STATUS", "TITLE"].map(dim), ...rows]));
}

function transcriptLines({ role, content, toolCalls = [] }: SessionMessage): string {
  const calls = toolCalls.map((call) =>
    `${call.name} ${typeof call.arguments === "string" ? call.arguments : JSON.stringify(call.arguments)}`
  );
  return [dim(`[${role}]`), content, ...calls].filter(Boolean).join("\n");
}

export function show(input: { session: string; messages: boolean; json: boolean }, context: Context): void {
  const summary = findSession(context, input.session);
  const { id, title, source, status, model, updatedAt, archiveMessageCount } = summary;
  const evidence = readSessionEvidence(context, id, summary.projectPath);
  const slate = readPart(context, id, "slate");
  const terminalState = readPart(context, id, "terminalState");
  const messages = input.messages ? readArchive(context, id) : undefined;
  if (input.json) return context.out.json({ ...summary, evidence, slate, terminalState, messages });

  const facts = {
    Id: id,
    Status: terminalState ? `${status} (${terminalState.reason})` : status,
    Source: model ? `${source}, ${model}` : source,
    Updated: `${minute(updatedAt)} UTC, ${count(archiveMessageCount, "message")}`,
    Workspace: slate?.workspaceId,
  };
  const sections = {
    Requests: evidence.requests,
    "Files changed": evidence.files,
    Commands: evidence.commands.map(({ command, failed }) => failed ? `${command} (failed)` : command),
    "Notes for later": slate?.seeds.map(({ text }) => text) ?? [],
    "Last answer": evidence.outcome.split("\n").filter(Boolean),
    "Security findings": evidence.findings.map(({ category, rule, where }) =>
      `${category} (${rule}) in ${where}`
    ),
  };
  const rows = Object.entries(facts).flatMap(([name, value]) => value ? [[dim(name), value]] : []);
  context.out.line([
    `${bold(title || "Session")}\n${columns(rows, "  ")}`,
    ...Object.entries(sections).filter(([, lines]) => lines.length > 0)
      .map(([name, lines]) => [bold(name), ...lines.map((line) => wrap(line, "  "))].join("\n")),
    ...messages?.map(transcriptLines) ?? [],
  ].join("\n\n"));
  if (messages && source !== "keryx") context.out.note("No messages are kept of an imported session.");
}

export async function remove(
  { session, json }: { session: string; json: boolean },
  context: Context,
): Promise<void> {
  const id = await deleteSession(context, session);
  if (json) context.out.json({ ok: true, deleted: id });
  else context.out.line(`Deleted ${id}.`);
}
