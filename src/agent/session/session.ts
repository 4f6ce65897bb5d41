import { dirname } from "pathe";
import { redactSecrets } from "../../security/scan.ts";
import { randomHex } from "../../store/digest.ts";
import type { Host } from "../../store/host.ts";
import { appendJsonLines } from "../../store/jsonl.ts";
import { writeRecord } from "../../store/records.ts";
import { Refusal } from "../../refusal.ts";
import { PRIVATE } from "../../store/system.ts";
import { clip, oneLine } from "../../text/strings.ts";
import { holdSession } from "./lock.ts";
import { sessionFile } from "../../store/layout.ts";
import {
  MAX_SEED_CHARS,
  type Seed,
  type SessionMessage,
  type SessionSummary,
  type Slate,
} from "./records.ts";
import { redactDeep } from "./redact.ts";
import { findSession, type Part, readArchive, readPart, type SessionRecord } from "./store.ts";

export type SessionOptions = Pick<SessionSummary, "provider" | "model" | "runMode">;

export function makeTitle(request: string): string {
  return oneLine(redactSecrets(request), 80);
}

function emptySlate(root: string): Slate {
  return { schemaVersion: 1, anchors: { root, touched: [] }, course: {}, seeds: [] };
}

/**
 * A session that this process has open. Every write is redacted, private and flushed before it returns.
 * Needs write access to `sessionsDir`. A turn is `begin`, `append`, then `finish` or `block`.
 */
export class Session {
  private constructor(
    private readonly host: Host,
    private readonly lock: Deno.FsFile,
    public summary: SessionSummary,
    public slate: Slate,
  ) {}

  /** Listed from its first `begin` or `append`; closed before that, it leaves nothing. */
  static async create(host: Host, options: SessionOptions = {}): Promise<Session> {
    const id = crypto.randomUUID();
    const now = host.now().toISOString();
    return new Session(host, await holdSession(host, id), {
      schemaVersion: 1,
      id,
      projectPath: host.roots.project,
      title: "",
      source: "keryx",
      status: "completed",
      createdAt: now,
      updatedAt: now,
      archiveMessageCount: 0,
      compactCount: 0,
      ...options,
    }, emptySlate(host.roots.project));
  }

  /** Opens a session by id, prefix or title, and returns the window to continue from. */
  static async resume(host: Host, given: string): Promise<{ session: Session; messages: SessionMessage[] }> {
    const { id, source } = findSession(host, given);
    if (source !== "keryx") {
      const message = `Session ${id} was imported, and keryx kept no transcript of it`;
      throw new Refusal("session-not-resumable", message, "Resume it in the client that it came from.");
    }
    const lock = await holdSession(host, id);
    try {
      const archive = readArchive(host, id);
      const context = readPart(host, id, "context");
      // The archive is written first, so after a kill it may be ahead of the summary.
      const summary = { ...findSession(host, id), archiveMessageCount: archive.length };
      const slate = readPart(host, id, "slate") ?? emptySlate(host.roots.project);
      const messages = [...context?.messages ?? [], ...archive.slice(context?.replaces ?? 0)];
      return { session: new Session(host, lock, summary, slate), messages };
    } catch (error) {
      lock.close();
      throw error;
    }
  }

  get id(): string {
    return this.summary.id;
  }

  /** Marks a turn as under way. If the process dies now, catch-up reports the session. */
  begin(request: string): void {
    this.update({ status: "working", title: this.summary.title || makeTitle(request) });
    this.host.system.remove(sessionFile(this.host.roots, this.id, "terminalState"));
  }

  /** One write. Pass a tool call together with its results, so that a resumed window never has half a pair. */
  append(messages: readonly SessionMessage[]): void {
    const { system, roots } = this.host;
    const ts = this.timestamp();
    const lines = messages.map((message) => redactDeep({ ts, ...message }));
    appendJsonLines(system, sessionFile(roots, this.id, "archive"), lines, PRIVATE);
    this.update({ archiveMessageCount: this.summary.archiveMessageCount + messages.length });
  }

  /** Replaces the window with `messages`. The archive keeps everything. */
  compact(messages: readonly SessionMessage[]): void {
    const window = redactDeep(messages) as SessionRecord<"context">["messages"];
    this.save("context", { schemaVersion: 1, replaces: this.summary.archiveMessageCount, messages: window });
    this.update({ compactCount: this.summary.compactCount + 1 });
  }

  /** Ends a turn. Only a completed session can be proposed from. */
  finish(status: "completed" | "interrupted" = "completed"): void {
    this.update({ status });
  }

  /** Ends a turn that cannot go on without a person. */
  block(reason: SessionRecord<"terminalState">["reason"], detail?: string): void {
    this.save("terminalState", {
      schemaVersion: 1,
      status: "blocked",
      reason,
      detail: detail && oneLine(redactSecrets(detail), 500),
      courseSnapshot: this.slate.course,
      anchorsSnapshot: this.slate.anchors,
      occurredAt: this.timestamp(),
    });
    this.update({ status: "blocked" });
  }

  updateSlate(change: Partial<Slate>): void {
    this.slate = { ...this.slate, ...redactDeep(change) };
    this.save("slate", this.slate);
  }

  /** Notes a changed file, by its path in the project. */
  touch(path: string): void {
    const { anchors } = this.slate;
    if (anchors.touched.includes(path)) return;
    this.updateSlate({ anchors: { ...anchors, touched: [...anchors.touched, path] } });
  }

  addSeed(text: string, kind?: string): Seed {
    const id = `seed-${randomHex(4)}`;
    const seed = { id, text: clip(redactSecrets(text), MAX_SEED_CHARS), ts: this.timestamp(), kind };
    this.updateSlate({ seeds: [...this.slate.seeds, seed] });
    return seed;
  }

  /** Keeps a wrap-up that had no workspace to go to. Catch-up shows it until someone proposes from it. */
  recordUnbound(groups: SessionRecord<"unbound">["groups"]): void {
    this.save("unbound", {
      schemaVersion: 1,
      recordType: "unbound-candidate",
      generatedAt: this.timestamp(),
      groups: [...readPart(this.host, this.id, "unbound")?.groups ?? [], ...redactDeep(groups)],
    });
  }

  /** Catch-up shows a wrap-up in which a group has an `error`. */
  recordWrapUp(groups: SessionRecord<"wrapUp">["groups"]): void {
    this.save("wrapUp", {
      schemaVersion: 1,
      recordType: "wrap-up-outcome",
      trigger: "turn-completed",
      generatedAt: this.timestamp(),
      groups: redactDeep(groups),
    });
  }

  close(): void {
    const { system, roots } = this.host;
    const summary = sessionFile(roots, this.id, "summary");
    if (!system.exists(summary)) system.remove(dirname(summary), { recursive: true });
    this.lock.close();
  }

  private timestamp(): string {
    return this.host.now().toISOString();
  }

  private update(change: Partial<SessionSummary>): void {
    this.summary = { ...this.summary, ...change, updatedAt: this.timestamp() };
    this.save("summary", this.summary);
  }

  private save<P extends Part>(part: P, value: SessionRecord<P>): void {
    writeRecord(this.host.system, sessionFile(this.host.roots, this.id, part), value, PRIVATE);
  }
}
