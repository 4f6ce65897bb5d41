// How a learned pattern leaves one store and arrives in another.
import { basename } from "pathe";
import { candidateTtl, type Lesson, lessonSchema } from "../knowledge/lesson.ts";
import { sha256 } from "../store/digest.ts";
import { tryParseJson } from "../store/jsonl.ts";
import { describeIssues, recordText } from "../store/records.ts";
import type { Roots } from "../store/roots.ts";
import { decode, encode, escapeRegExp } from "../text/strings.ts";

/** The record, or why the file is not one. */
export function parseLesson(path: string, bytes: Uint8Array): Lesson | string {
  const { data, error } = lessonSchema.safeParse(tryParseJson(decode(bytes)));
  if (!data) return describeIssues(error);
  return `${data.id}.json` === basename(path) ? data : `it holds the lesson ${data.id}`;
}

/** Turns paths in the project into relative ones, and home folders into `~`. */
function pathScrubber({ project, mainProject, user, home }: Roots): (text: string) => string {
  const anyOf = (paths: string[]) =>
    paths.filter((path) => path !== "/").sort((a, b) => b.length - a.length)
      .map((path) => escapeRegExp(path).replaceAll("/", "[\\\\/]")).join("|") || "(?!)";
  const whole = (pattern: string) => new RegExp(String.raw`(?<![\w.~-])(?:${pattern})(?![\w-])`, "g");
  const anyHome = String.raw`(?:[A-Z]:)?[\\/](?:home|Users)[\\/][\w.-]+`;
  const places = [
    [whole(anyOf([user])), "~/.keryx"],
    [whole(anyOf([project, mainProject].filter((path) => path !== home))), "."],
    [whole(`${anyOf([home])}|${anyHome}`), "~"],
  ] as const;
  return (text) => places.reduce((clean, [place, name]) => clean.replace(place, name), text);
}

/** The record without details of this machine: paths, session ids and excerpts of output. */
export function lessonForExport(lesson: Lesson, roots: Roots, bundleId: string): Uint8Array {
  const { identity, identityKind } = lesson.project;
  const scrub = pathScrubber(roots);
  const portable: Lesson = {
    ...lesson,
    project: { identity: identityKind === "remote-hash" ? identity : sha256(bundleId), identityKind },
    // The references name local logs. Numbered anew, they also cannot be taken for the importer's own.
    evidence: lesson.evidence.map(({ kind, sourceType, observedAt, weight }, at) => (
      { kind, sourceType, sourceRef: `bundle:${bundleId}#${at + 1}`, observedAt, weight }
    )),
    graduation: null,
    provenance: { ...lesson.provenance, sharedIn: undefined },
  };
  const text = JSON.stringify(portable, (_, value) => typeof value === "string" ? scrub(value) : value, 2);
  return encode(`${text}\n`);
}

/** A bundle carries a lesson, never a decision: whatever it was, it arrives as a candidate. */
export function lessonForImport(lesson: Lesson, bundleId: string, now: Date): Uint8Array {
  const importedFrom = { bundleId, importedAt: now.toISOString(), originalConfidence: lesson.confidence };
  const candidate: Lesson = {
    ...lesson,
    status: "candidate",
    supersededBy: null,
    graduation: null,
    provenance: { ...lesson.provenance, sharedIn: undefined, importedFrom },
    ttl: candidateTtl(now),
    updatedAt: now.toISOString(),
  };
  return encode(recordText(candidate));
}
