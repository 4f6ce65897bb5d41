import { isInstalledAnywhere } from "../../integrations/ledger.ts";
import type { Domain } from "../../knowledge/lesson_text.ts";
import { waitingCandidates } from "../../learn/candidates/waiting.ts";
import { extract, type ExtractReport } from "../../learn/extract.ts";
import { reconcileSessions } from "../../learn/history/reconcile.ts";
import type { Refusal } from "../../refusal.ts";
import { count } from "../../text/strings.ts";
import type { Context } from "../command.ts";
import { columns, dim, wrap } from "../../terminal/output.ts";
import { hiddenNotice, skippedNotice } from "./notices.ts";
import { orWarn, otherSources } from "./other_sources.ts";
import { ALL_HISTORIES, readNewPrompts } from "./prompts.ts";
import { checkDay } from "./since.ts";

interface Selection {
  domain?: Domain;
  since?: string;
}

/** `warnings` names each source that failed or was skipped in part; they are printed as they come. */
export async function runExtract(
  context: Context,
  { domain, since }: Selection = {},
): Promise<ExtractReport & { restored: number; warnings: Refusal[] }> {
  const { out } = context;
  const progress = (events: number) => out.progress(`Read ${count(events, "event")}`);
  const warnings: Refusal[] = [];
  const warn = (why: Refusal) => {
    warnings.push(why);
    out.note(`${skippedNotice(why)}\n  ${why.hint}`);
  };
  const restored = await orWarn(() => reconcileSessions(context, ALL_HISTORIES, warn), warn) ?? 0;
  const prompts = await orWarn(() => readNewPrompts(context, since, warn), warn);
  const sources = [...otherSources(context, { domain, since }, warn), () => prompts?.drafts ?? []];
  const clientsGetLessons = isInstalledAnywhere(context, "lessons");
  const report = await extract(context, { domain, since, sources, clientsGetLessons, progress });
  // A partial run has not stored all that it read, so the next one reads it again.
  if (domain === undefined && since === undefined) prompts?.saveTraces();
  if (report.agingHeld) out.note(wrap(report.agingHeld));
  return {
    ...report,
    signals: { "reviewer-comment": 0, "health-regression": 0, ...report.signals },
    restored,
    warnings,
  };
}

function print(report: ExtractReport & { restored: number }, context: Context): void {
  const { out } = context;
  for (const why of report.unreadable) out.note(skippedNotice(why));
  out.line(`Read ${count(report.events, "event")} from ${count(report.sessions, "session")}.`);
  const changes = [
    [report.created.length, "created"],
    [report.reinforced.length, "reinforced"],
    [report.contradicted.length, "contradicted"],
    [report.decayed.length, "decayed"],
    [report.skippedDecided.length, "already decided"],
    [report.refused.length, "refused by the scanner"],
    [report.restored, "events restored from transcripts"],
    [report.skippedLines, "unreadable lines skipped"],
    [report.prunedFiles.length, "old observation files deleted"],
  ].filter(([n]) => n !== 0).map((row) => row.map(String));
  out.line(changes.length > 0 ? columns(changes, "  ") : dim("  Nothing new."));
  const { shown, hidden } = waitingCandidates(context, { scope: "project" });
  const weak = hidden.length > 0 ? ` (and ${hidden.length} weak)` : "";
  if (shown.length > 0) {
    out.line(`${count(shown.length, "candidate")}${weak} to decide on: \`keryx learn review\`.`);
  } else if (hidden.length > 0) out.line(hiddenNotice(hidden));
  else if (report.events === 0) out.line("Nothing is observed yet: see `keryx learn status`.");
}

export async function extractCommand(input: Selection & { json: boolean }, context: Context): Promise<void> {
  checkDay(input.since);
  const report = await runExtract(context, input);
  return input.json ? context.out.json({ ok: true, ...report }) : print(report, context);
}
