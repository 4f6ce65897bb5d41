// What a run needs of the other features and of the terminal. `cli/shell/` fills these in.
import type { HookOccurrence } from "../hooks/run.ts";
import type { Step, ToolResult } from "../loop/tool.ts";
import type { Ask } from "../tools/ask_user.ts";

export interface WorkspaceRef {
  id: string;
  title: string;
}

interface ReadBudget {
  maxItems?: number;
  maxTokens?: number;
}

/** The same services as `keryx workspace`. Their results go to the model as JSON. */
export interface Workspaces {
  /** The kinds of proposal. */
  kinds: readonly string[];
  /** The active ones, newest first. */
  list(): WorkspaceRef[];
  /** By id or unique prefix. Refuses one that cannot take a proposal. */
  find(given: string): WorkspaceRef;
  show(id: string): unknown;
  create(title: string, component?: string): Promise<WorkspaceRef>;
  overview(id: string, budget: ReadBudget): Promise<unknown>;
  read(id: string, itemId: string, budget: ReadBudget & { offset?: number }): Promise<unknown>;
  /** Makes the flow at this path in the project the workspace's Work, in place of `replaces`. */
  linkFlow(id: string, path: string, replaces: RegExp): Promise<void>;
  /** Returns the proposal's id. */
  propose(
    proposal: { workspaceId: string; sessionId: string; kind: string; note?: string; text: string },
  ): Promise<string>;
}

export interface Learning {
  /** The accepted lessons, as text for the model. */
  lessons(instructions: readonly string[]): string;
  /** What the lessons with a condition say about it. `agentId` names a subagent's task. */
  guard(
    sessionId: string,
    occurrence: HookOccurrence,
    agentId?: string,
  ): Promise<{ denies: boolean; text: string } | undefined>;
  observe(sessionId: string, occurrence: HookOccurrence): Promise<void>;
}

/** A tool call, as the person sees it. */
export interface ShownStep {
  name: string;
  subject: string;
  diff?: string;
  /** It is a subagent's. */
  nested?: boolean;
  /** The person must approve what is shown. */
  asking?: boolean;
}

export interface View {
  /** Something slow has begun. The next call of any other method ends it. */
  waiting(what: string): void;
  text(piece: string): void;
  notice(text: string): void;
  step(step: ShownStep): void;
  result(result: ToolResult, nested: boolean): void;
}

/** Absent in a run without a terminal. */
export interface Person {
  approve(step: Step): Promise<"yes" | "always" | "no">;
  ask: Ask;
}
