// What an agent did, in one shape for the hooks and transcripts of every client.
import { isObject } from "../text/strings.ts";

export type EventName =
  | "session-start"
  | "session-end"
  | "user-prompt"
  | "turn-stop"
  | "tool-start"
  | "tool-complete"
  | "tool-failed";

/** One thing that an agent did, raw. It lives only in memory; an `Observation` is what may be kept of it. */
export interface Activity {
  event: EventName;
  sessionId: string;
  /** Set within a subagent. */
  agentId?: string;
  cwd?: string;
  tool?: string;
  toolUseId?: string;
  /** Tells two deliveries of one event from two events, where there is no `toolUseId`. */
  eventId?: string;
  /** The tool's input, or the text of the prompt. */
  input?: unknown;
  /** What the tool printed, or why it failed. */
  output?: string;
  /** Left out where the client does not tell. */
  exitCode?: number;
  /** A person or a permission rule stopped the call, so its failure says nothing about the command. */
  declined?: boolean;
  /** The client or a hook refused the call before it ran. `output` holds the reason. */
  blocked?: boolean;
  /** One of the client's everyday refusals, such as an edit of a file that was not read first. */
  routine?: boolean;
  hasLessons?: true;
}

export type Result = Pick<Activity, "event" | "output" | "exitCode" | "declined" | "blocked" | "routine">;

/** The client's text is left out, since it may go on with what the person said. */
export const DECLINED: Result = { event: "tool-failed", declined: true };

export function asText(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

/** The texts of a string, a text block or a list of them. */
export function listTexts(content: unknown): string[] {
  return [content].flat().flatMap((block) => asText(isObject(block) ? block.text : block) ?? []);
}

export function joinedText(content: unknown): string {
  return listTexts(content).join("\n");
}

export function exitResult(output: string, exitCode: number | undefined): Result {
  return { event: exitCode ? "tool-failed" : "tool-complete", output, exitCode };
}
