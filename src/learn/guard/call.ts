// From what a client reports to what a condition can match.
import type { Activity } from "../../clients/activity.ts";
import type { CommandLine } from "../../text/shell/parse.ts";
import { programName, programStarts } from "../../text/shell/wrappers.ts";
import { clip } from "../../text/strings.ts";
import { type Places, projectPath, scrub } from "../capture/privacy.ts";
import { outputLines, plainText } from "../capture/shell/output.ts";
import { calledPath, fileEdits, shellCommand } from "../capture/tool_input.ts";
import { type Call, type ParsedCall, type SimpleCommand, toResult } from "./match.ts";

/** An error is at the start or the end of an output, and every condition searches it. */
const OUTPUT_END_CHARS = 16 << 10;
/** Past this a line is mostly data, and parsing it would keep the agent waiting. */
const MAX_PARSED_CHARS = 256 << 10;
const MAX_SHELL_DEPTH = 3;

function bothEnds(output: string): string {
  return output.length <= 2 * OUTPUT_END_CHARS
    ? output
    : `${clip(output, OUTPUT_END_CHARS)}\n${output.slice(-OUTPUT_END_CHARS)}`;
}

/** A signal learns an error as it is stored, with paths made relative, and a person copies it as it is printed. */
function searchedText(output: string, places: Places): string {
  const text = plainText(bothEnds(output));
  const withPaths = outputLines(text).filter((line) => line.includes("/"));
  return [text, ...withPaths.map((line) => scrub(line, places))].join("\n");
}

export function toCall({ event, input, cwd, output = "", exitCode }: Activity, places: Places): Call {
  const locate = (path: string) => projectPath(path, cwd ?? places.projects[0]!, places);
  const line = shellCommand(input);
  const edited = fileEdits(input).map(({ path }) => path);
  const files = edited.length > 0 || line !== undefined ? edited : [calledPath(input) ?? []].flat();
  const mayHideFailure = line !== undefined && (exitCode === undefined || /[|;\n]/.test(line));
  const outcome = event === "tool-failed" ? "failed" : mayHideFailure ? "unknown" : "passed";
  return {
    line,
    files: files.map(locate),
    edits: edited.length > 0,
    result: event === "tool-start" ? undefined : toResult(searchedText(output, places), outcome),
    locate,
  };
}

/** The script of `sh -c` or `eval`, if the command is one. */
function innerScript(words: readonly string[]): string | undefined {
  for (const start of programStarts(words)) {
    const program = programName(words[start]);
    if (program === "eval") return words.slice(start + 1).join(" ");
    if (!/^(?:ba|z|da|k)?sh$/.test(program)) continue;
    const flag = words.findIndex((word, at) => at > start && /^-[a-z]*c$/.test(word));
    if (flag >= 0) return words[flag + 1];
  }
}

/** Every command that the line runs. */
function simpleCommands(
  line: string,
  parse: (line: string) => CommandLine,
  depth = 0,
): SimpleCommand[] {
  return parse(line).steps.flatMap((step) => {
    const spans = [...step.env, ...step.words];
    const words = spans.map(({ value }) => value);
    const script = depth < MAX_SHELL_DEPTH && innerScript(words);
    // Inside backquotes or a string, positions need not be the line's own.
    const command = { words, spans: depth === 0 && !step.nested ? spans : undefined };
    return [command, ...script ? simpleCommands(script, parse, depth + 1) : []];
  });
}

/** Loads the shell parser and the glob library. */
export async function loadCallParser(): Promise<(call: Call) => ParsedCall> {
  const [{ parseCommandLine }, { default: compileGlob }] = await Promise.all([
    import("../../text/shell/parse.ts"),
    import("picomatch/posix.js"),
  ]);
  return (call) => {
    const commands = call.line ? simpleCommands(call.line.slice(0, MAX_PARSED_CHARS), parseCommandLine) : [];
    return { ...call, commands, compileGlob };
  };
}
