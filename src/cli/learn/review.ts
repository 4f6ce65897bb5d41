import type { Lesson } from "../../knowledge/lesson.ts";
import { costBasis, countCost, describeCost } from "../../learn/candidates/cost.ts";
import { countEvidence, findWeakness, waitingCandidates } from "../../learn/candidates/waiting.ts";
import { lessonCommand } from "../../learn/decisions/checks.ts";
import { findLesson } from "../../learn/records/find.ts";
import { visiblePastCalls } from "../../learn/replay/upgrade.ts";
import { countUnreadEvents } from "../../learn/status.ts";
import { isPerson } from "../../security/consent.ts";
import { type Scope, SCOPES } from "../../store/roots.ts";
import { count } from "../../text/strings.ts";
import type { Context } from "../command.ts";
import { lessonCard } from "./lesson_view.ts";
import { hiddenNotice, unreadNotice, warnUnreadable } from "./notices.ts";
import { findStaleOrWarn, printStale, reviewStale, staleJson } from "./stale.ts";

interface Input {
  id: string | undefined;
  scope: Scope | undefined;
  all: boolean;
  json: boolean;
}

const EVIDENCE_SHOWN = 3;

function describeEmpty(hidden: readonly Lesson[]): string {
  return hidden.length > 0
    ? `No candidates are waiting. ${hiddenNotice(hidden)}`
    : "No candidates are waiting. To find lessons in your past sessions:\n" +
      "  keryx learn import --from claude && keryx learn extract";
}

function withReplay(context: Context, lesson: Lesson): object {
  return { ...lessonJson(lesson), replay: lesson.condition && visiblePastCalls(context).replay(lesson) };
}

export function lessonJson(lesson: Lesson): object {
  const cost = costBasis(lesson) && { sessions: countCost(lesson).sessions, text: describeCost(lesson) };
  return { ...lesson, ...countEvidence(lesson), cost: cost ?? null, weak: findWeakness(lesson) ?? null };
}

function showOne(context: Context, id: string, { scope, json }: Input): void {
  const { out } = context;
  const lesson = findLesson(context, id, scope ? [scope] : SCOPES);
  if (json) {
    return out.json({ ok: true, candidates: [withReplay(context, lesson)], hidden: 0, unreadable: [] });
  }
  out.line(lessonCard(context, lesson));
  if (lesson.status !== "candidate") return;
  if (lesson.needsWording) out.note("\nWrite its action in `keryx learn review`, or reject it.");
  else out.note(`\nDecide with \`${lessonCommand("accept", lesson)}\`, or \`reject\`.`);
}

function showAll(context: Context, input: Input): void {
  const { out } = context;
  const { shown, hidden, unreadable } = waitingCandidates(context, input);
  const unreadEvents = input.scope === "user" ? 0 : countUnreadEvents(context);
  const stale = input.scope === "user" ? [] : findStaleOrWarn(context);
  if (input.json) {
    return out.json({
      ok: true,
      candidates: shown.map((lesson) => withReplay(context, lesson)),
      hidden: hidden.length,
      unreadable: unreadable.map(({ refusal }) => refusal),
      unreadEvents,
      stale: stale.map(staleJson),
    });
  }
  warnUnreadable(out, unreadable);
  // First, so that `head` shows it.
  if (unreadEvents > 0) out.line(`${unreadNotice(unreadEvents, "learn review")}${shown[0] ? "\n" : ""}`);
  printStale(out, stale);
  if (!shown[0] && unreadEvents === 0) return out.line(describeEmpty(hidden));
  if (!shown[0]) return hidden.length > 0 ? out.line(hiddenNotice(hidden)) : undefined;
  for (const lesson of shown) out.line(`${lessonCard(context, lesson, EVIDENCE_SHOWN)}\n`);
  out.line(`${count(shown.length, "candidate")}, best first.`);
  if (hidden.length > 0) out.line(hiddenNotice(hidden));
  const example = lessonCommand("accept", shown.find(({ needsWording }) => !needsWording) ?? shown[0]);
  out.note(`A person decides, in a terminal of their own: \`keryx learn review\`, or\n\`${example}\`.`);
}

async function decideAll(context: Context, input: Input): Promise<void> {
  const { out } = context;
  const { reviewCandidates } = await import("./candidate_cards.ts");
  if (input.scope !== "user") await (await import("./extract.ts")).runExtract(context);
  const stale = input.scope === "user" ? [] : findStaleOrWarn(context);
  if (await reviewStale(context, stale)) return;
  const { shown, hidden, unreadable } = waitingCandidates(context, input);
  warnUnreadable(out, unreadable);
  if (shown.length === 0) return stale.length > 0 ? undefined : out.line(describeEmpty(hidden));
  await reviewCandidates(context, shown);
  if (hidden.length > 0) out.line(hiddenNotice(hidden));
}

export async function review(input: Input, context: Context): Promise<void> {
  if (input.id !== undefined) return showOne(context, input.id, input);
  const byPerson = isPerson(context);
  return byPerson && !input.json ? await decideAll(context, input) : showAll(context, input);
}
