// Turns the notes that a client's agent keeps for itself into candidates. The notes are only read.
import { basename } from "pathe";
import { markdownFiles, readDocuments } from "../../knowledge/documents.ts";
import { Refusal } from "../../refusal.ts";
import type { Host } from "../../store/host.ts";
import { readInstructions } from "../candidates/instructions.ts";
import type { Statement } from "./candidate.ts";
import { type Note, parseNotes } from "./notes.ts";
import { withOffers } from "./offer.ts";
import { wordLesson } from "./wording.ts";

const MAX_FILES = 1000;
const MAX_NOTES = 5000;

export interface NotesReport {
  files: number;
  /** The ids of the new candidates. */
  created: string[];
  /** Notes that a lesson or an instruction file says already. */
  known: number;
  /** Notes for which the inbox has no room yet. */
  deferred: number;
  skipped: { path: string; reason: string; message: string }[];
}

function toStatement(path: string, { text, topic, why, isFeedback }: Note): Statement {
  return {
    ...wordLesson(text, undefined, "project", topic),
    source: "agent-memory",
    scope: "project",
    sourceRef: `memory/${basename(path)}`,
    note: why,
    usefulness: isFeedback ? 0.8 : 0.6,
  };
}

function requireAtMost(found: number, limit: number, what: string): void {
  if (found <= limit) return;
  throw new Refusal(
    "input-too-large",
    `Found ${found} ${what}; the limit is ${limit}`,
    "Name one memory folder or file.",
  );
}

/** `places` are files or folders, and need not exist. Safe to repeat. */
export function importNotes(host: Host, places: readonly string[]): Promise<NotesReport> {
  const { system } = host;
  const paths = places.flatMap((place) =>
    system.stat(place)?.isFile ? [place] : markdownFiles(system, place)
  );
  requireAtMost(paths.length, MAX_FILES, "Markdown files");
  const { items, problems } = readDocuments(
    system,
    paths,
    (path, document) => parseNotes(document).map((note) => ({ path, note })),
  );
  // Corrections go first, since there may not be room for all.
  const notes = items.flat().sort((a, b) => Number(b.note.isFeedback) - Number(a.note.isFeedback));
  requireAtMost(notes.length, MAX_NOTES, "notes");
  const instructions = readInstructions(host);
  const skipped = problems.map(({ path, reason, message }) => ({ path, reason, message }));
  const report: NotesReport = { files: paths.length, created: [], known: 0, deferred: 0, skipped };
  return withOffers(host, "project", (offer) => {
    for (const { path, note } of notes) {
      const statement = toStatement(path, note);
      try {
        const offered = instructions.says(statement) ? undefined : offer(statement);
        if (offered?.created) report.created.push(offered.lesson.id);
        else report.known++;
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        if (error.reason === "too-many-proposals") report.deferred++;
        else skipped.push({ path, reason: error.reason, message: error.message });
      }
    }
    return report;
  });
}
