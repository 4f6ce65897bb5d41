import { Refusal, toRefusal } from "../refusal.ts";
import type { System } from "../store/system.ts";
import { findConflictLine } from "../text/conflicts.ts";
import { type Frontmatter, parseFrontmatter } from "../text/frontmatter.ts";
import { MAX_EDITED_FILE_BYTES } from "../text/limits.ts";

/** A file that a listing had to leave out. */
export interface Problem {
  path: string;
  reason: string;
  message: string;
  hint: string;
}

export const DOCUMENT_REMEDIES = {
  "merge-conflict": "Finish the merge: keep one side and delete the markers.",
  "frontmatter-too-large": "Shorten the frontmatter, or move its data below the closing `---`.",
};

/** Why no agent may be given a Markdown file. */
export interface DocumentFault {
  reason: keyof typeof DOCUMENT_REMEDIES;
  cause: string;
}

export function findFault(text: string, overLimit?: string): DocumentFault | undefined {
  if (overLimit) return { reason: "frontmatter-too-large", cause: overLimit };
  const line = findConflictLine(text);
  return line ? { reason: "merge-conflict", cause: `line ${line} is a merge-conflict marker` } : undefined;
}

/** Parses Markdown that an agent is to be given, and refuses what has a fault. */
export function parseDocument(text: string, path: string): Frontmatter {
  const document = parseFrontmatter(text);
  const fault = findFault(text, document.overLimit);
  if (!fault) return document;
  throw new Refusal(
    fault.reason,
    `${path} is withheld: ${fault.cause}`,
    DOCUMENT_REMEDIES[fault.reason],
    path,
  );
}

export function isWithheld(error: unknown): boolean {
  return error instanceof Refusal && error.reason in DOCUMENT_REMEDIES;
}

export function toProblem(path: string, error: unknown): Problem {
  const { reason, message, hint } = toRefusal(error);
  return { path, reason: isWithheld(error) ? reason : "unreadable-file", message, hint };
}

/** One unreadable file does not hide the others: it is named in `problems`. */
export interface Listing<T> {
  items: T[];
  problems: Problem[];
}

/** Reads Markdown files and makes an item of each. */
export function readDocuments<T>(
  system: System,
  paths: Iterable<string>,
  toItem: (path: string, document: Frontmatter) => T,
): Listing<T> {
  const listing: Listing<T> = { items: [], problems: [] };
  for (const path of paths) {
    try {
      const text = system.readText(path, MAX_EDITED_FILE_BYTES);
      if (text !== undefined) listing.items.push(toItem(path, parseDocument(text, path)));
    } catch (error) {
      listing.problems.push(toProblem(path, error));
    }
  }
  return listing;
}

/** The Markdown files at any depth below a folder, but for hidden files and READMEs. */
export function markdownFiles(system: System, dir: string): string[] {
  return [...system.walk(dir, ({ name }) => !name.startsWith("."))]
    .filter(({ name, kind }) => kind !== "directory" && /^(?!\.|readme\.md$).*\.mdc?$/is.test(name))
    .map(({ path }) => `${dir}/${path}`);
}
