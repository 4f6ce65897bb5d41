// A Claude Code transcript as the messages of a keryx session, for `session import`.
import { Refusal } from "../../refusal.ts";
import { sha256 } from "../../store/digest.ts";
import type { Host } from "../../store/host.ts";
import { streamLines, tryParseJson } from "../../store/jsonl.ts";
import { isWithin } from "../../store/paths.ts";
import { asText } from "../activity.ts";
import { parseMessage } from "./transcript.ts";
import { CLIENT_TEXT } from "./typed.ts";

type Message = NonNullable<ReturnType<typeof parseMessage>>;

function* readMessages(lines: Iterable<string | undefined>): Generator<Message> {
  for (const line of lines) {
    const message = parseMessage(tryParseJson(line));
    if (message) yield message;
  }
}

function* toSessionMessages({ role, at, texts, calls, results, isAside, isSynthetic }: Message) {
  const ts = new Date(asText(at) ?? "").toJSON() ?? undefined;
  const base = { ts, kind: isAside || isSynthetic ? "aside" : undefined };
  for (const result of results) yield { ...base, role: "tool" as const, ...result };
  const content = texts.filter((text) => !CLIENT_TEXT.test(text)).join("\n");
  const toolCalls = calls.map(({ toolUseId = "", tool, input }) => ({
    id: toolUseId,
    name: tool,
    arguments: input,
  }));
  if (content !== "" || calls.length > 0) yield { ...base, role, content, toolCalls };
}

/** Streams the file. */
export function claudeSession(
  { system, roots }: Host,
  path: string,
  progress: (n: number) => void,
) {
  if (!system.stat(path)?.isFile) {
    const hint = "Claude Code keeps its transcripts in ~/.claude/projects/<project>/<session>.jsonl.";
    throw new Refusal("input-not-found", `${path} is not a file`, hint, path);
  }
  const [first] = readMessages(streamLines(system, path));
  if (!first) {
    const hint = "Give a .jsonl file from ~/.claude/projects/.";
    throw new Refusal("session_unreadable", `${path} holds no Claude Code messages`, hint, path);
  }
  const stated = first.sessionId ?? path;
  const cwd = first.cwd ?? roots.project;
  function* messages() {
    let seen = 0;
    for (const message of readMessages(streamLines(system, path))) {
      progress(++seen);
      yield* toSessionMessages(message);
    }
  }
  return {
    id: /^[A-Za-z0-9][\w-]{0,63}$/.test(stated) ? stated : sha256(stated).slice(0, 32),
    source: "claude-code" as const,
    projectPath: [roots.project, roots.mainProject].find((root) => isWithin(root, cwd)) ?? cwd,
    messages: messages(),
  };
}
