// Fixes for the mistakes that are no failed command: a wrong path, a wrong setting, a tool that is not there.
import { basename } from "pathe";
import { parseFields } from "../../../store/jsonl.ts";
import { printsContent } from "../../capture/shell/programs.ts";
import { codeSpan, type CommandReader } from "../command.ts";
import type { ToolCall } from "../sessions.ts";
import { bySupport, countSessions } from "../signal.ts";
import { sharesStem } from "./change.ts";
import { type Failure, isMissingFile, listPrograms, sharedError } from "./failures.ts";
import { MIN_SESSIONS, type MistakeLesson } from "./lesson.ts";

function readSettings({ tool }: ToolCall): Record<string, unknown> {
  return parseFields(tool?.settings);
}

function calledPath(call: ToolCall): string | undefined {
  const [, path] = Object.entries(readSettings(call)).find(([key]) => /path$/i.test(key)) ?? [];
  return typeof path === "string" ? path : call.facts.files?.[0];
}

/** The project's file that a failed call looked for. */
function missingPath({ call, error, command }: Failure): string | undefined {
  if (!isMissingFile(error)) return undefined;
  const path = command ? printsContent(command.inner) ? error.names : undefined : calledPath(call);
  return path && /^(?:\.\/)?([\w.@-]+(?:\/[^*]+)?\.\w+)$/.exec(path)?.[1];
}

/** `a/b.ts` may really be `a/c/b.ts`, `a/b.tsx` or `a/b/index.ts`. */
function isSameFile(missing: string, found: string): boolean {
  const stem = (path: string) => path.replace(/(?:\/(?:index|mod|__init__))?\.\w+$/, "");
  return found !== missing && (stem(found) === stem(missing) || basename(found) === basename(missing));
}

/** The file that the session opened next, in place of the missing one. */
function findMovedFile(missing: string, { following }: Failure): string | undefined {
  return following().filter(({ facts }) => !facts.error)
    .flatMap((call) => [calledPath(call) ?? [], call.facts.commands?.join(" ").split(" ") ?? []].flat())
    .map((word) => word.replace(/^\.\//, "")).find((word) => isSameFile(missing, word));
}

/** The same file, looked for in the same wrong place by several sessions. */
export function wordMovedFiles(failures: readonly Failure[]): MistakeLesson[] {
  return bySupport(failures, missingPath).flatMap(({ value: path, items, sessions }) => {
    if (sessions < MIN_SESSIONS) return [];
    const [found] = bySupport(items, (it) => findMovedFile(path, it));
    if (!found) return [];
    const errors = ["exist", "such file", "ENOENT"];
    return {
      key: `path ${path}`,
      domain: "architecture",
      trigger: `When looking for ${codeSpan(path)}`,
      action: `Use ${codeSpan(found.value)}: there is no ${codeSpan(path)}.`,
      usefulness: found.sessions >= MIN_SESSIONS ? 0.8 : 0.45,
      pattern: { head: "", programs: listPrograms(items), errors, path, fix: [] },
      failures: items,
    };
  });
}

/** The settings of the tool's next call that worked, where they differ from the failed call's. */
function changedSettings({ call, following }: Failure): string[] {
  const next = following().find(({ tool, facts }) => tool?.name === call.tool!.name && !facts.error);
  const before = readSettings(call);
  return Object.entries(next ? readSettings(next) : {})
    .filter(([key, value]) => before[key] !== value && !/path$|sandbox|danger|force/i.test(key))
    .map(([key, value]) => `${key}: ${value}`);
}

/** What was asked for by name and is not there, such as a `commit` skill, is then done with these commands. */
function findStandInCommands(failures: readonly Failure[], name: string, parse: CommandReader): string[] {
  const words = name.split(/[^a-z]+/i);
  const readHeads = ({ following }: Failure) =>
    following().flatMap(({ facts }) => facts.error ? [] : facts.commands ?? [])
      .map((text) => parse(text).head)
      .filter((head) => head.split(" ").some((word) => words.includes(word)));
  return bySupport(failures, readHeads).filter(({ sessions }) => sessions >= MIN_SESSIONS).slice(0, 3)
    .map(({ value }) => codeSpan(value));
}

/** The lesson for one recurring error of a tool other than the shell, if sessions got past it alike. */
export function wordToolFix(failures: readonly Failure[], parse: CommandReader): MistakeLesson | undefined {
  const [{ call, program: tool, error, cause }] = failures as [Failure];
  const quoted = sharedError(failures);
  // The setting whose value the error names, if there is one.
  const [key, value] = Object.entries(readSettings(call))
    .find(([, it]) => typeof it === "string" && it.length > 2 && quoted.split(/[\s'"`]+/).includes(it)) ?? [];
  const named = value as string | undefined;
  const mayFix = (change: string) =>
    named === undefined || (change.startsWith(`${key}: `) && sharesStem(named, change.slice(key!.length)));
  const [setting] = bySupport(failures, (it) => changedSettings(it).filter(mayFix));
  const commands = named === undefined ? [] : findStandInCommands(failures, named, parse);
  const fix = setting && setting.sessions >= MIN_SESSIONS && setting.sessions * 2 >= countSessions(failures)
    ? `Pass ${codeSpan(setting.value)}`
    : commands.length > 0 && `Run ${commands.join(", ")} yourself`;
  if (!fix || error.blocked) return undefined;
  return {
    key: `${tool}: ${cause}`,
    domain: "tooling",
    trigger: `When about to call ${codeSpan(tool)}${named ? ` with ${codeSpan(named)}` : ""}`,
    action: named
      ? `${fix} instead: that call fails with "${quoted}".`
      : `${fix}, or it fails with "${quoted}".`,
    usefulness: 0.9,
    pattern: { head: tool, programs: [tool], errors: [quoted], fix: [] },
    failures,
  };
}
