// Open questions as an agent sees them: it may suggest a wording, and a person decides on that.
import type { Lesson } from "../../knowledge/lesson.ts";
import { isFromPrompts } from "../../knowledge/own_words.ts";
import { Refusal } from "../../refusal.ts";
import { scanText } from "../../security/scan.ts";
import type { Host } from "../../store/host.ts";
import { waitingCandidates } from "../candidates/waiting.ts";
import { requireWorded } from "../decisions/checks.ts";
import { shortId } from "../records/find.ts";
import { saveLesson, withLearnLock } from "../records/store.ts";
import { requireTeachable } from "./wording.ts";

/** Nobody has reviewed this text, so only what was observed on this machine and scans clean is shown. */
function isFitForAgent(lesson: Lesson): boolean {
  const { trigger, action, suggestedAction, evidence, provenance } = lesson;
  if (isFromPrompts(lesson) || provenance.sharedIn || provenance.importedFrom) return false;
  return scanText([trigger, action, suggestedAction, ...evidence.map(({ note }) => note)].join("\n"))
    .length === 0;
}

/** The project's open questions that a person would be shown, costliest first. Only reads. */
export function listOpenQuestions(host: Host): Lesson[] {
  return waitingCandidates(host, { scope: "project" }).shown
    .filter((lesson) => lesson.status === "candidate" && lesson.needsWording && isFitForAgent(lesson));
}

/** Replaces an earlier suggestion. The question stays open. */
export function suggestWording(host: Host, given: string, action: string): Promise<Lesson> {
  return withLearnLock(host, "project", () => {
    const question = listOpenQuestions(host).find(({ id }) => given === id || given === shortId(id));
    if (!question) {
      const hint = "Take an id from lessons.open, or leave it out to propose a new lesson.";
      throw new Refusal("question-not-open", "No open question has that id", hint);
    }
    const text = { trigger: question.trigger, action };
    requireTeachable(text);
    requireWorded(question, text);
    const suggested = { ...question, suggestedAction: action };
    saveLesson(host, suggested);
    return suggested;
  });
}
