// What must hold of a lesson before a decision about it, or a use of it.
import { canDeny, conditionTexts, type Guard, MAX_CONDITION_TEXT } from "../../knowledge/condition.ts";
import { conditionSchema, type Lesson } from "../../knowledge/lesson.ts";
import { type LessonText, MAX_TEXT, MIN_TEXT, textDigest } from "../../knowledge/lesson_text.ts";
import { Refusal } from "../../refusal.ts";
import { requireConsent } from "../../security/consent.ts";
import { requireCleanText } from "../../security/scan.ts";
import type { Host, Store } from "../../store/host.ts";
import type { Scope } from "../../store/roots.ts";
import { collapse } from "../../text/strings.ts";
import { type Acceptance, loggedAcceptances, standingAcceptances } from "../records/decisions.ts";
import { findLesson, shortId } from "../records/find.ts";
import { readLessons, withLearnLock } from "../records/store.ts";

/** The command line that applies a `learn` verb to this lesson. */
export function lessonCommand(verb: string, { id, scope }: Pick<Lesson, "id" | "scope">): string {
  return `keryx learn ${verb} ${shortId(id)}${scope === "user" ? " --scope user" : ""}`;
}

export const ACCEPTANCE_PROBLEMS = {
  "no-accept-decision": "the decision log has no current acceptance of it",
  "no-digest": "its accept decision does not say which text was accepted",
  "text-changed": "its text has changed since it was accepted",
  "not-trusted": "its accept decision was not made by you in this folder",
} as const;

export type AcceptanceProblem = keyof typeof ACCEPTANCE_PROBLEMS;

function findProblem(lesson: Lesson, acceptance: Acceptance | undefined): AcceptanceProblem | undefined {
  if (!acceptance) return "no-accept-decision";
  if (!acceptance.digest) return "no-digest";
  return acceptance.digest === textDigest(lesson) ? undefined : "text-changed";
}

/** Tells why a record that says `accepted` fails verification. Reads a scope's log once, if at all. */
export function acceptanceChecker(store: Store): (lesson: Lesson) => AcceptanceProblem | undefined {
  const standing: Partial<Record<Scope, Map<string, Acceptance>>> = {};
  let logged: Map<string, Acceptance> | undefined;
  return (lesson) => {
    const { id, scope, status } = lesson;
    if (status !== "accepted") return undefined;
    const own = (standing[scope] ??= standingAcceptances(store, scope)).get(id);
    const problem = findProblem(lesson, own);
    if (!problem || scope === "user") return problem;
    const inLog = findProblem(lesson, (logged ??= loggedAcceptances(store, scope)).get(id)) ?? "not-trusted";
    return own && inLog !== "not-trusted" ? problem : inLog;
  };
}

/** The whole records of the lessons that are accepted as they now read. */
export function trustedRecords(store: Store, scope: Scope): Lesson[] {
  const hasProblem = acceptanceChecker(store);
  return readLessons(store, scope).lessons.filter((lesson) =>
    lesson.status === "accepted" && !hasProblem(lesson)
  );
}

function requireSoundGuard({ condition, mode = "remind" }: Guard): void {
  if (!condition) return;
  if (!conditionSchema.safeParse(condition).success) {
    const hint =
      `Give a command, a path or an error, each on one line of 1 to ${MAX_CONDITION_TEXT} characters.`;
    throw new Refusal("learning-condition-refused", "The condition is empty or too long", hint);
  }
  if (mode !== "remind" && !canDeny(condition)) {
    const message = `An error is known only after the call has run, so it cannot ${mode} one`;
    throw new Refusal("learning-condition-refused", message, "Use the mode remind, or leave out the error.");
  }
  requireCleanText(conditionTexts(condition).join("\n"), "The condition", "learning-text-refused");
}

export function requireSoundText({ trigger, action, condition, mode }: LessonText): void {
  requireSoundGuard({ condition, mode });
  for (const [name, text] of [["The situation", trigger], ["The action", action]] as const) {
    requireCleanText(text, name, "learning-text-refused");
    if (collapse(text).length >= MIN_TEXT && text.length <= MAX_TEXT) continue;
    const message = `${name} has ${text.length} characters`;
    throw new Refusal("learning-text-refused", message, `Write ${MIN_TEXT} to ${MAX_TEXT}.`);
  }
  requireCleanText(collapse(`${trigger} ${action}`), "The lesson", "learning-text-refused");
}

/** An open question has a placeholder for an action, which must never reach an agent. */
export function requireWorded(lesson: Lesson, { action }: LessonText = lesson): void {
  if (!lesson.needsWording || collapse(action) !== collapse(lesson.action)) return;
  throw new Refusal(
    "learning-needs-wording",
    `${lesson.id} is an open question: no fix for its mistake is known`,
    "Run `keryx learn review`, press [w] on its card and say what an agent should do.",
  );
}

/** A record that says `accepted` without the log's support is as undecided as a candidate. */
export function requireUndecided(store: Store, lesson: Lesson): void {
  const { id, status } = lesson;
  if (status === "candidate" || acceptanceChecker(store)(lesson)) return;
  throw new Refusal(
    "learning-not-a-candidate",
    `${id} is ${status}, not a candidate`,
    status === "accepted"
      ? `To withdraw it, run \`${lessonCommand("retire", lesson)}\`.`
      : `To reconsider it, run \`${lessonCommand("restore", lesson)}\`.`,
  );
}

export function notAccepted(lesson: Lesson, cause = `its status is ${lesson.status}`): Refusal {
  const open = lesson.status === "candidate" || lesson.status === "accepted";
  return new Refusal(
    "learning-not-accepted",
    `${lesson.id} is not an accepted lesson: ${cause}`,
    open
      ? `Read it and decide with \`${lessonCommand("accept", lesson)}\`.`
      : "See the accepted ones with `keryx learn list --status accepted`.",
  );
}

/** Before a lesson's text is copied anywhere. It is scanned again, since the scanner may know more by now. */
export function requireAccepted(store: Store, lesson: Lesson): void {
  if (lesson.status !== "accepted") throw notAccepted(lesson);
  requireSoundText(lesson);
  const problem = acceptanceChecker(store)(lesson);
  if (problem) throw notAccepted(lesson, ACCEPTANCE_PROBLEMS[problem]);
}

/**
 * Runs a person's decision: after the consent check for `command`, under the scope's lock, and on the record as it
 * is now, if that still reads as `seen` did.
 */
export function withDecision<T>(
  host: Host,
  command: string,
  seen: Lesson,
  decide: (current: Lesson) => T | Promise<T>,
): Promise<T> {
  requireConsent(host, command);
  return withLearnLock(host, seen.scope, () => {
    const current = findLesson(host, seen.id, [seen.scope]);
    if (current.id === seen.id && textDigest(current) === textDigest(seen)) return decide(current);
    throw new Refusal(
      "learning-text-changed",
      `${seen.id} changed while you were reading it`,
      "Nothing was decided. Run the command again to see the new text.",
    );
  });
}
