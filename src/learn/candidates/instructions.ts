// What the project's instruction files already tell every agent, and so needs no lesson.
import { instructionPaths } from "../../clients/files.ts";
import { findFault, markdownFiles } from "../../knowledge/documents.ts";
import type { Store } from "../../store/host.ts";
import { collapse, splitLines } from "../../text/strings.ts";
import { searchTerms } from "../../text/terms.ts";
import type { Draft } from "./draft.ts";

const MAX_FILE_BYTES = 1 << 20;
const MAX_FILES_PER_FOLDER = 100;
const MIN_SHARED_TERMS = 0.75;
const NEGATION = /\b(?:not|no|never|avoid|without|instead|leave out|\w+n['’]t)\b/i;

/** A paragraph, a list item or a table row. */
interface Passage {
  text: string;
  terms: Set<string>;
  negates: boolean;
}

/** `npm test` and `npm run test` are one command, and so are `-tags=x` and `-tags x`. */
function plainCommand(text: string): string {
  const bare = text.replace(/\b(npm|pnpm|yarn|bun) run\b/g, "$1").replace(/\b(?:npx|bunx) /g, "");
  return collapse(bare.replace(/["'“”‘’]/g, "").replaceAll("=", " "));
}

/** As whole words: `go test` is not in `cargo test`, nor `npm test` in `npm test:e2e`. */
function mentions(text: string, words: string): boolean {
  const wanted = plainCommand(words);
  const parts = text.split(wanted);
  const continuesWord = (before: string) => /^\w/.test(wanted) && /[\w-]$/.test(before);
  return parts.slice(1).some((after, at) => !continuesWord(parts[at]!) && !/^[\w:-]/.test(after));
}

/** A line that ends in a backslash goes on, even with a flag that looks like a bullet. */
export function splitPassages(text: string): string[] {
  return splitLines(text.normalize("NFC")).map((line) => line.trim()).join("\n").replace(/ \\\n/g, " ")
    .split(/\n(?:\n+|(?=[-*+•#|]|\d+[.)]))/);
}

export class Instructions {
  private readonly passages: Passage[];

  constructor(texts: readonly string[]) {
    this.passages = texts.flatMap(splitPassages)
      .map((text) => ({
        text: plainCommand(text),
        terms: new Set(searchTerms(text)),
        negates: NEGATION.test(text),
      }));
  }

  hasCommand(line: string): boolean {
    return this.passages.some(({ text }) => mentions(text, line));
  }

  /** Whether one passage names all that the action names, or else has nearly all its words, and agrees with it. */
  says(
    { action, mentions: names, needsWording }: Pick<Draft, "action" | "mentions" | "needsWording">,
  ): boolean {
    if (needsWording || this.passages.length === 0) return false;
    const advice = action.replace(/"[^"]*"|\([^)]*\)/g, "");
    const spans = names ?? [...advice.matchAll(/`([^`]+)`/g)].map((match) => match[1]!);
    const terms = searchTerms(advice);
    return this.passages.some((passage) => {
      if (names === undefined && NEGATION.test(advice) && !passage.negates) return false;
      if (spans.length > 1 || spans[0]?.includes(" ")) {
        return spans.every((span) => mentions(passage.text, span));
      }
      return terms.length > 1 &&
        terms.filter((term) => passage.terms.has(term)).length >= terms.length * MIN_SHARED_TERMS;
    });
  }
}

/** Needs read access to `instructionPaths`. A file that cannot be read, or has merge conflicts, is skipped. */
export function readInstructionFiles({ system, roots }: Store): { path: string; text: string }[] {
  const read = (path: string, isListed = false): { path: string; text: string }[] => {
    try {
      if (!isListed && system.stat(path)?.isDirectory) {
        return markdownFiles(system, path).slice(0, MAX_FILES_PER_FOLDER).flatMap((file) => read(file, true));
      }
      const text = system.readText(path, MAX_FILE_BYTES);
      return text === undefined || findFault(text) ? [] : [{ path, text }];
    } catch {
      return [];
    }
  };
  return instructionPaths(roots).flatMap((path) => read(path));
}

export function readInstructions(store: Store): Instructions {
  return new Instructions(readInstructionFiles(store).map(({ text }) => text));
}
