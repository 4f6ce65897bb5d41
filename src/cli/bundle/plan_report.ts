// How a plan and its outcome are shown, by `inspect`, `import` and `adopt`.
import type { Manifest } from "../../bundle/format/manifest.ts";
import { spellingWarnings, unitNames } from "../../bundle/format/paths.ts";
import { compareVersions, describeDowngrade } from "../../bundle/format/version.ts";
import type { Bucket } from "../../bundle/install/bucket.ts";
import type { Outcome } from "../../bundle/install/install.ts";
import {
  findLeftoverFiles,
  isWritten,
  listDropped,
  listWritten,
  type Plan,
  type Step,
} from "../../bundle/install/plan.ts";
import { areSkippable } from "../../bundle/install/skip_refused.ts";
import { listSignatures, type SignatureReport } from "../../bundle/signing/trust.ts";
import type { Item } from "../../bundle/verify.ts";
import { clientWarnings } from "../../integrations/matrix.ts";
import type { Refusal } from "../../refusal.ts";
import type { AuditReport } from "../../security/audit.ts";
import { warns } from "../../security/audit/finding.ts";
import type { Capabilities } from "../../security/capabilities.ts";
import { columns, cyan, dim, green, type Output, red } from "../../terminal/output.ts";
import { count } from "../../text/strings.ts";
import { VERSION } from "../../version.ts";
import { printCapabilities } from "../security/capabilities.ts";
import { abridged, contentsSummary, printRefusals, printWarnings, refuse } from "./report.ts";

const STYLES: Record<Bucket, (text: string) => string> = {
  new: green,
  update: cyan,
  conflict: red,
  identical: dim,
};

export function entryJson({ targetScope }: Plan, { item, bucket, conflictReason, forced }: Step): object {
  const { path, kind, scope } = item;
  return {
    path,
    kind,
    entryScope: scope,
    targetScope,
    displayId: `${targetScope}:${path}`,
    bucket,
    conflictReason,
    forced,
  };
}

function planSummary(plan: Plan): string {
  const named = Map.groupBy(plan.steps, ({ bucket, forced }) => forced ? "forced" : bucket);
  const buckets = (["new", "update", "forced", "conflict", "identical"] as const)
    .flatMap((name) => named.has(name) ? `${named.get(name)!.length} ${name}` : []).join(", ");
  const removed = listDropped(plan, "remove").length;
  return `${count(plan.steps.length, "file")}: ${buckets}${removed > 0 ? `; ${removed} dropped` : ""}`;
}

export function printPlan(out: Output, plan: Plan): void {
  const row = (label: string, path: string, notes: unknown[] = []) => [
    label,
    `${plan.targetScope}:${path} ${notes.length ? dim(`(${notes.join(", ")})`) : ""}`,
  ];
  const rows = [
    ...plan.steps.map(({ item, bucket, conflictReason, forced }) => {
      const notes = [conflictReason, forced && "forced", item.executable && "executable"];
      return row(STYLES[bucket](bucket), item.path, notes.filter(Boolean));
    }),
    ...listDropped(plan, "remove").map((path) => row(red("remove"), path)),
    ...listDropped(plan, "conflict").map((path) =>
      row(red("conflict"), path, ["user-modified", "in the way"])
    ),
    ...listDropped(plan, "leftover").map((path) => row(dim("leftover"), path)),
  ];
  if (rows.length > 0) out.line(`${columns(rows)}\n\n${planSummary(plan)}`);
}

/** A manifest's `compat` is advice, and an invalid signature is refused only where a list of signers is not met. */
export function bundleWarnings(
  compat: Manifest["compat"],
  items: readonly Item[],
  signature: SignatureReport | undefined,
): string[] {
  const needed = compat?.minKeryxVersion ?? VERSION;
  const isInvalid = signature && listSignatures(signature).some(({ status }) => status === "invalid");
  return [
    ...isInvalid ? ["the bundle has an invalid signature"] : [],
    ...(compareVersions(needed, VERSION) ?? 0) > 0
      ? [`the bundle was made for keryx ${needed} or later; this is ${VERSION}`]
      : [],
    ...clientWarnings(compat?.targetHarnesses ?? [], items.map(({ kind }) => kind)),
  ];
}

export function downgradeWarnings({ incoming, ledger }: Plan): string[] {
  const entries = [...ledger.entries.values(), ...ledger.untrusted];
  const installed = entries.find(({ bundleId }) => bundleId === incoming.bundleId);
  const downgrade = describeDowngrade(installed?.version, incoming.version);
  return downgrade ? [downgrade] : [];
}

/** What a person should know of a plan, although it stops nothing. */
export function planWarnings(plan: Plan, audit?: AuditReport): string[] {
  const { bundleId, sourceProject, items } = plan.incoming;
  const isFromElsewhere = sourceProject !== undefined &&
    plan.steps.some(({ inLedger }) =>
      inLedger?.bundleId === bundleId && (inLedger.sourceProject ?? sourceProject) !== sourceProject
    );
  const notable = audit?.findings.filter(warns) ?? [];
  return [
    ...isFromElsewhere ? [`the installed ${bundleId} came from another repository than this one`] : [],
    ...plan.steps.filter(({ conflictReason }) => conflictReason === "already-decided")
      .map(({ item }) =>
        `${item.path} stays as it was decided here; the bundle has different text for that lesson`
      ),
    ...listDropped(plan, "user-modified").map((path) =>
      `${path} is not in this version, and stays since you changed it`
    ),
    ...spellingWarnings(items.map(({ path }) => path)),
    ...notable.length > 0
      ? [
        `the audit has ${count(notable.length, "medium finding")}; see \`keryx security scan <path>\``,
      ]
      : [],
  ];
}

export interface OutcomeView {
  json: boolean;
  dryRun: boolean;
  /** Undefined for a command that lacks the flag. */
  skipRefused?: boolean;
  /** Opens the sentence for people: "Imported house". */
  done: string;
  warnings: readonly string[];
  /** Shown by a dry run. */
  capabilities?: readonly Capabilities[];
  /** More fields for `--json`. */
  extra?: object;
}

export function noteNewLessons(out: Output, plan: Plan): void {
  if (listWritten(plan).some(({ kind }) => kind === "learned-pattern")) {
    out.line("Lessons arrive as candidates. Decide on them with `keryx learn review`.");
  }
}

function printInstalled(out: Output, plan: Plan, done: string): void {
  const written = listWritten(plan);
  const removed = listDropped(plan, "remove");
  if (written.length + removed.length === 0) {
    return out.line(`Nothing to change: ${count(plan.steps.length, "file")} already in place`);
  }
  out.line(`${done} into the ${plan.targetScope} scope: ${contentsSummary(written) || "nothing new"}`);
  for (const line of abridged(removed.map((path) => `removed ${path}`))) out.line(`  ${line}`);
  if (plan.steps.length > 0) out.line(dim(planSummary(plan)));
  noteNewLessons(out, plan);
}

export function printSkippedUnits(out: Output, refused: readonly Refusal[]): void {
  if (refused.length === 0) return;
  printRefusals(out, refused);
  out.line(`Refused and skipped: ${unitNames(refused).join(", ")}`);
}

export const SKIP_HINT =
  "Nothing was written. With --skip-refused, keryx leaves out what it refuses and installs the rest.";

/** For `--json`, which has no place but the hints for a line that people get after the refusals. */
export function withLastLine(refusals: readonly Refusal[], line: string): Refusal[] {
  return refusals.map((refusal) => refusal.with({ hint: `${refusal.hint}\n${line}` }));
}

/** Prints the end of an install or of its dry run, and returns the exit code. */
export function reportOutcome(out: Output, outcome: Outcome, view: OutcomeView): number {
  const { plan, audit, refused } = outcome;
  const offersSkip = view.skipRefused === false && areSkippable(plan.incoming, outcome.refusals);
  const refusals = offersSkip && view.json ? withLastLine(outcome.refusals, SKIP_HINT) : outcome.refusals;
  const isRefused = refusals.length > 0;
  const warnings = [...view.warnings, ...planWarnings(plan, audit)];
  if (view.json) {
    if (isRefused && !view.dryRun) return refuse(out, refusals, true);
    const paths = (written: boolean) =>
      plan.steps.filter((step) => isWritten(step) === written).map(({ item }) => item.path);
    const result = view.dryRun
      ? { refusals, entries: plan.steps.map((step) => entryJson(plan, step)) }
      : { written: paths(true), unchanged: paths(false) };
    out.json({
      ok: !isRefused,
      bundleId: plan.incoming.bundleId,
      version: plan.incoming.version,
      ...result,
      removed: listDropped(plan, "remove"),
      leftovers: findLeftoverFiles(plan),
      refused,
      capabilities: view.capabilities,
      warnings,
      ...view.extra,
    });
    return isRefused ? 1 : 0;
  }
  if (view.dryRun || !isRefused) {
    printWarnings(out, warnings);
    printSkippedUnits(out, refused ?? []);
    if (view.dryRun) printPlan(out, plan);
    else printInstalled(out, plan, view.done);
    printCapabilities(out, view.capabilities ?? []);
    if (view.dryRun) out.line("A dry run: nothing was written.");
  }
  printRefusals(out, refusals);
  if (offersSkip) out.note(SKIP_HINT);
  return isRefused ? 1 : 0;
}
