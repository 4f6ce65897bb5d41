// The observations that the model gets: previews and facts, and no id, digest or time.
import { scanText } from "../../security/scan.ts";
import type { Host } from "../../store/host.ts";
import { appendToGroup } from "../../text/groups.ts";
import { oneLine } from "../../text/strings.ts";
import type { Draft } from "../candidates/draft.ts";
import type { Observation } from "../capture/event.ts";
import { observationFiles, observationRef, readEvents } from "../capture/files.ts";
import { maskOldEvent } from "../capture/old_events.ts";

/** About 6,000 tokens, which a small local model can take. */
const MAX_CHARS = 20_000;
const MAX_LINE = 500;
const MAX_PER_SESSION = 24;
/** What follows a failure shows how it was fixed. */
const STEPS_AFTER_FAILURE = 3;

export interface Step {
  sessionId: string;
  sourceRef: string;
  observedAt: string;
  /** One line, for the model and for the evidence's note. */
  text: string;
}

type StoredEvent = [event: Observation, sourceRef: string];

function failed({ event, facts }: Observation): boolean {
  return event === "tool-failed" || facts?.test?.passed === false ||
    Boolean(facts?.error ?? facts?.diagnostics?.length);
}

function toSteps([event, sourceRef]: StoredEvent): Step[] {
  const { tool, inputPreview, outputPreview, facts, sessionId, observedAt } = maskOldEvent(event);
  const said = facts?.diagnostics?.map(({ rule, message }) => `${rule}: ${message}`).join("; ") ??
    facts?.error?.message;
  const outcome = failed(event) ? `FAILED ${said || outputPreview || ""}` : "ok";
  const text = `${tool} ${inputPreview} => ${outcome}`;
  // Scanned once more, since this text leaves the machine.
  return scanText(text).length > 0
    ? []
    : [{ sessionId, sourceRef, observedAt, text: oneLine(text, MAX_LINE) }];
}

/** One step that stands for all the failures of an open question. */
export function openQuestionSteps({ trigger, evidence }: Draft): Step[] {
  const { sessionId = "", sourceRef, observedAt, note = trigger } = evidence[0]!;
  const text = oneLine(`FAILED ${scanText(note).length > 0 ? "" : note}`, MAX_LINE);
  return [{ sessionId, sourceRef, observedAt, text }];
}

/** Each failure with the steps after it. A session without one gives only its last few steps. */
function pickNotable(session: readonly StoredEvent[]): StoredEvent[] {
  const near = session.filter((_, at) =>
    session.slice(Math.max(0, at - STEPS_AFTER_FAILURE), at + 1).some(([event]) => failed(event))
  );
  return near.length > 0 ? near.slice(0, MAX_PER_SESSION) : session.slice(-STEPS_AFTER_FAILURE);
}

/** The steps of each session, newest files first and sessions with a failure first, up to the budget. */
export function buildExcerpt(host: Host, since = ""): Step[][] {
  const excerpt: Step[][] = [];
  let size = 0;
  for (const file of observationFiles(host).toReversed()) {
    const sessions = new Map<string, StoredEvent[]>();
    for (const [event, line] of readEvents(host, file)) {
      if (event?.event !== "tool-complete" && event?.event !== "tool-failed") continue;
      if (event.observedAt < since) continue;
      appendToGroup(sessions, event.sessionId, [event, observationRef(file.name, line)]);
    }
    const newestFirst = [...sessions.values()].map(pickNotable).reverse();
    const hasFailure = (session: StoredEvent[]) => Number(session.some(([event]) => failed(event)));
    for (const session of newestFirst.sort((a, b) => hasFailure(b) - hasFailure(a))) {
      const steps = session.flatMap(toSteps);
      size += steps.reduce((sum, { text }) => sum + text.length, 0);
      if (size > MAX_CHARS) return excerpt;
      if (steps.length > 0) excerpt.push(steps);
    }
  }
  return excerpt;
}
