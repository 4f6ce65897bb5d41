// The model extractor. The caller has checked that it is enabled, and brings the model.
import * as z from "zod";
import { isFromPrompts } from "../../knowledge/own_words.ts";
import { learningDir } from "../../store/layout.ts";
import { scanText } from "../../security/scan.ts";
import { sha256 } from "../../store/digest.ts";
import type { Host } from "../../store/host.ts";
import { readRecord, writeRecord } from "../../store/records.ts";
import { Refusal } from "../../refusal.ts";
import { count } from "../../text/strings.ts";
import type { Draft } from "../candidates/draft.ts";
import { rankLessons } from "../candidates/waiting.ts";
import { readLessons } from "../records/store.ts";
import { buildQuestion, parseAnswer, type Question } from "./dialogue.ts";
import { buildExcerpt, openQuestionSteps } from "./excerpt.ts";

const KNOWN_LISTED = 40;
const OPEN_LISTED = 5;

/** Asks the configured model one question, and returns its answer. */
export type Ask = (question: Question) => Promise<string>;

export const modelRunSchema = z.looseObject({ schemaVersion: z.literal(1), excerptDigest: z.string() });

/** The same excerpt is never sent twice: that would cost money, and bring the same lessons in other words. */
export async function modelDrafts(
  host: Host,
  ask: Ask,
  { since, domain, found }: { since?: string; domain?: string; found: readonly Draft[] },
  skip: (why: Refusal) => void,
): Promise<Draft[]> {
  const { lessons } = readLessons(host, "project");
  const decided = new Set(lessons.flatMap(({ id, status }) => status === "candidate" ? [] : id));
  const open = found.filter(({ needsWording, usefulness, id = "" }) =>
    needsWording && usefulness >= 0.5 && !decided.has(id)
  )
    .sort((a, b) => b.evidence.length - a.evidence.length).slice(0, OPEN_LISTED);
  const excerpt = [...open.map(openQuestionSteps), ...buildExcerpt(host, since)];
  const excerptDigest = sha256(JSON.stringify([excerpt, domain]));
  const path = `${learningDir(host.roots, "project")}/model-extractor.json`;
  const last = readRecord(host.system, path, { schema: modelRunSchema });
  if (excerpt.length === 0 || last?.excerptDigest === excerptDigest) return [];

  const known = rankLessons(lessons)
    .filter((lesson) => !isFromPrompts(lesson))
    .filter(({ domain, trigger, needsWording }) =>
      !needsWording && domain !== "review-conventions" && scanText(trigger).length === 0
    )
    .slice(0, KNOWN_LISTED);
  const { drafts, dropped } = parseAnswer(await ask(buildQuestion(excerpt, known, open.length)), excerpt);
  if (dropped > 0) {
    const message = `Dropped ${count(dropped, "lesson")} from the model, as malformed or without evidence`;
    skip(new Refusal("model-answer-invalid", message, "Try a stronger model."));
  }
  writeRecord(host.system, path, { ...last, schemaVersion: 1, excerptDigest });
  // What the model says of an open question is a wording on offer, and no lesson of its own.
  return drafts.map((draft) => {
    const cited = new Set(draft.evidence.map(({ sourceRef }) => sourceRef));
    const question = open.find(({ evidence }) => evidence.some(({ sourceRef }) => cited.has(sourceRef)));
    return question ? { ...question, suggestedAction: draft.action } : draft;
  });
}
