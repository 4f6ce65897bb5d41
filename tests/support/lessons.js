// Lesson records for tests that start after extraction.
import fs from "node:fs";
import { candidateTtl } from "../../src/knowledge/lesson.ts";
import { lessonDecisionsPath, lessonPath } from "../../src/store/layout.ts";
import { lessonId, textDigest } from "../../src/knowledge/lesson_text.ts";
import { withLevel } from "../../src/learn/confidence.ts";
import { hostOf } from "./host.js";
import { acceptanceEntry } from "../../src/learn/records/decisions.ts";
import { recordTrusted } from "../../src/store/trust.ts";

/** A whole record: a project candidate with evidence from `sessions` sessions, unless `fields` say otherwise. */
export function lessonRecord({ sessions = 2, confidence = 0.4, ...fields } = {}) {
  const { domain = "tooling", trigger = "When running the tests under integration_test/" } = fields;
  const now = new Date().toISOString();
  return {
    schemaVersion: 1,
    id: lessonId(domain, trigger),
    trigger,
    action: "Add `-tags=integration` to `go test`.",
    domain,
    scope: "project",
    project: { identity: "0".repeat(64), identityKind: "path-hash" },
    status: "candidate",
    supersededBy: null,
    ...withLevel(confidence),
    evidence: Array.from({ length: sessions }, (_, at) => ({
      kind: "reinforcement",
      sourceType: "observation",
      sourceRef: `observations/day.jsonl#L${at + 1}`,
      observedAt: now,
      sessionId: `session-${at + 1}`,
      note: `what session ${at + 1} saw`,
    })),
    reviewerProfile: null,
    graduation: null,
    provenance: { extractor: "command-correction", extractorKind: "deterministic" },
    ttl: (fields.status ?? "candidate") === "candidate" ? candidateTtl(new Date()) : undefined,
    redaction: { scanned: true, findings: [] },
    createdAt: now,
    updatedAt: now,
    ...fields,
  };
}

export function lessonFile(scratch, { scope, id }) {
  return lessonPath(hostOf(scratch).roots, scope, id);
}

/** Writes a record and returns it. */
export function seedLesson(scratch, fields) {
  const lesson = lessonRecord(fields);
  scratch.write(lessonFile(scratch, lesson), lesson);
  return lesson;
}

/** Writes the files that `learn accept` would leave, but for the index. */
export function seedAccepted(scratch, fields) {
  const lesson = seedLesson(scratch, { ...fields, status: "accepted" });
  const { id, scope, createdAt: at } = lesson;
  const decision = { schemaVersion: 1, action: "accept", id, scope, actor: "test", tty: true, at };
  const line = JSON.stringify({ ...decision, digest: textDigest(lesson) });
  fs.appendFileSync(lessonDecisionsPath(hostOf(scratch).roots, scope), `${line}\n`);
  if (scope === "project") {
    recordTrusted(hostOf(scratch), "lessons", { [id]: acceptanceEntry({ at, digest: textDigest(lesson) }) });
  }
  return lesson;
}

/** The record as it is on disk now. */
export function storedLesson(scratch, lesson) {
  return JSON.parse(scratch.read(lessonFile(scratch, lesson)));
}

export function decisionsOf(scratch, scope = "project") {
  const path = lessonDecisionsPath(hostOf(scratch).roots, scope);
  return scratch.exists(path) ? scratch.read(path).trim().split("\n").map((line) => JSON.parse(line)) : [];
}
