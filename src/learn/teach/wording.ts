// Turns a sentence that someone states into a lesson's situation and action.
import { conditionTexts } from "../../knowledge/condition.ts";
import { type LessonText, MIN_TEXT } from "../../knowledge/lesson_text.ts";
import { Refusal } from "../../refusal.ts";
import type { Scope } from "../../store/roots.ts";
import { collapse } from "../../text/strings.ts";
import { requireSoundText } from "../decisions/checks.ts";

const ANY_SITUATION = { project: "When working in this project", user: "When working in any project" };
const CONDITION = /^(?:when|whenever|while|if|unless|before|after)\s/i;
const PREPOSITION = /^(?:in|on|at|for|during|under|inside|with|to)\s/i;
/** What a model reads and a terminal does not show. Joiners stay, since several scripts need them. */
const INVISIBLE = /(?![\u200c\u200d])[\p{Cc}\p{Cf}\u{e0100}-\u{e01ef}]/u;

/** "running the tests" becomes "When running the tests". */
function wordSituation(text: string): string {
  if (CONDITION.test(text) || PREPOSITION.test(text)) return text[0]!.toUpperCase() + text.slice(1);
  return /^[ -~]/.test(text) || text.length < MIN_TEXT ? `When ${text}` : text;
}

/** Splits "When X, do Y". With a second comma, the end of the situation would be a guess. */
function splitCondition(text: string): LessonText | undefined {
  if (!CONDITION.test(text)) return undefined;
  const breaks = [...text.matchAll(/`[^`]*`|"[^"]*"|([,:]) /g)].filter((match) => match[1]);
  if (breaks.length !== 1) return undefined;
  const at = breaks[0]!.index;
  const [trigger, action] = [wordSituation(text.slice(0, at)), text.slice(at + 2)];
  return Math.min(trigger.length, action.length) >= MIN_TEXT ? { trigger, action } : undefined;
}

/** Refuses text that could not be accepted, or that holds more than a person would see. */
export function requireTeachable(text: LessonText): void {
  requireSoundText(text);
  const hidden = INVISIBLE.exec([text.trigger, text.action, ...conditionTexts(text.condition)].join(""))?.[0]
    .codePointAt(0);
  if (hidden === undefined) return;
  throw new Refusal(
    "learning-text-refused",
    `The lesson holds the invisible character U+${hidden.toString(16).toUpperCase().padStart(4, "0")}`,
    "Write it again as plain text.",
  );
}

/** `topic` narrows a lesson that names no situation. */
export function wordLesson(text: string, when: string | undefined, scope: Scope, topic?: string): LessonText {
  const [said, situation] = [collapse(text), collapse(when ?? "")];
  // "Use uv", or a sentence in Chinese, is whole and yet shorter than a record allows.
  const action = said.length < MIN_TEXT && /[^!-~]/.test(said) ? `Rule: ${said}` : said;
  if (situation) return { trigger: wordSituation(situation), action };
  return splitCondition(action) ??
    { trigger: `${ANY_SITUATION[scope]}${topic ? ` (${topic})` : ""}`, action };
}
