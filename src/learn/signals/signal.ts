import type { ZodType } from "zod";
import type { Condition } from "../../knowledge/condition.ts";
import { groupByEach } from "../../text/groups.ts";
import type { Draft, DraftEvidence } from "../candidates/draft.ts";
import type { Instructions } from "../candidates/instructions.ts";
import { observationRef } from "../capture/files.ts";
import type { CommandReader } from "./command.ts";
import type { Session, ToolCall } from "./sessions.ts";

/** A moment that bears on a lesson: its mistake was made, its advice was followed, or it proved wrong. */
export interface Occurrence {
  kind: "mistake" | "followed" | "against";
  call: ToolCall;
  note?: string;
}

/** `signal` defaults to the signal's first name. */
export type SignalDraft = Omit<Draft, "signal"> & { signal?: string };

export interface SignalResult<Pattern = unknown> {
  /** The lessons that the sessions teach, with the evidence for them. */
  drafts: SignalDraft[];
  /** Where a lesson shows in the sessions, by the `pattern` that its draft had. */
  occurrences?(pattern: Pattern): Occurrence[];
}

/** How a guard could know a lesson's moment. The history decides whether `stop` is safe to propose. */
export interface Conditions {
  stop?: Condition;
  remind?: Condition;
}

/** A pure function of the observed sessions. */
export interface Signal<Pattern = unknown> {
  /** What its lessons are stored under. */
  names: readonly [string, ...string[]];
  /** Whether a stored lesson gains evidence from each session that makes its mistake again. */
  mistakesReinforce?: true;
  /** Of its drafts' `pattern`. A stored one may come from a teammate's file, so the registry checks it first. */
  patternSchema?: ZodType<Pattern>;
  conditions?(pattern: Pattern): Conditions;
  read(sessions: readonly Session[], parse: CommandReader, instructions: Instructions): SignalResult<Pattern>;
}

export function toOccurrences(
  kind: Occurrence["kind"],
  calls: Iterable<ToolCall> = [],
  note?: string,
): Occurrence[] {
  return Array.from(calls, (call) => ({ kind, call, note }));
}

export function toEvidence(
  call: ToolCall,
  note: string | undefined,
  more: Partial<DraftEvidence> = {},
): DraftEvidence {
  const sourceRef = observationRef(call.file, call.line);
  return {
    sourceType: "observation",
    sourceRef,
    observedAt: call.at,
    sessionId: call.sessionId,
    note,
    ...more,
  };
}

/** One item for each session, at its first failure, with the number of its failed calls. */
export function evidenceBySession(failures: readonly { call: ToolCall; note?: string }[]): DraftEvidence[] {
  return [...Map.groupBy(failures, ({ call }) => call.sessionId).values()].map((items) => {
    const { call, note } = items.reduce((first, it) => it.call.at < first.call.at ? it : first);
    return toEvidence(call, note, { sourceType: "failure", calls: new Set(items.map((it) => it.call)).size });
  });
}

/** The first item of each session: one session counts once. */
export function oncePerSession<T extends { call: ToolCall }>(items: readonly T[]): T[] {
  const seen = new Set<string>();
  return items.filter(({ call }) => !seen.has(call.sessionId) && seen.add(call.sessionId));
}

export function countSessions(items: readonly { call: ToolCall }[]): number {
  const ids = new Set<string>();
  let last: string | undefined;
  // A session's items mostly stand together, and this runs on every group of every signal.
  for (const { call } of items) if (call.sessionId !== last) ids.add(last = call.sessionId);
  return ids.size;
}

/** Each value that the items show, with the items that show it, those seen in most sessions first. */
export function bySupport<T extends { call: ToolCall }>(
  items: readonly T[],
  read: (item: T) => readonly string[] | string | undefined,
): { value: string; items: T[]; sessions: number }[] {
  const groups = groupByEach(items, (item) => {
    const values = read(item) ?? [];
    return typeof values === "string" ? [values] : values;
  });
  return [...groups].map(([value, items]) => ({ value, items, sessions: countSessions(items) }))
    .sort((a, b) => b.sessions - a.sessions);
}
