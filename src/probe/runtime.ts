// What the service asks of whatever drives the model: one turn of one investigation.

export interface ToolCall {
  /** Unique within the turn. */
  id: string;
  /** Claude Code's names, which the guard knows: `Bash {command}`, `Read {file_path}`, `Grep`, `Glob`, `Skill`. */
  name: string;
  input: Readonly<Record<string, unknown>>;
}

export interface Denial {
  /** `shell` for a command that is not a query, `input` for a write, `tool` for anything else. */
  guard: "shell" | "input" | "tool";
  reason: string;
}

/** A skill that the turn may load. */
export interface OfferedSkill {
  name: string;
  description: string;
  layer: "project" | "user";
  /** The folder that holds its SKILL.md. */
  dir: string;
}

/** A query of a data source. The service makes the call, so the runtime holds no credential. */
export interface SourceTool {
  name: string;
  description: string;
  /** The JSON Schema of its input. */
  parameters: Record<string, unknown>;
  /** Never throws. The text is bounded and redacted. */
  call(input: Record<string, unknown>, signal: AbortSignal): Promise<{ text: string; failed: boolean }>;
}

export interface Turn {
  sessionKey: string;
  /** The alert's title, or the first line of an operator's task. */
  title: string;
  /** Holds alert text, so nothing in it may be taken for a file reference or a command of the client. */
  prompt: string;
  /** The standing instructions, with the operator's `system-prompt.md`. */
  systemPrompt: string;
  /** False if the work folder's `CLAUDE.md` or the like is not the operator's own. */
  readsMemory: boolean;
  skills: readonly OfferedSkill[];
  /** The one of `skills` that earlier investigations of this alert wrote. */
  runbook?: string;
  /** Offered beside the runtime's own tools, and guarded under these names. */
  tools: readonly SourceTool[];
  /** Call on what the runtime's own tools return, before the model sees it. */
  hideSecrets(text: string): string;
  /** Set on a follow-up: the session to go on with, and what its earlier turns were charged. */
  resume?: { sessionId: string; spentUsd: number };
  /** Aborts on a stop or a timeout. The runtime then has 15 seconds to resolve with the cost so far. */
  signal: AbortSignal;
  /** Call as soon as the session has an id, so that even a crashed turn can be followed up. */
  sessionStarted(id: string): void;
  /** Call before every tool. Records the step and asks the guard; a denied call must not run. */
  toolRequested(call: ToolCall): Denial | undefined;
  /** Call after every tool that was allowed. */
  toolFinished(id: string, outcome: { failed: boolean; output?: string }): void;
}

export interface Usage {
  input_tokens?: number;
  output_tokens?: number;
  cache_read_input_tokens?: number;
  cache_creation_input_tokens?: number;
}

export interface TurnResult {
  /** The report. */
  text: string;
  /** Why the turn failed, if it did. Resolve with this instead of throwing, so that the cost is kept. */
  error?: string;
  /** This turn alone. Null if nobody counted: zero means free. */
  costUsd: number | null;
  messageCount: number;
  model?: string;
  usage?: Usage;
  modelUsage?: Record<string, unknown>;
}

export type Runtime = (turn: Turn) => Promise<TurnResult>;
