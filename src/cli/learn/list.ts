import type { Lesson } from "../../knowledge/lesson.ts";
import { type Domain, lessonLine, type Status, STATUSES } from "../../knowledge/lesson_text.ts";
import { rank } from "../../knowledge/search.ts";
import { rankLessons } from "../../learn/candidates/waiting.ts";
import { acceptanceChecker } from "../../learn/decisions/checks.ts";
import { describeOmitted } from "../../learn/delivery/plan.ts";
import { type DeliveryState, readDeliveryStates } from "../../learn/delivery_state.ts";
import { shortId, visibleLessons } from "../../learn/records/find.ts";
import { UsageError } from "../../refusal.ts";
import { type Scope, selectScopes } from "../../store/roots.ts";
import { cyan, dim, escapeForeign, green, wrap, yellow } from "../../terminal/output.ts";
import { Screen } from "../../terminal/screen.ts";
import { displayWidth, truncateToWidth } from "../../terminal/width.ts";
import { collapse } from "../../text/strings.ts";
import type { Context } from "../command.ts";
import { warnUnreadable } from "./notices.ts";

interface Input {
  status: Status | undefined;
  domain: Domain | undefined;
  scope: Scope | undefined;
  json: boolean;
}

const WITHHELD = { "over-budget": "no room", unverified: "unverified", overridden: "overridden" } as const;
/** It would fill half of the line and say nothing. */
const ANY_SITUATION = /^When working in (?:this|any) project$/;

function stateCell({ status }: Lesson, { pinned, withheld }: DeliveryState): string {
  const style = withheld ? yellow : status === "accepted" ? green : dim;
  return style((withheld ? WITHHELD[withheld] : pinned ? "pinned" : status).padEnd(10));
}

/** For a terminal: one line each. */
function printRows(
  context: Context,
  lessons: readonly Lesson[],
  findState = readDeliveryStates(context),
): void {
  const { out } = context;
  const { columns } = new Screen(out).size;
  for (const lesson of lessons) {
    const scope = lesson.scope === "user" ? dim("(user) ") : "";
    const head = `${cyan(shortId(lesson.id))}  ${stateCell(lesson, findState(lesson))} ${scope}`;
    const text = ANY_SITUATION.test(lesson.trigger) ? collapse(lesson.action) : lessonLine(lesson);
    out.line(head + truncateToWidth(escapeForeign(text), Math.max(20, columns - displayWidth(head))));
  }
  if (lessons.length > 0) out.line(dim("\nRead one in full with `keryx learn show <id>`."));
  const omitted = lessons.filter((lesson) => findState(lesson).withheld === "over-budget").length;
  if (omitted === 0) return;
  const remedy = "`keryx learn pin <id>` puts one first.";
  out.line(wrap(`${yellow("No room:")} ${describeOmitted(omitted)}. ${remedy}`));
}

/** For a pipe: each with its whole id and text. */
function printInFull(context: Context, lessons: readonly Lesson[]): void {
  const hasProblem = acceptanceChecker(context);
  const entries = lessons.map((lesson) => {
    const state = hasProblem(lesson) ? "not delivered until accepted again" : lesson.status;
    const facts = `  ${state} · ${lesson.scope} · confidence ${lesson.confidence.toFixed(2)}`;
    return `${cyan(lesson.id)}\n${dim(facts)}\n${wrap(lessonLine(lesson), "  ")}\n`;
  });
  context.out.write(entries.join("\n"));
}

export function list({ status, domain, scope, json }: Input, context: Context): void {
  const { out } = context;
  const { lessons, unreadable } = visibleLessons(context, scope && [scope]);
  const chosen = rankLessons(lessons)
    .filter((it) => it.status === (status ?? it.status) && it.domain === (domain ?? it.domain))
    .sort((a, b) => STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status));
  warnUnreadable(out, unreadable);
  if (json) return out.json(chosen);
  if (chosen.length === 0) out.note(lessons.length > 0 ? "No lesson matches." : "There are no lessons yet.");
  if (!context.terminal) return printInFull(context, chosen);
  // The accepted ones come first, in the order of delivery.
  const findState = readDeliveryStates(context);
  const accepted = chosen.filter((it) => it.status === "accepted")
    .sort((a, b) => findState(a).place - findState(b).place || 0);
  printRows(context, [...accepted, ...chosen.filter((it) => it.status !== "accepted")], findState);
}

export function search(
  { words, status, scope, json }: Omit<Input, "domain"> & { words: string[] },
  context: Context,
): void {
  const { out, roots } = context;
  const query = words.join(" ");
  if (query.trim() === "") throw new UsageError("There is nothing to search for", "Give one or more words.");
  const { lessons, unreadable } = visibleLessons(context, selectScopes(roots, scope));
  const items = lessons.filter((lesson) => lesson.status === (status ?? lesson.status))
    .map((lesson) => ({ id: `${lesson.scope} ${lesson.id}`, title: "", text: lessonLine(lesson), lesson }));
  const hits = rank(items, query).map(({ item }) => item.lesson);
  warnUnreadable(out, unreadable);
  if (json) return out.json({ ok: true, lessons: hits });
  if (hits.length === 0) out.note("No lesson matches.");
  (context.terminal ? printRows : printInFull)(context, hits);
}
