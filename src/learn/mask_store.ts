// Masks what earlier releases stored, by today's rule. Each file is replaced whole and masking twice changes
// nothing, so a run that is killed is finished by the next.
import type { Lesson } from "../knowledge/lesson.ts";
import { lessonId, MIN_TEXT } from "../knowledge/lesson_text.ts";
import type { Host } from "../store/host.ts";
import { streamLines, tryParseJson } from "../store/jsonl.ts";
import { lessonPath } from "../store/layout.ts";
import { writeRecord } from "../store/records.ts";
import { type Scope, SCOPES } from "../store/roots.ts";
import { isObject } from "../text/strings.ts";
import { MAX_NOTE } from "./candidates/evidence.ts";
import { observationFiles } from "./capture/files.ts";
import { isObservation } from "./capture/is_observation.ts";
import { ELIDED, Mask, maskProse } from "./capture/mask.ts";
import { maskOldEvent, withoutCutWord } from "./capture/old_events.ts";
import { rewriteObservations } from "./capture/rewrite.ts";
import { readLesson, readLessons, withLearnLock } from "./records/store.ts";

export interface MaskReport {
  events: number;
  lessons: number;
  /** Lessons that still hold a value that is not plainly harmless: in accepted text, or in a decided id. */
  kept: { id: string; scope: Scope; in: "text" | "id" }[];
}

/** The signals of release 1.0.0 that quote commands and their output. */
const QUOTING = ["command-correction", "failing-to-passing-test", "recurring-diagnostic", "model-extractor"];
/** The fields of those signals' patterns that hold commands, or words of them. */
const COMMAND_FIELDS = ["head", "command", "bare", "fix", "step", "removed", "program", "programs"];

function maskTexts(value: unknown, mask: (text: string) => string): unknown {
  if (Array.isArray(value)) return value.map((it) => maskTexts(it, mask));
  return typeof value === "string" ? mask(value) : value;
}

/** The whole record masked, whatever its status. Its key becomes the one that masked events give. */
function maskLesson(lesson: Lesson): Lesson {
  const { trigger, action, evidence, signal, provenance } = lesson;
  if (!QUOTING.includes(provenance.extractor)) return lesson;
  const pattern = isObject(signal?.pattern) ? signal.pattern : undefined;
  const mask = new Mask(COMMAND_FIELDS.flatMap((field) => pattern?.[field] ?? []).join(" ; "));
  const words = (text: string) => mask.words(text.split(" ")).join(" ");
  const prose = (text: string) => mask.text(maskProse(text));
  const sentence = (text: string) => prose(text).padEnd(MIN_TEXT, ELIDED);
  // A note that was cut within a command ends in an open code span.
  const maskNote = (note: string) =>
    prose(note.split("`").length % 2 ? note : withoutCutWord(note, MAX_NOTE));
  // Such a lesson is named by its rule alone.
  const isRule = provenance.extractor === "recurring-diagnostic";
  return {
    ...lesson,
    trigger: isRule ? trigger : sentence(trigger),
    action: sentence(action),
    evidence: evidence.map((item) => ({ ...item, note: item.note && maskNote(item.note) })),
    signal: signal && {
      ...signal,
      key: isRule ? signal.key : signal.key && (signal.key === trigger ? sentence : words)(signal.key),
      pattern: pattern && {
        ...pattern,
        ...Object.fromEntries(COMMAND_FIELDS.map((field) => [field, maskTexts(pattern[field], words)])),
        errors: maskTexts(pattern.errors, prose),
      },
    },
  };
}

/** What to store for a lesson, and where a masked value has to stay. */
function planLesson(lesson: Lesson): { next: Lesson; keptIn?: "text" | "id" } {
  const { id, domain, trigger, action, status } = lesson;
  const masked = maskLesson(lesson);
  if (status === "accepted") {
    const differs = masked.trigger !== trigger || masked.action !== action;
    return { next: { ...masked, trigger, action }, keptIn: differs ? "text" : undefined };
  }
  // An id begins with the words of its trigger, and ends with 8 digits of a digest.
  const newId = lessonId(domain, masked.trigger);
  if (masked.trigger === trigger || newId.slice(0, -8) === id.slice(0, -8)) return { next: masked };
  // The log of decisions names a lesson by its id.
  const isUndecided = lesson.scope === "project" && (status === "candidate" || status === "expired");
  return isUndecided ? { next: { ...masked, id: newId } } : { next: masked, keptIn: "id" };
}

function isChanged(before: unknown, after: unknown): boolean {
  return JSON.stringify(before) !== JSON.stringify(after);
}

async function maskLessons(host: Host, scope: Scope, dryRun: boolean, report: MaskReport): Promise<void> {
  const path = (id: string) => lessonPath(host.roots, scope, id);
  for (const lesson of readLessons(host, scope).lessons) {
    const { id } = lesson;
    const { next, keptIn } = planLesson(lesson);
    if (keptIn) report.kept.push({ id, scope, in: keptIn });
    if (!isChanged(lesson, next)) continue;
    report.lessons++;
    if (dryRun) continue;
    await withLearnLock(host, scope, () => {
      const current = readLesson(host, scope, id);
      if (!current) return;
      const { next } = planLesson(current);
      // Two lessons that differed only in a password are now one.
      if (next.id === id || !readLesson(host, scope, next.id)) writeRecord(host.system, path(next.id), next);
      if (next.id !== id) host.system.remove(path(id));
    });
  }
}

/** A torn line counts for nothing, but may hold anything. */
function maskLine(line: string): string {
  const event = line.includes('"masked":true') ? null : tryParseJson(line);
  if (event === undefined) return line.trim() === "" ? line : ELIDED;
  if (!isObservation(event)) return line;
  const masked = maskOldEvent(event);
  return isChanged(event, masked) ? JSON.stringify({ ...masked, masked: true }) : line;
}

/** Needs write access to both scopes' learning folders, or read access for a dry run. Changes no accepted text. */
export async function maskStore(host: Host, { dryRun }: { dryRun: boolean }): Promise<MaskReport> {
  const report: MaskReport = { events: 0, lessons: 0, kept: [] };
  for (const scope of SCOPES) await maskLessons(host, scope, dryRun, report);
  const counted = (line: string) => {
    const masked = maskLine(line);
    if (masked !== line) report.events++;
    return masked;
  };
  for (const file of observationFiles(host)) {
    if (!dryRun) await rewriteObservations(host, file, counted);
    else for (const line of streamLines(host.system, file.path)) if (line) counted(line);
  }
  return report;
}
