import type { Draft } from "../../candidates/draft.ts";
import type { ToolCall } from "../sessions.ts";
import type { Failure } from "./failures.ts";
import type { Pattern } from "./pattern.ts";

/** A mistake recurs, and a fix is shared, from this many sessions on. */
export const MIN_SESSIONS = 2;

/** A recurring mistake in words, with the failures that show it. */
export interface MistakeLesson
  extends Pick<Draft, "trigger" | "action" | "domain" | "usefulness" | "needsWording"> {
  key: string;
  pattern: Pattern;
  failures: readonly Failure[];
  /** How a session got past its failure, where that is known. */
  notes?: ReadonlyMap<ToolCall, string>;
}
