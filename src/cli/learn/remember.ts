import { lessonLine, textDigest } from "../../knowledge/lesson_text.ts";
import { acceptanceChecker, lessonCommand, trustedRecords } from "../../learn/decisions/checks.ts";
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
import { askToEdit } from "./edit.ts";
import { applyGuardFlags, type GuardInput } from "./guard_flags.ts";

interface Input extends GuardInput {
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
  // The same words again, to give them a condition or another mode, are one lesson.
  const { trigger, action, condition, mode, scope } = statement;
  const earlier = condition &&
    trustedRecords(context, scope).find((it) =>
      textDigest({ ...it, condition: it.condition ?? condition, mode }) === textDigest(statement)
    );
  if (earlier) return askToEdit(context, earlier, { trigger, action, condition, mode });
  if (await askToAccept(context, draft, () => saveRemembered(context, draft))) return;
  throw new Refusal("accept-cancelled", "Nothing was stored", "Run the command again to reword the lesson.");
}

async function leaveCandidate(context: Context, statement: Statement, json: boolean): Promise<void> {
  const { out } = context;
  const { lesson, created } = await offerLesson(context, statement);
  const { id, scope, status, trigger, action, condition, mode } = lesson;
  if (json) return out.json({ ok: true, created, id, scope, status, trigger, action, condition, mode });
  const known = status === "candidate" ? "This waits already" : `A person has ${status} this already`;
  out.line(`${created ? "Saved as a candidate" : known}:\n${wrap(lessonLine(lesson), "  ")}`);
  if (status !== "candidate") return;
  out.line("No agent gets it until a person accepts it, in a terminal of their own:");
  out.line(`  ${lessonCommand("accept", lesson)}`);
}

export function remember(input: Input, context: Context): Promise<void> {
  const { text, when, scope, json } = input;
  const sentence = text.join(" ");
  if (sentence.trim() === "") {
    throw new UsageError("There is nothing to remember", 'Say it: keryx remember "Use pnpm, never npm."');
  }
  const byAgent = agentMarker(context.env) !== undefined;
  const statement: Statement = {
    ...wordLesson(sentence, when, scope),
    ...applyGuardFlags(input, {}, context.roots),
    scope,
    source: byAgent ? "agent-proposal" : "remember",
    sourceRef: "keryx remember",
  };
  return context.terminal && !byAgent && !json
    ? askPerson(context, statement)
    : leaveCandidate(context, statement, json);
}
