// `learn import --from <client>-memory`.
import { basename } from "pathe";
import type { History } from "../../clients/client.ts";
import { memoryDirs } from "../../clients/history.ts";
import { importNotes, type NotesReport } from "../../learn/teach/import_notes.ts";
import { Refusal } from "../../refusal.ts";
import { displayPath } from "../../store/roots.ts";
import { wrap, yellow } from "../../terminal/output.ts";
import { count } from "../../text/strings.ts";
import type { Context } from "../command.ts";

const SKIPPED_SHOWN = 10;

function printReport({ files, created, known, deferred, skipped }: NotesReport, { out }: Context): void {
  for (const { path, message } of skipped.slice(0, SKIPPED_SHOWN)) {
    out.note(wrap(`${yellow("Skipped")} in ${basename(path)}: ${message}`));
  }
  if (skipped.length > SKIPPED_SHOWN) {
    out.note(`and ${skipped.length - SKIPPED_SHOWN} more, which --json lists`);
  }
  out.line(`Made ${count(created.length, "candidate")} from ${count(files, "memory file")}.`);
  if (known > 0) out.line(`Left out ${count(known, "note")} that your lessons or instruction files cover.`);
  if (deferred > 0) {
    out.line(`No room for ${count(deferred, "more note")}: decide on these, then import again.`);
  }
  if (created.length > 0) out.line("Next: `keryx inbox` at a terminal.");
}

export async function importMemory(
  history: History,
  input: { from: string | undefined; path: string | undefined; json: boolean },
  context: Context,
): Promise<void> {
  const { out, roots, env, system } = context;
  const named = input.path === undefined ? undefined : context.path(input.path);
  if (named !== undefined && !system.exists(named)) {
    throw new Refusal("input-not-found", `${named} does not exist`, "Name a memory folder or file.", named);
  }
  const places = named === undefined ? memoryDirs(history, roots, env) : [named];
  const report = await importNotes(context, places);
  if (input.json) return out.json({ ok: true, ...report });
  if (report.files > 0) return printReport(report, context);
  out.line(`Found no memory file in\n  ${displayPath(roots, places[0]!)}`);
  out.line(`If it is kept elsewhere, name the folder:\n  keryx learn import --from ${input.from} <folder>`);
}
