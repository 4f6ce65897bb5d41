// Line editing of a lesson, with the shell's editor.
import { type Lesson, withText } from "../../knowledge/lesson.ts";
import type { LessonText } from "../../knowledge/lesson_text.ts";
import { requireSoundText, requireWorded } from "../../learn/decisions/checks.ts";
import { readLine } from "../../terminal/editor.ts";
import { CLOSED, hasKeys, readKey } from "../../terminal/input.ts";
import { dim, type Output } from "../../terminal/output.ts";
import { confirm } from "../../terminal/prompt.ts";
import { Screen } from "../../terminal/screen.ts";
import { collapse } from "../../text/strings.ts";
import type { Context } from "../command.ts";
import { overlapWarnings } from "./overlap_view.ts";

/** Escape and Ctrl-C give up the edit. */
const keys = {
  get pending() {
    return hasKeys();
  },
  async next() {
    const key = await readKey();
    return key.name === "escape" || key.name === "ctrl-c" ? CLOSED : key;
  },
};

/** Undefined if the person gives up. */
async function askText(out: Output, screen: Screen, label: string, old: string): Promise<string | undefined> {
  out.line(`${label}:`);
  const typed = await readLine(screen, keys, { sign: ">", history: () => Promise.resolve([old]) });
  return typed === undefined ? undefined : typed.trim() || old;
}

/** Undefined if the person gives up, or what they wrote cannot be accepted. */
export async function askWording(
  out: Output,
  lesson: Lesson,
  withTrigger: boolean,
): Promise<LessonText | undefined> {
  const screen = new Screen(out);
  out.line(dim("Type new text, or press Up to edit the old. Enter keeps it; Escape goes back."));
  const edited = await screen.takeOver(async () => {
    const trigger = withTrigger ? await askText(out, screen, "Situation", lesson.trigger) : lesson.trigger;
    const action = trigger && await askText(out, screen, "Action", lesson.suggestedAction ?? lesson.action);
    return trigger && action ? { trigger: collapse(trigger), action: collapse(action) } : undefined;
  });
  if (!edited) return undefined;
  try {
    requireWorded(lesson, edited);
    requireSoundText(edited);
    return edited;
  } catch (error) {
    out.failure(error, false);
  }
}

/** For a card, where a new wording is accepted at once: one that draws a warning needs a yes as well. */
export async function askCheckedWording(
  context: Context,
  lesson: Lesson,
  withTrigger: boolean,
): Promise<LessonText | undefined> {
  const { out } = context;
  const text = await askWording(out, lesson, withTrigger);
  const warnings = text && overlapWarnings(context, withText(lesson, text));
  if (!warnings) return text;
  out.line(`${warnings.slice(1)}\n`);
  return await confirm(out, "Accept it all the same?") ? text : undefined;
}
