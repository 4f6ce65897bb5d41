// restore, pin and unpin.
import type { Lesson } from "../../knowledge/lesson.ts";
import { lessonCommand } from "../../learn/decisions/checks.ts";
import { pinLesson, restoreLesson } from "../../learn/decisions/decide.ts";
import { findLesson } from "../../learn/records/find.ts";
import { requireConsent } from "../../security/consent.ts";
import { type Scope, selectScopes } from "../../store/roots.ts";
import { green } from "../../terminal/output.ts";
import type { Context } from "../command.ts";
import { report } from "./decide.ts";
import { renewDelivery } from "./delivery.ts";

interface Input {
  id: string;
  scope: Scope | undefined;
}

function subject(context: Context, verb: string, { id, scope }: Input): Lesson {
  requireConsent(context, `learn ${verb}`);
  return findLesson(context, id, selectScopes(context.roots, scope));
}

export async function restore(input: Input, context: Context): Promise<void> {
  const lesson = await restoreLesson(context, subject(context, "restore", input));
  report(context, green("Restored"), lesson);
  const command = lessonCommand(lesson.needsWording ? "edit" : "accept", lesson);
  context.out.line(`It is a candidate again. Agents get it once you accept it:\n  ${command}`);
}

export async function pin(input: Input, context: Context): Promise<void> {
  const lesson = subject(context, "pin", input);
  await pinLesson(context, lesson, "pin");
  report(context, green("Pinned"), lesson);
  await renewDelivery(context, [lesson]);
}

export async function unpin(input: Input, context: Context): Promise<void> {
  const lesson = subject(context, "unpin", input);
  await pinLesson(context, lesson, "unpin");
  report(context, "Unpinned", lesson);
  await renewDelivery(context, [lesson]);
}
