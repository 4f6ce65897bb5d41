// What became of one source, as JSON and in words.
import { skipWarnings } from "../../bundle/format/files.ts";
import { skillFolderOrPath } from "../../bundle/format/paths.ts";
import { listDropped, listWritten } from "../../bundle/install/plan.ts";
import { areSkippable, withoutRefused } from "../../bundle/install/skip_refused.ts";
import { isSameFile } from "../../bundle/lock/files.ts";
import type { LockedSource } from "../../bundle/lock/lock.ts";
import { describeSource, pinId } from "../../bundle/sources/source.ts";
import type { SourceResult, SyncResult } from "../../bundle/sync/apply.ts";
import { warns } from "../../security/audit/finding.ts";
import type { Capabilities } from "../../security/capabilities.ts";
import { columns, cyan, green, type Output, red, yellow } from "../../terminal/output.ts";
import { count } from "../../text/strings.ts";
import {
  bundleWarnings,
  noteNewLessons,
  planWarnings,
  printSkippedUnits,
  SKIP_HINT,
  withLastLine,
} from "../bundle/plan_report.ts";
import {
  abridged,
  contentsSummary,
  printRefusals,
  printWarnings,
  refuse,
  signatureLine,
} from "../bundle/report.ts";
import type { Options } from "./options.ts";

/** The skills, agents and rules in which two pins of a source differ. */
function compareUnits(before: LockedSource, after: LockedSource) {
  const [old, current] = [before, after].map(({ files }) =>
    new Set(Object.keys(files).map(skillFolderOrPath))
  );
  const differing = Object.entries({ ...before.files, ...after.files })
    .filter(([path, file]) => !isSameFile(file, before.files[path]) || !isSameFile(file, after.files[path]));
  const units = [...new Set(differing.map(([path]) => skillFolderOrPath(path)))].sort();
  const { added = [], changed = [], dropped = [] } = Object.groupBy(
    units,
    (unit) => !old!.has(unit) ? "added" : current!.has(unit) ? "changed" : "dropped",
  );
  return { added, changed, dropped };
}

/** All that a new source can do, or what a new pin can do that the old one could not. */
async function findCapabilities(
  { outcome, earlierFiles }: SourceResult,
  changes: ReturnType<typeof compareUnits> | undefined,
): Promise<{ capabilities?: Capabilities[]; newCapabilities?: Capabilities[] }> {
  const { listCapabilities, newCapabilities } = await import("../../security/capabilities.ts");
  const { items } = outcome.plan.incoming;
  if (!changes) return { capabilities: listCapabilities(items) };
  const units = new Set([...changes.added, ...changes.changed]);
  const differs = ({ path }: { path: string }) => units.has(skillFolderOrPath(path));
  // What an edit or a deletion hides of the old version then shows as new, which errs on the safe side.
  const earlier = earlierFiles.filter(differs).flatMap(({ path, state, locked, onDisk }) =>
    onDisk && state !== "edited" ? { path, bytes: onDisk.bytes, executable: locked.mode === "755" } : []
  );
  return {
    newCapabilities: newCapabilities(listCapabilities(earlier), listCapabilities(items.filter(differs))),
  };
}

const summarizePin = ({ source, ref, commit, digest, version, signers }: LockedSource) => (
  { source, ref, commit, digest, version, signers }
);

export async function reportSource(result: SourceResult) {
  const { name, goal: { action, contents }, outcome: { plan, audit, refused = [] }, before, after } = result;
  const findings = audit?.findings.filter(warns) ?? [];
  const medium = count(findings.length, "medium finding");
  const hasNewSigner = before?.signers && after &&
    !after.signers?.some((signer) => before.signers!.includes(signer));
  const changes = contents && before && after && compareUnits(before, after);
  // What was said of a skill when it came is not said again at each upgrade.
  const settled = new Set(changes && Object.keys(after.files).map(skillFolderOrPath));
  for (const unit of changes ? [...changes.added, ...changes.changed] : []) settled.delete(unit);
  return {
    name,
    action,
    ...after && summarizePin(after),
    previous: before && action !== "restore" ? summarizePin(before) : undefined,
    changes,
    written: listWritten(plan).map(({ path }) => path),
    removed: listDropped(plan, "remove"),
    kept: [
      ...listDropped(plan, "user-modified").map((path) => ({ path, reason: "user-modified" as const })),
      ...listDropped(plan, "leftover").map((path) => ({ path, reason: "hooks-require-opt-in" as const })),
      ...result.preexisting.map((path) => ({ path, reason: "preexisting" as const })),
    ],
    refused,
    skipped: contents?.skipped ?? [],
    findings,
    signature: contents?.signature,
    ...contents && await findCapabilities(result, changes),
    warnings: [
      ...bundleWarnings(contents?.compat, plan.incoming.items, contents?.signature),
      ...contents?.warnings.filter((warning) => !settled.has(warning.split(": ", 1)[0]!)) ?? [],
      ...planWarnings({ ...plan, dropped: [] }),
      ...findings.length > 0 ? [`the audit has ${medium}; see --json or \`keryx security scan <path>\``] : [],
      ...hasNewSigner ? [`${name} is no longer signed with ${before.signers!.join(" or ")}`] : [],
    ],
  };
}

type SourceReport = Awaited<ReturnType<typeof reportSource>>;

const WHY_KEPT = {
  "user-modified": "you edited it",
  "hooks-require-opt-in": "removing it takes --allow-hooks",
  preexisting: "you had it before",
};

function describeLocked({ source, ref }: LockedSource): string {
  return describeSource({ location: source, ref });
}

function describePin(entry: LockedSource): string {
  return pinId(entry).slice(0, 12) + (entry.version ? ` (${entry.version})` : "");
}

function headline(
  { name, before, after, outcome: { plan } }: SourceResult,
  report: SourceReport,
  dryRun: boolean,
): string | undefined {
  const verb = (done: string, would: string) => dryRun ? `Would ${would}` : done;
  if (!after) return `${verb("Removed", "remove")} ${name}: ${count(report.removed.length, "file")}`;
  const [from, pin] = [describeLocked(after), describePin(after)];
  if (!before) {
    return `${verb("Added", "add")} ${name} from ${from} at ${pin}: ${contentsSummary(plan.incoming.items)}`;
  }
  const isElsewhere = from !== describeLocked(before);
  if (isElsewhere || pinId(before) !== pinId(after)) {
    const to = isElsewhere ? `${pin} of ${from}` : pin;
    return `${verb("Moved", "move")} ${name} from ${describePin(before)} to ${to}`;
  }
  const touched = report.written.length + report.removed.length + report.kept.length;
  if (touched > 0) return `${verb("Synced", "sync")} ${name} at ${pin}`;
  return report.changes && `${name} is up to date at ${pin}`;
}

function listRows(
  { before, after }: SourceResult,
  { changes, written, removed, kept }: SourceReport,
): string[][] {
  const { added = [], changed = [], dropped = [] } = changes ?? {};
  const named = new Set([...added, ...changed, ...dropped]);
  const others = (paths: string[]) =>
    before && after ? paths.filter((path) => !named.has(skillFolderOrPath(path))) : [];
  const rows = (label: string, texts: readonly string[]) => texts.map((text) => [label, text]);
  return [
    ...rows(green("added"), added),
    ...rows(cyan("changed"), changed),
    ...rows(red("removed"), [...dropped, ...abridged(others(removed))]),
    ...rows(green("restored"), abridged(others(written))),
    ...rows(yellow("kept"), abridged(kept.map(({ path, reason }) => `${path}: ${WHY_KEPT[reason]}`))),
  ];
}

export async function printSource(
  out: Output,
  result: SourceResult,
  report: SourceReport,
  dryRun: boolean,
): Promise<void> {
  const { signature, capabilities = [], newCapabilities = [] } = report;
  printWarnings(out, [...skipWarnings(report.skipped), ...report.warnings]);
  printSkippedUnits(out, report.refused);
  const [title, rows] = [headline(result, report, dryRun), listRows(result, report)];
  if (title) out.line(title);
  if (rows.length > 0) out.line(columns(rows, "  "));
  if (signature?.fingerprint) out.line(signatureLine(signature));
  noteNewLessons(out, result.outcome.plan);
  if (capabilities.length + newCapabilities.length === 0) return;
  const { printCapabilities, printNewCapabilities } = await import("../security/capabilities.ts");
  printCapabilities(out, capabilities);
  printNewCapabilities(out, newCapabilities);
}

/** Ends a command that wrote nothing, and returns the exit code. */
export function reportNothingWritten(
  out: Output,
  { changed, refusals }: SyncResult,
  { json, skipRefused }: Options,
): number {
  const offersSkip = !skipRefused && refusals.every(({ reason }) => reason !== "unresolved-conflict") &&
    changed.some(({ goal: { contents, incoming }, outcome }) =>
      contents && areSkippable(incoming, outcome.refusals) &&
      withoutRefused(incoming, outcome.refusals).items.length > 0
    );
  const ending = offersSkip ? SKIP_HINT : "Nothing was written.";
  if (json) return refuse(out, withLastLine(refusals, ending), true);
  printRefusals(out, refusals);
  out.note(ending);
  return 1;
}
