// A Claude Code transcript as session messages. The reader of `learn import` does not fit: it drops what the
// agent said, and the last answer is the best of the evidence.
import type { ForeignSession } from "../../agent/session/import.ts";
import type { SessionMessage } from "../../agent/session/records.ts";
import { joinedText, textOf } from "../../learn/capture/results.ts";
import { sha256 } from "../../store/digest.ts";
import type { Host } from "../../store/host.ts";
import { streamLines, tryParseJson } from "../../store/jsonl.ts";
import { isWithin } from "../../store/paths.ts";
import { Refusal } from "../../refusal.ts";
import { isObject } from "../../text/strings.ts";

type Turn = Record<string, unknown> & { type: "user" | "assistant"; message: Record<string, unknown> };

/** What the client writes in the user's name: slash commands, their output and notices. */
const CLIENT_TEXT =
  /^\s*<(?:(?:local-)?command-[a-z]+|bash-[a-z]+|system-reminder|task-notification|ide_[a-z_]+)>/;

function* turnsOf(lines: Iterable<string | undefined>): Generator<Turn> {
  for (const line of lines) {
    const record = tryParseJson(line ?? "");
    if (!isObject(record) || !isObject(record.message)) continue;
    if (record.type === "user" || record.type === "assistant") yield record as Turn;
  }
}

function messagesOf(turn: Turn): SessionMessage[] {
  const { type: role, message, timestamp } = turn;
  const time = new Date(textOf(timestamp) ?? "");
  const ts = Number.isNaN(time.getTime()) ? undefined : time.toISOString();
  const blocks = Array.isArray(message.content) ? message.content.filter(isObject) : [];
  const ofType = (wanted: string) => blocks.filter(({ type }) => type === wanted);
  const parts = textOf(message.content) === undefined
    ? ofType("text").map(({ text }) => textOf(text) ?? "")
    : [`${message.content}`];
  const content = parts.filter((text) => !CLIENT_TEXT.test(text)).join("\n");
  // The client answers for the model too, such as "No response requested." after an interruption.
  const synthetic = message.model === "<synthetic>" || turn.isApiErrorMessage;
  const aside = turn.isSidechain || turn.isMeta || turn.isCompactSummary || synthetic;
  const base = { ts, kind: aside ? "aside" : undefined };

  const results = ofType("tool_result").map((block): SessionMessage => ({
    ...base,
    role: "tool",
    content: joinedText(block.content) ?? "",
    toolCallId: textOf(block.tool_use_id),
    isError: block.is_error === true,
  }));
  const toolCalls = ofType("tool_use").map(({ id, name, input }) => ({
    id: `${id}`,
    name: `${name}`,
    arguments: input,
  }));
  return content === "" && toolCalls.length === 0
    ? results
    : [...results, { ...base, role, content, toolCalls }];
}

/** Streams the file. Hidden reasoning is never looked at. */
export function claudeSession(
  { system, roots }: Host,
  path: string,
  progress: (n: number) => void,
): ForeignSession {
  if (!system.stat(path)?.isFile) {
    const hint = "Claude Code keeps its transcripts in ~/.claude/projects/<project>/<session>.jsonl.";
    throw new Refusal("input-not-found", `${path} is not a file`, hint, path);
  }
  const [first] = turnsOf(streamLines(system, path));
  if (!first) {
    const hint = "Give a .jsonl file from ~/.claude/projects/.";
    throw new Refusal("session_unreadable", `${path} holds no Claude Code messages`, hint, path);
  }
  const stated = textOf(first.sessionId) ?? path;
  const cwd = textOf(first.cwd) ?? roots.project;
  function* messages(file: string): Generator<SessionMessage> {
    let seen = 0;
    for (const turn of turnsOf(streamLines(system, file))) {
      progress(++seen);
      yield* messagesOf(turn);
    }
  }
  return {
    id: /^[A-Za-z0-9][\w-]{0,63}$/.test(stated) ? stated : sha256(stated).slice(0, 32),
    source: "claude-code",
    projectPath: [roots.project, roots.mainProject].find((root) => isWithin(root, cwd)) ?? cwd,
    messages: messages(path),
  };
}
