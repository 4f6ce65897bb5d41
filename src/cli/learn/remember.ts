import { lessonLine } from "../../knowledge/lesson_text.ts";
import { acceptanceChecker, lessonCommand } from "../../learn/decisions/checks.ts";
import type { Statement } from "../../learn/teach/candidate.ts";
import { offerLesson } from "../../learn/teach/offer.ts";
import { draftRemembered, saveRemembered } from "../../learn/teach/remember.ts";
import { wordLesson } from "../../learn/teach/wording.ts";
import { Refusal, UsageError } from "../../refusal.ts";
import { agentMarker } from "../../security/consent.ts";
import type { Scope } from "../../store/roots.ts";
import { wrap } from "../../terminal/output.ts";
import type { Context } from "../command.ts";
import { askToAccept } from "./decide.ts";

interface Input {
  text: string[];
  when: string | undefined;
  scope: Scope;
  json: boolean;
}

async function askPerson(context: Context, statement: Statement): Promise<void> {
  const draft = draftRemembered(context, statement);
  if (draft.status === "accepted" && !acceptanceChecker(context)(draft)) {
    return context.out.line(`You have accepted this already:\n${wrap(lessonLine(draft), "  ")}`);
  }
  if (await askToAccept(context, draft, () => saveRemembered(context, draft))) return;
  throw new Refusal("accept-cancelled", "Nothing was stored", "Run the command again to reword the lesson.");
}

async function leaveCandidate(context: Context, statement: Statement, json: boolean): Promise<void> {
  const { out } = context;
  const { lesson, created } = await offerLesson(context, statement);
  const { id, scope, status, trigger, action } = lesson;
  if (json) return out.json({ ok: true, created, id, scope, status, trigger, action });
  const known = status === "candidate" ? "This waits already" : `A person has ${status} this already`;
  out.line(`${created ? "Saved as a candidate" : known}:\n${wrap(lessonLine(lesson), "  ")}`);
  if (status !== "candidate") return;
  out.line("No agent gets it until a person accepts it, in a terminal of their own:");
  out.line(`  ${lessonCommand("accept", lesson)}`);
}

export function remember({ text, when, scope, json }: Input, context: Context): Promise<void> {
  const sentence = text.join(" ");
  if (sentence.trim() === "") {
    throw new UsageError("There is nothing to remember", 'Say it: keryx remember "Use pnpm, never npm."');
  }
  const byAgent = agentMarker(context.env) !== undefined;
  const statement: Statement = {
    ...wordLesson(sentence, when, scope),
    scope,
    source: byAgent ? "agent-proposal" : "remember",
    sourceRef: "keryx remember",
  };
  return context.terminal && !byAgent && !json
    ? askPerson(context, statement)
    : leaveCandidate(context, statement, json);
}
