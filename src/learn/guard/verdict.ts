// What to say about a call, given the lessons that match it and what the agent has been told. Pure.
import { DENIAL_MARK, type Mode } from "../../knowledge/condition.ts";
import type { LessonText } from "../../knowledge/lesson_text.ts";
import { renderDelivery } from "../delivery/text.ts";
import { correctLine } from "./correct.ts";
import type { Call, Match } from "./match.ts";

/** A longer command is mostly a file's content, which the agent need not read again. */
const MAX_CORRECTED_CHARS = 1000;
const REMINDER_HEADING = "keryx: these lessons, which the user accepted, apply to this call.";

export interface MatchedLesson extends LessonText {
  id: string;
  match: Match;
}

/** What the guard did, as its log keeps it. `repeat` is a stopped call that was made again, and ran. */
export interface GuardEvent {
  action: Mode | "repeat";
  lesson: string;
  /** The digest of a denied call. */
  call?: string;
  /** The client's id for the call, where several processes may judge it. */
  toolUseId?: string;
}

export interface Verdict {
  denies: boolean;
  /** For the agent. Empty if there is nothing to say. */
  text: string;
  events: GuardEvent[];
}

/** Whether a lesson in `stop` or `block` mode would deny the call. Reading a file harms nothing. */
export function isDeniable({ line, edits, result }: Call): boolean {
  return !result && (line !== undefined || edits);
}

function correctedLine({ line }: Call, lessons: readonly MatchedLesson[]): string {
  const [corrected] = lessons.flatMap(({ condition, match }) =>
    line && condition?.correction && correctLine(line, match, condition.correction) || []
  );
  return corrected && corrected.length <= MAX_CORRECTED_CHARS ? `\nRun this instead: ${corrected}` : "";
}

function deny(call: Call, digest: string, lessons: readonly MatchedLesson[]): Verdict {
  const heading = `${DENIAL_MARK} before it ran, by a lesson that the user accepted.`;
  const outlook = lessons.some(({ mode }) => mode === "block")
    ? "It will be denied every time. If you see no other way, ask the user."
    : "If the lesson does not apply here, repeat the same call and it will run.";
  const { text } = renderDelivery(lessons, undefined, heading);
  return {
    denies: true,
    text: `${text}\n${correctedLine(call, lessons)}\n${outlook}`,
    events: lessons.map(({ id, mode }) => ({ action: mode!, lesson: id, call: digest })),
  };
}

/** `past` is what the guard did for this agent in this session. `canRemind` is false where the client cannot. */
export function judgeCall(
  call: Call,
  digest: string,
  matched: readonly MatchedLesson[],
  past: readonly GuardEvent[],
  canRemind: boolean,
): Verdict {
  const did = (action: GuardEvent["action"], id: string) =>
    past.some((it) => it.action === action && it.lesson === id && it.call === digest);
  const strict = isDeniable(call) ? matched.filter(({ mode }) => mode === "stop" || mode === "block") : [];
  const denying = strict.filter(({ id, mode }) => mode === "block" || !did("stop", id));
  if (denying.length > 0) return deny(call, digest, denying);

  const repeats = strict.filter(({ id }) => !did("repeat", id))
    .map(({ id }): GuardEvent => ({ action: "repeat", lesson: id, call: digest }));
  const told = new Set(past.map(({ lesson }) => lesson));
  const fresh = canRemind ? matched.filter(({ id }) => !told.has(id)) : [];
  const { text, delivered } = renderDelivery(fresh, undefined, REMINDER_HEADING);
  return {
    denies: false,
    text,
    events: [...repeats, ...delivered.map(({ id }): GuardEvent => ({ action: "remind", lesson: id }))],
  };
}
