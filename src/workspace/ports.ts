// What workspaces need of other features. `app/workspace/` fills these in.

export interface Lesson {
  id: string;
  /** The lesson as agents get it. */
  text: string;
}

/** Who is reading: memory may be meant for some clients only. */
export interface Reader {
  client?: string;
  lessons(): Lesson[];
}

/** Something that the scanner found in a session, also where the summary does not show the place. */
interface SessionFinding {
  category: string;
  rule: string;
  /** Such as "a tool result". */
  where: string;
  excerpt: string;
}

/** A session as evidence: bounded and redacted, never its transcript. */
export interface SessionReport {
  id: string;
  title: string;
  source: string;
  status: string;
  messageCount: number;
  updatedAt: string;
  requests: readonly string[];
  files: readonly string[];
  commands: readonly { command: string; failed: boolean }[];
  outcome: string;
  seeds: readonly { text: string; kind?: string }[];
  findings: readonly SessionFinding[];
}

/** How a session that is not running now ended. */
export interface SessionState {
  id: string;
  title: string;
  status: string;
  workspaceId?: string;
  lastSeenAt: string;
  terminalState?: { reason: string; detail?: string };
  /** A wrap-up that had no workspace to go to. */
  unbound?: { path: string; texts: readonly string[]; at: string };
  wrapUpOutcome?: { generatedAt: string; groups: readonly { error?: string }[] };
}

/** A file that a listing had to leave out, and why. */
export interface Skipped {
  id: string;
  reason?: string;
  message: string;
  hint?: string;
}

export interface Sessions {
  /** By id, prefix or title. Refuses what it cannot find or read. */
  report(given: string): SessionReport;
  states(): Promise<{ states: SessionState[]; unreadable: Skipped[] }>;
}

/** Asks a model one question. */
export type Judge = (question: { system: string; prompt: string }) => Promise<string>;
