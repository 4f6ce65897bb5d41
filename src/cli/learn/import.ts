import { historyDirs } from "../../clients/history.ts";
import { findClient } from "../../clients/registry.ts";
import type { PassedOver } from "../../learn/history/find.ts";
import { importHistory, type ImportReport } from "../../learn/history/import.ts";
import { Refusal } from "../../refusal.ts";
import { displayPath } from "../../store/roots.ts";
import { count } from "../../text/strings.ts";
import type { Context } from "../command.ts";
import { dim, wrap, yellow } from "../../terminal/output.ts";
import { checkDay } from "./since.ts";

interface Input {
  from: string;
  path: string | undefined;
  since: string | undefined;
  json: boolean;
}

function nothingFound({ from, path }: Input, { roots, env }: Context): string {
  if (path !== undefined) return `Found no ${from} session in ${path}. Check the path and --from.`;
  const dir = displayPath(roots, historyDirs(findClient(from)!.history!, roots, env)[0]!);
  return `Found no ${from} session of this project in ${dir}. If the project has moved, name its old transcripts: ` +
    `\`keryx learn import --from ${from} <folder>\`.`;
}

const NAMED_FILES = 3;
const PASSED_OVER: Record<PassedOver["reason"], (files: string) => string> = {
  "other-project": (files) => `Passed over ${files} of other projects`,
  "not-a-transcript": (files) => `Passed over ${files} not named like a transcript`,
  "not-a-plain-file": (files) => `Passed over ${files} (links or special files)`,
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

export async function importCommand(input: Input, context: Context): Promise<void> {
  const { out } = context;
  checkDay(input.since);
  if (input.path === "-") {
    throw new Refusal("input-not-found", "Transcripts are read from files", "Name a file or a folder.");
  }
  const report = await importHistory(context, {
    history: findClient(input.from)!.history!,
    path: input.path === undefined ? undefined : context.path(input.path),
    since: input.since,
    progress: ({ transcripts, imported }, total) =>
      out.progress(`Transcript ${transcripts} of ${total}: ${count(imported, "event")}`),
  });
  if (input.json) return out.json({ ok: true, ...report });
  for (const { reason, message } of report.unreadableFiles) {
    out.note(`${yellow(`Skipped (${reason}):`)} ${message}`);
  }
  const summary = `Imported ${count(report.imported, "event")} from ${count(report.sessions, "session")}.`;
  out.line(wrap(report.transcripts === 0 ? nothingFound(input, context) : summary));
  const skipped = skippedCounts(report);
  if (skipped.length > 0) out.line(dim(wrap(`Skipped ${skipped.join(", ")}.`)));
  printPassedOver(report, context);
  if (report.imported > 0) out.line("Next: `keryx learn review` at a terminal, or `keryx learn extract`.");
}
