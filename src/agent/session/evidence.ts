// Boils a session down to its evidence, a message at a time and in bounded memory.
import { isAbsolute, relative } from "pathe";
import { redactSecrets, scanText } from "../../security/scan.ts";
import type { Host } from "../../store/host.ts";
import { tryParseJson } from "../../store/jsonl.ts";
import { isWithin } from "../../store/paths.ts";
import { clip, isObject, oneLine } from "../../text/strings.ts";
import type { SessionEvidence, SessionMessage } from "./records.ts";
import { readArchive, readPart } from "./store.ts";

const LIMITS = { requests: 6, files: 40, commands: 15, findings: 10, line: 200, request: 300, outcome: 1500 };
export const PLACES = { user: "a request", assistant: "an answer or tool call", tool: "a tool result" };
const REDACTED = "[redacted:secret]";

function* stringsIn(value: unknown): Generator<string> {
  if (typeof value === "string") yield value;
  else if (typeof value === "object" && value !== null) {
    for (const field of Object.values(value)) yield* stringsIn(field);
  }
}

export class EvidenceCollector {
  private readonly requests: string[] = [];
  private readonly files = new Set<string>();
  /** By call id, the files of edits whose result is still to come. */
  private readonly edits = new Map<string, string>();
  private readonly commands = new Map<string, { command: string; failed: boolean }>();
  private readonly findings = new Map<string, SessionEvidence["findings"][number]>();
  private outcome = "";

  /** Paths are given relative to `root`. */
  constructor(private readonly root: string) {}

  add({ role, content, kind, toolCalls = [], toolCallId = "", isError = false }: SessionMessage): void {
    this.scan(content, role);
    const spoken = kind === undefined && content.trim() !== "";
    if (role === "user" && spoken) this.request(content);
    if (role === "assistant" && spoken) this.outcome = content;
    const ran = this.commands.get(toolCallId);
    if (ran) ran.failed = isError;
    const edited = this.edits.get(toolCallId);
    if (edited !== undefined && !isError) this.touch(edited);
    this.edits.delete(toolCallId);
    for (const call of toolCalls) {
      const input = typeof call.arguments === "string" ? tryParseJson(call.arguments) : call.arguments;
      for (const text of stringsIn(input)) this.scan(text, role);
      if (isObject(input)) this.call(call.id, call.name, input);
    }
  }

  touch(path: string): void {
    // A path outside the project would carry the layout of this machine into it.
    if (this.files.size === LIMITS.files || (isAbsolute(path) && !isWithin(this.root, path))) return;
    this.files.add(this.line(isAbsolute(path) ? relative(this.root, path) : path, LIMITS.line));
  }

  evidence(): SessionEvidence {
    return {
      schemaVersion: 1,
      requests: this.requests,
      files: [...this.files],
      commands: [...this.commands.values()],
      outcome: clip(redactSecrets(this.outcome).trim(), LIMITS.outcome),
      findings: [...this.findings.values()],
    };
  }

  /** Redacted before it is cut, so that no half of a secret is left. */
  private line(text: string, max: number): string {
    return oneLine(redactSecrets(text), max);
  }

  /** Keeps the first request, which says what the session was for, and the latest. */
  private request(text: string): void {
    if (this.requests.push(this.line(text, LIMITS.request)) > LIMITS.requests) this.requests.splice(1, 1);
  }

  private call(id: string, name: string, input: Record<string, unknown>): void {
    const path = input.file_path ?? input.notebook_path ?? input.path;
    if (typeof path === "string" && /edit|write/i.test(name) && this.edits.size < LIMITS.files) {
      this.edits.set(id, path);
    }
    if (typeof input.command !== "string") return;
    this.commands.set(id, { command: this.line(input.command, LIMITS.line), failed: false });
    if (this.commands.size > LIMITS.commands) this.commands.delete(this.commands.keys().next().value!);
  }

  private scan(text: string, role: SessionMessage["role"]): void {
    const where = PLACES[role];
    const note = (category: string, rule: string, excerpt: () => string) => {
      const key = `${rule} ${where}`;
      if (this.findings.has(key) || this.findings.size === LIMITS.findings) return;
      this.findings.set(key, { category, rule, where, excerpt: excerpt() });
    };
    for (const { category, rule, start, end } of scanText(text)) {
      note(category, rule, () => category === "secret" ? REDACTED : this.line(text.slice(start, end), 120));
    }
    // The archive is redacted as it is written.
    if (text.includes(REDACTED)) note("secret", "redacted", () => REDACTED);
  }
}

/** An imported session's stored evidence, or that of keryx's own from its archive and slate. */
export function readSessionEvidence(host: Host, id: string, root: string): SessionEvidence {
  const stored = readPart(host, id, "evidence");
  if (stored) return stored;
  const collector = new EvidenceCollector(root);
  for (const path of readPart(host, id, "slate")?.anchors.touched ?? []) collector.touch(path);
  for (const message of readArchive(host, id)) collector.add(message);
  return collector.evidence();
}
