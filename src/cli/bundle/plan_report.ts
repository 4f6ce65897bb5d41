// How a plan and its outcome are shown, by `inspect`, `import` and `adopt`.
import { spellingWarnings } from "../../bundle/format/paths.ts";
import type { Bucket } from "../../bundle/install/bucket.ts";
import type { Outcome } from "../../bundle/install/install.ts";
import { findLeftoverFiles, isWritten, type Plan, type Step } from "../../bundle/install/plan.ts";
import type { AuditReport } from "../../security/audit.ts";
import { warns } from "../../security/audit/finding.ts";
import { columns, cyan, dim, green, type Output, red } from "../../terminal/output.ts";
import { count } from "../../text/strings.ts";
import { contentsSummary, printRefusals, printWarnings, refuse } from "./report.ts";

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

function bucketSummary(steps: readonly Step[]): string {
  const named = Map.groupBy(steps, ({ bucket, forced }) => forced ? "forced" : bucket);
  return (["new", "update", "forced", "conflict", "identical"] as const)
    .flatMap((name) => named.has(name) ? `${named.get(name)!.length} ${name}` : []).join(", ");
}

export function printPlan(out: Output, { steps, targetScope }: Plan): void {
  if (steps.length === 0) return;
  out.line(columns(steps.map(({ item, bucket, conflictReason, forced }) => {
    const notes = [conflictReason, forced && "forced", item.executable && "executable"].filter(Boolean);
    return [
      STYLES[bucket](bucket),
      `${targetScope}:${item.path} ${notes.length ? dim(`(${notes.join(", ")})`) : ""}`,
    ];
  })));
  out.line(`\n${count(steps.length, "file")}: ${bucketSummary(steps)}`);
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
    ...spellingWarnings(items.map(({ path }) => path)),
    ...notable.length > 0
      ? [`the audit has ${count(notable.length, "medium finding")}; \`bundle verify --audit\` lists them`]
      : [],
  ];
}

export interface OutcomeView {
  json: boolean;
  dryRun: boolean;
  /** Opens the sentence for people: "Imported house". */
  done: string;
  warnings: readonly string[];
  /** More fields for `--json`. */
  extra?: object;
}

function printInstalled(out: Output, plan: Plan, done: string): void {
  const written = plan.steps.filter(isWritten).map(({ item }) => item);
  if (written.length === 0) {
    return out.line(`Nothing to change: ${count(plan.steps.length, "file")} already in place`);
  }
  out.line(`${done} into the ${plan.targetScope} scope: ${contentsSummary(written)}`);
  out.line(dim(`${count(plan.steps.length, "file")}: ${bucketSummary(plan.steps)}`));
  if (written.some(({ kind }) => kind === "learned-pattern")) {
    out.line("Lessons arrive as candidates. Decide on them with `keryx learn review`.");
  }
}

/** Prints the end of an install or of its dry run, and returns the exit code. */
export function reportOutcome(out: Output, { plan, audit, refusals }: Outcome, view: OutcomeView): number {
  if (refusals.length > 0 && !view.dryRun) return refuse(out, refusals, view.json);
  const { bundleId } = plan.incoming;
  const warnings = [...view.warnings, ...planWarnings(plan, audit)];
  if (view.json) {
    const paths = (written: boolean) =>
      plan.steps.filter((step) => isWritten(step) === written).map(({ item }) => item.path);
    const result = view.dryRun
      ? { refusals, entries: plan.steps.map((step) => entryJson(plan, step)) }
      : { written: paths(true), unchanged: paths(false) };
    out.json({
      ok: refusals.length === 0,
      bundleId,
      ...result,
      leftovers: findLeftoverFiles(plan),
      warnings,
      ...view.extra,
    });
    return refusals.length > 0 ? 1 : 0;
  }
  printWarnings(out, warnings);
  if (view.dryRun) printPlan(out, plan);
  else printInstalled(out, plan, view.done);
  if (view.dryRun) out.line("A dry run: nothing was written.");
  return printRefusals(out, refusals);
}
