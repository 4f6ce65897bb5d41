import { errorMessage } from "../refusal.ts";
import type { System } from "../store/system.ts";
import { type Frontmatter, parseFrontmatter } from "../text/frontmatter.ts";

/** No instruction file is this large; one that is would only stall a listing. */
const MAX_DOCUMENT_BYTES = 8 << 20;

/** A file that a listing had to leave out. */
export interface Problem {
  path: string;
  message: string;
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
  itemOf: (path: string, document: Frontmatter) => T,
): Listing<T> {
  const listing: Listing<T> = { items: [], problems: [] };
  for (const path of paths) {
    try {
      const text = system.readText(path, MAX_DOCUMENT_BYTES);
      if (text !== undefined) listing.items.push(itemOf(path, parseFrontmatter(text)));
    } catch (error) {
      listing.problems.push({ path, message: errorMessage(error) });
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
