import type { Diagnostic } from "../event.ts";
import type { ShellRun } from "../shell/run.ts";
import { isFilter } from "../shell/programs.ts";
import { FORMATS, type ParsedDiagnostic } from "./diagnostic_formats.ts";
import { fileLanguage } from "./languages.ts";
import { withoutQuotedSource } from "./quotes.ts";

const MAX_DIAGNOSTICS = 16;
const MAX_MESSAGES_PER_RULE = 2;
const MAX_FILES_PER_RULE = 6;
const FOLLOWING_LINES = 30;
const FILE_DISTANCE = 60;

/** Every format has a line number, a rule's code or a heading. This spares most lines all the patterns. */
const MAY_BE_FINDING = /\d:\d+ |[:([]\d[\d,:)\]]*:? |^warning|^error|[A-Z]\d{3}|^ +[×!x⚠] \S+\(/;

/** golangci-lint's name for any compile error, which is no rule. */
const NOT_A_RULE = "typecheck";

/** `grep -n` also prints `file:line: text (word)`, but its text is indented, a comment or a statement. */
const SOURCE = /^(?:\s|\/[/*]|[#*] |-- )|^[^"'`]*(?: :?= |[;{]$)/;

/** Linters that group findings by file name it once, on a line of its own above them. */
function fileAbove(lines: readonly string[], index: number): string | undefined {
  for (let at = index - 1; at >= Math.max(0, index - FILE_DISTANCE); at--) {
    const file = /^(?:In )?([\w./@[\]()~-]+\.[A-Za-z]\w*)(?: line \d+:)?$/.exec(lines[at]!)?.[1];
    if (file) return file;
  }
}

function read(lines: readonly string[], index: number): ParsedDiagnostic | undefined {
  for (const { cue, line, tool, file, more } of FORMATS) {
    const groups = lines[index]!.includes(cue) && line.exec(lines[index]!)?.groups;
    if (!groups) continue;
    const found = { tool, ...groups, file: groups.file ?? (file && (fileAbove(lines, index) ?? file)) };
    return more ? more(found, lines.slice(index + 1, index + 1 + FOLLOWING_LINES)) : found;
  }
}

/** Where the format names no tool: the one that usually prints it, or nothing. */
function likelyTool(language: string, rule: string, commands: ShellRun["commands"]): string {
  if (language === "Go" && /^[a-z]/.test(rule)) return "golangci-lint";
  return commands.flat().find((word) =>
    /^(?:ruff|flake8|staticcheck|gcc|g\+\+|clang|javac|\w+lint)$/.test(word)
  ) ??
    "";
}

/** The lint and compiler rules that the output reports, each with a message or two. The first has the rule's files. */
export function findDiagnostics({ lines, commands }: ShellRun): Diagnostic[] {
  const searches = commands.some(isFilter);
  const byRule = new Map<string, Diagnostic[]>();
  for (let index = 0; index < lines.length && byRule.size < MAX_DIAGNOSTICS; index++) {
    const { tool, file = "", rule, message, help }: ParsedDiagnostic =
      MAY_BE_FINDING.test(lines[index]!) && read(lines, index) || {};
    // Without a file, `12:30:05 started (main)` in a log would pass for a finding.
    if (!rule || !message || rule === NOT_A_RULE || !/\.[A-Za-z]\w*$|file$/.test(file)) continue;
    if (!tool && (searches || SOURCE.test(message))) continue;
    const known = byRule.get(rule) ?? [];
    const files = known[0]?.files ?? [];
    const path = file.trim().replace(/^\.\//, "");
    if (!/^\.\w+$/.test(path) && !files.includes(path) && files.length < MAX_FILES_PER_RULE) files.push(path);
    if (known.length === MAX_MESSAGES_PER_RULE) continue;
    const text = withoutQuotedSource(message);
    if (known.some((other) => other.message.slice(0, 20) === text.slice(0, 20))) continue;
    const language = fileLanguage(file);
    const named = tool === "mypy" && language !== "Python" ? undefined : tool;
    const found = { tool: named ?? likelyTool(language, rule, commands), language, rule, message: text };
    const first = known.length === 0 && { files };
    byRule.set(rule, [...known, { ...found, help: help && withoutQuotedSource(help), ...first }]);
  }
  // Every rule's first message comes before any second one.
  const all = [...byRule.values()];
  return [...all.map((it) => it[0]!), ...all.flatMap((it) => it.slice(1))].slice(0, MAX_DIAGNOSTICS);
}
