import { auditItems } from "../../bundle/audit.ts";
import { renderDiff } from "../../bundle/diff.ts";
import type { Manifest } from "../../bundle/format/manifest.ts";
import { requireNoPendingJournal } from "../../bundle/install/change_store.ts";
import { planPrivateGitignore } from "../../bundle/install/install.ts";
import { findLeftoverFiles, type Plan, planInstall, type Step } from "../../bundle/install/plan.ts";
import { type BundleScope, storeScope } from "../../bundle/places.ts";
import type { SignatureReport } from "../../bundle/signing/trust.ts";
import { type Refusal, toRefusals } from "../../refusal.ts";
import { auditRefusals } from "../../security/audit.ts";
import { listCapabilities } from "../../security/capabilities.ts";
import { bold, columns, cyan, dim, green, type Output, red } from "../../terminal/output.ts";
import { oneLine } from "../../text/strings.ts";
import type { Context } from "../command.ts";
import { printCapabilities } from "../security/capabilities.ts";
import { downgradeWarnings, entryJson, planWarnings, printPlan } from "./plan_report.ts";
import { prepareImport } from "./prepare.ts";
import {
  contentsSummary,
  nameWithVersion,
  obstacleWarnings,
  printJson,
  printRefusals,
  printWarnings,
  signatureLine,
} from "./report.ts";

interface Input {
  bundle: string;
  targetScope: BundleScope | undefined;
  diff: boolean;
  json: boolean;
}

/** Hooks are shown even when new, since a person has to read them before `--allow-hooks`. */
function isWorthDiffing({ bucket, item }: Step): boolean {
  return bucket === "update" || bucket === "conflict" || (bucket === "new" && item.kind === "hook-config");
}

function gitignoreRefusals(context: Context, plan: Plan): readonly Refusal[] {
  try {
    planPrivateGitignore(context, plan);
    return [];
  } catch (error) {
    return toRefusals(error);
  }
}

function printManifest(out: Output, manifest: Manifest, signature: SignatureReport): void {
  const clients = manifest.compat?.targetHarnesses ?? [];
  out.line(bold(nameWithVersion(manifest)));
  out.line(columns([
    [dim("made"), `${manifest.createdAt} by keryx ${oneLine(manifest.sourceKeryxVersion, 30)}`],
    [dim("scope"), manifest.provenance.sourceScope],
    [dim("holds"), contentsSummary(manifest.contents)],
    ...clients.length > 0 ? [[dim("for"), oneLine(clients.join(", "), 200)]] : [],
  ]));
  out.line(`${signatureLine(signature)}\n`);
}

function printDiff(out: Output, diff: string): void {
  out.line();
  for (const line of diff.replace(/\n$/, "").split("\n")) {
    const style = /^(\+\+\+|---) /.test(line)
      ? bold
      : { "+": green, "-": red, "@": cyan }[line[0] ?? ""] ?? String;
    out.line(style(line.replace(/\r$/, "")));
  }
}

export async function inspect(input: Input, context: Context): Promise<number> {
  const { out } = context;
  const { manifest, incoming, damage, trust, warnings } = await prepareImport(input, context);
  const scope = storeScope(input.targetScope ?? incoming.sourceScope);
  requireNoPendingJournal(context, scope);
  const plan = await planInstall(context, incoming, {
    targetScope: input.targetScope,
    allowHooks: true,
    force: [],
  });
  const audit = await auditItems(context, incoming.items, out.progress, incoming.folder);
  const capabilities = listCapabilities(incoming.items);
  const diffed = input.diff ? plan.steps.filter(isWorthDiffing) : [];
  const diffs = new Map(diffed.map((step) => [step, renderDiff(step)]));

  // What the importer can still decide, or change on their own side, is a warning here.
  const obstacles = [...trust.refusal ? [trust.refusal] : [], ...auditRefusals(audit)];
  warnings.push(...obstacleWarnings(obstacles));
  if (scope === "project" && !context.roots.initialised) {
    warnings.push("there is no project here to import into");
  }
  if (incoming.items.some(({ kind }) => kind === "hook-config")) {
    warnings.push("hooks.json is imported only with --allow-hooks");
  }
  warnings.push(...downgradeWarnings(plan), ...planWarnings(plan, audit));
  const refusals = [...damage, ...plan.refusals, ...gitignoreRefusals(context, plan)];

  if (input.json) {
    const entries = plan.steps.map((step) => ({ ...entryJson(plan, step), diff: diffs.get(step) }));
    const more = { leftovers: findLeftoverFiles(plan), signature: trust.signature, findings: audit.findings };
    return printJson(out, { manifest, entries, warnings, refusals, ...more, capabilities });
  }
  printManifest(out, manifest, trust.signature);
  printPlan(out, plan);
  printCapabilities(out, capabilities, true);
  for (const diff of diffs.values()) printDiff(out, diff);
  printWarnings(out, warnings);
  return printRefusals(out, refusals);
}
