import { historyDirs, MEMORY_SOURCES } from "../../clients/history.ts";
import { findClient } from "../../clients/registry.ts";
import type { SkippedFile } from "../../learn/history/find.ts";
import { importHistory, type ImportReport } from "../../learn/history/import.ts";
import { promptsEnabled } from "../../learn/prompts/choice.ts";
import { Refusal, UsageError } from "../../refusal.ts";
import { displayPath } from "../../store/roots.ts";
import { count } from "../../text/strings.ts";
import type { Context } from "../command.ts";
import { dim, wrap } from "../../terminal/output.ts";
import { skippedNotice } from "./notices.ts";
import { ALL_HISTORIES, describePrompts, importPrompts, optOut } from "./prompts.ts";
import { checkDay } from "./since.ts";

interface Input {
  from: string | undefined;
  prompts: boolean;
  noPrompts: boolean;
  path: string | undefined;
  since: string | undefined;
  json: boolean;
}

function nothingFound({ from, path }: Input, { roots, env }: Context): string {
  const { name, history } = findClient(from!)!;
  if (path !== undefined) return `Found no ${name} session in ${path}. Check the path and --from.`;
  const dir = displayPath(roots, historyDirs(history!, roots, env)[0]!);
  return `Found no ${name} session of this project in ${dir}. If the project has moved, name its old transcripts: ` +
    `\`keryx learn import --from ${from} <folder>\`.`;
}

const NAMED_FILES = 3;
const PASSED_OVER: Record<SkippedFile["reason"], (files: string) => string> = {
  "other-project": (files) => `Skipped ${files} of other projects`,
  "not-a-transcript": (files) => `Skipped ${files} not named like a transcript`,
  "not-a-plain-file": (files) => `Skipped ${files} (links or special files)`,
  "no-session": (files) => `Found no session in ${files}`,
  "unreadable-lines": (files) => `Skipped unreadable lines in ${files}`,
};

function printPassedOver({ passedOver }: ImportReport, { out, roots }: Context): void {
  for (const [reason, describe] of Object.entries(PASSED_OVER)) {
    const paths = passedOver.filter((file) => file.reason === reason).map(({ path }) => path);
    if (paths.length === 0) continue;
    out.line(dim(`${describe(count(paths.length, "file"))}:`));
    for (const path of paths.slice(0, NAMED_FILES)) out.line(dim(`  ${displayPath(roots, path)}`));
    if (paths.length > NAMED_FILES) {
      out.line(dim(`  and ${paths.length - NAMED_FILES} more, which --json lists`));
    }
  }
}

function skippedCounts({ duplicates, skipped }: ImportReport): string[] {
  return [
    [duplicates, `${count(duplicates, "event")} already stored`],
    [skipped.unreadableLines, count(skipped.unreadableLines, "unreadable line")],
    [skipped.unknownRecords, `${count(skipped.unknownRecords, "record")} of other kinds`],
  ].flatMap(([n, text]) => n ? String(text) : []);
}

function checkInput({ from, path, since, prompts, noPrompts }: Input): void {
  const help = "See `keryx learn import --help`.";
  if (prompts && noPrompts) throw new UsageError("Give --prompts or --no-prompts, not both", help);
  if (from === undefined && (path !== undefined || !(prompts || noPrompts))) {
    throw new UsageError("Name the client with --from", help);
  }
  if (MEMORY_SOURCES.has(from ?? "") && (prompts || noPrompts || since !== undefined)) {
    throw new UsageError(`--prompts, --no-prompts and --since are for transcripts, not ${from}`, help);
  }
  checkDay(since);
  if (path === "-") {
    throw new Refusal("input-not-found", "Transcripts are read from files", "Name a file or a folder.");
  }
}

function printEvents(report: ImportReport, input: Input, context: Context): void {
  const summary = `Imported ${count(report.imported, "event")} from ${count(report.sessions, "session")}.`;
  context.out.line(wrap(report.transcripts === 0 ? nothingFound(input, context) : summary));
  const skipped = skippedCounts(report);
  if (skipped.length > 0) context.out.line(dim(wrap(`Skipped ${skipped.join(", ")}.`)));
  printPassedOver(report, context);
  if (report.updated > 0) {
    context.out.line(wrap(`Updated ${count(report.updated, "event")} that an earlier release stored.`));
  }
}

export async function importCommand(input: Input, context: Context): Promise<void> {
  const { out } = context;
  const { since, noPrompts } = input;
  checkInput(input);
  const memory = MEMORY_SOURCES.get(input.from ?? "");
  if (memory) return (await import("./import_memory.ts")).importMemory(memory, input, context);
  const history = findClient(input.from ?? "")?.history;
  const path = input.path === undefined ? undefined : context.path(input.path);
  let prompts = noPrompts ? await optOut(context) : undefined;
  const report = history && await importHistory(context, {
    history,
    path,
    since,
    progress: ({ transcripts, imported }, total) =>
      out.progress(`Transcript ${transcripts} of ${total}: ${count(imported, "event")}`),
  });
  const unreadableFiles = report?.unreadableFiles ?? [];
  if (input.prompts || promptsEnabled(context)) {
    out.progress("Reading your prompts");
    const source = { histories: history ? [history] : ALL_HISTORIES, path, since, optIn: input.prompts };
    // The import of events has named the files that cannot be read.
    prompts = await importPrompts(context, source, (why) => report || unreadableFiles.push(why));
  }
  if (input.json) return out.json({ ok: true, ...report, unreadableFiles, prompts });
  for (const why of unreadableFiles) out.note(skippedNotice(why));
  if (report) printEvents(report, input, context);
  if (prompts) out.line(wrap(describePrompts(prompts, noPrompts)));
  if (report?.imported || report?.updated || prompts?.created) {
    out.line("Next: `keryx learn review` at a terminal, or `keryx learn extract`.");
  }
}
