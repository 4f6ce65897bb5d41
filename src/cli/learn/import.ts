import { historyDirs } from "../../clients/history.ts";
import { findClient } from "../../clients/registry.ts";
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

function passedOver({ duplicates, skipped }: ImportReport): string[] {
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
  const skipped = passedOver(report);
  if (skipped.length > 0) out.line(dim(wrap(`Skipped ${skipped.join(", ")}.`)));
  if (report.imported > 0) out.line("Next: `keryx learn review` at a terminal, or `keryx learn extract`.");
}
