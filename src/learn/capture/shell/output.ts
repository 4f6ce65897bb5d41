import { clip } from "../../../text/strings.ts";

/** Longer lines are data, not messages. The bound also keeps every pattern's work on a line small. */
const MAX_LINE_CHARS = 500;

// deno-lint-ignore no-control-regex
const ESCAPES = /\x1b(?:\[[\d;?]{0,40}[A-Za-z]|\][^\x07\x1b]{0,500}(?:\x07|\x1b\\))/g;
/** What mise, Maven, Gradle, turbo, pnpm and Compose put before each line of a task. */
const TASK_PREFIX =
  /^(?:(?:\[ant:\w+\] )?\[[\w:.@/-]+\]|[\w.-]+-\d+ +\||[\w@./-]+:[a-z][a-z:-]*:|[\w@.-]+\/[\w./-]+ [a-z][\w:-]*:) /;

/** The output as a person sees it, without colours. */
export function plainText(output: string): string {
  return output.includes("\x1b") ? output.replace(ESCAPES, "") : output;
}

export function outputLines(text: string): string[] {
  return text.split(/\r?\n|\r/).map((line) => clip(line, MAX_LINE_CHARS).trimEnd());
}

/** The line as its tool wrote it, whichever task runner passed it on. */
export function withoutTaskPrefix(line: string): string {
  return line.replace(TASK_PREFIX, "");
}

const POINTER = /^[\s|│]*[\^~][\^~-]*(?:\s|$)/;
const DIFF = /^(?:diff |@@ |--- \S+\s*$|\+\+\+ |Diff in )/;
const NUMBERED = /^\d+\s*[|│+-]\s|^\d+ {1,8}\S.*[;{(]$/;

/** The output without the lines of source that compilers, linters and test runners quote. */
export function withoutSource(text: string): string {
  const lines = text.split(/\r?\n/);
  const kept: string[] = [];
  for (const [at, line] of lines.entries()) {
    if (DIFF.test(line) || line.startsWith("Did you mean:")) break;
    const before = lines[at - 1] ?? "";
    const quoted = /^(?:\s{2}|\t|\s\d| [|│]|[>E]\s{3}|[+-] ?\S)/.test(line) || NUMBERED.test(line) ||
      POINTER.test(line) || POINTER.test(lines[at + 1] ?? "") ||
      (/^\S+:\d+:.*\)$/.test(before) && !/^\S+:\d+:/.test(line));
    if (!quoted && line !== "") kept.push(line);
  }
  return kept.join("\n").trim();
}
