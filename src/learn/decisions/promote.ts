import { candidateTtl, type Evidence, type Lesson } from "../../knowledge/lesson.ts";
import { textDigest } from "../../knowledge/lesson_text.ts";
import { requireConsent } from "../../security/consent.ts";
import type { Host } from "../../store/host.ts";
import { Refusal } from "../../refusal.ts";
import { count } from "../../text/strings.ts";
import { withLevel } from "../confidence.ts";
import { logDecision } from "../records/decisions.ts";
import { readLesson, saveLesson, withLearnLock } from "../records/store.ts";
import { lessonCommand, requireAccepted } from "./checks.ts";
import { type IndexEntry, readIndex } from "../records/index_file.ts";

const MIN_PROJECTS = 2;
const MIN_CONFIDENCE = 0.8;

/** One entry for each project that qualifies. Only indexed confidence counts, never a live record's. */
function qualifying(entries: readonly IndexEntry[]): IndexEntry[] {
  const confident = entries.filter(({ confidence }) => confidence >= MIN_CONFIDENCE);
  return [...new Map(confident.map((entry) => [entry.projectIdentity, entry])).values()];
}

/** The index entries that allow the promotion. Refuses if it is not allowed. */
export function requirePromotable(host: Host, lesson: Lesson): IndexEntry[] {
  requireAccepted(host, lesson);
  const entries = qualifying(readIndex(host).get(lesson.id) ?? []);
  if (entries.length < MIN_PROJECTS) {
    throw new Refusal(
      "insufficient-project-identities",
      `${lesson.id} was accepted at confidence ${MIN_CONFIDENCE} or more in ` +
        `${count(entries.length, "project")}, and promotion needs ${MIN_PROJECTS}`,
      "Accept it in another project. Where it has gained confidence since, run " +
        `\`${lessonCommand("accept --refresh", lesson)}\`.`,
    );
  }
  const existing = readLesson(host, "user", lesson.id);
  if (!existing || existing.status === "expired") return entries;
  throw new Refusal(
    "already-promoted",
    `${lesson.id} is already in your user scope, as ${existing.status}`,
    `See it with \`${lessonCommand("review", existing)}\`.`,
  );
}

function projectEvidence({ projectIdentity, confidence }: IndexEntry, observedAt: string): Evidence {
  return {
    kind: "reinforcement",
    sourceType: "review",
    sourceRef: `index.json#${projectIdentity.slice(0, 12)}`,
    observedAt,
    note: `Accepted in a project, at confidence ${confidence.toFixed(2)}`,
  };
}

/** Writes a user-scope candidate, which needs an accept of its own. No session's evidence leaves the project. */
export function promoteLesson(host: Host, lesson: Lesson): Promise<Lesson> {
  requireConsent(host, "learn promote");
  return withLearnLock(host, "user", () => {
    const entries = requirePromotable(host, lesson);
    const now = host.now().toISOString();
    const promoted: Lesson = {
      ...lesson,
      scope: "user",
      status: "candidate",
      ...withLevel(Math.min(...entries.map(({ confidence }) => confidence))),
      evidence: entries.map((entry) => projectEvidence(entry, now)),
      reviewerProfile: null,
      graduation: null,
      provenance: { ...lesson.provenance, sharedIn: undefined },
      ttl: candidateTtl(host.now()),
      createdAt: now,
      updatedAt: now,
    };
    logDecision(host, "promote", promoted, textDigest(promoted));
    saveLesson(host, promoted);
    return promoted;
  });
}
