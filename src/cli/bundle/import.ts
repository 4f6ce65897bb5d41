import { renderRules } from "../../app/render_rules.ts";
import { install } from "../../bundle/install/install.ts";
import { isWritten, listDropped, listWritten } from "../../bundle/install/plan.ts";
import type { BundleScope } from "../../bundle/places.ts";
import { isInstalledAnywhere } from "../../integrations/ledger.ts";
import { count } from "../../text/strings.ts";
import type { Context } from "../command.ts";
import { downgradeWarnings, reportOutcome } from "./plan_report.ts";
import { prepareImport } from "./prepare.ts";
import { nameWithVersion, printRefusals, refuse, remindOfClients, signatureLine } from "./report.ts";

interface ImportInput {
  bundle: string;
  targetScope: BundleScope | undefined;
  force: string[];
  external: boolean;
  renderFor: string[];
  prune: boolean;
  allowHooks: boolean;
  signers: string | undefined;
  dryRun: boolean;
  json: boolean;
}

export async function importBundle(input: ImportInput, context: Context): Promise<number> {
  if (input.external) return (await import("./external.ts")).importExternal(input, context);
  const { out } = context;
  const { incoming, damage, trust: { signature, refusal }, warnings } = await prepareImport(input, context);
  if (refusal || damage.length > 0) return refuse(out, [...refusal ? [refusal] : [], ...damage], input.json);

  const options = { ...input, progress: out.progress };
  const outcome = await install(context, incoming, options, `the import of ${incoming.bundleId}`);
  warnings.push(...downgradeWarnings(outcome.plan));
  if (outcome.plan.steps.some((step) => isWritten(step) && step.inLedger?.pin)) {
    warnings.push(
      "this replaces pinned files, which `keryx sync` puts back; to move the pin, use `keryx add`",
    );
  }
  const left = listDropped(outcome.plan, "leftover").length;
  if (left > 0) {
    const flags = input.prune ? "--prune --allow-hooks" : "--prune";
    warnings.push(
      `${count(left, "file")} of an earlier version will stay; ${flags} removes what is unedited`,
    );
  }
  const view = { ...input, done: `Imported ${nameWithVersion(incoming)}`, warnings };
  if (input.dryRun || outcome.refusals.length > 0) {
    return reportOutcome(out, outcome, { ...view, extra: { signature } });
  }

  const changed = [
    ...listWritten(outcome.plan),
    ...outcome.plan.dropped.flatMap(({ action, entry }) => action === "remove" ? entry : []),
  ];
  const changedRule = changed.some(({ kind }) => kind === "rule");
  if (!changedRule && input.renderFor.length > 0) {
    warnings.push("no rule was written, so nothing was rendered; see `keryx integrations install --help`");
  }
  const rendered = changedRule ? await renderRules(context, input.renderFor) : undefined;
  const failed = rendered?.flatMap(({ refusals }) => refusals ?? []) ?? [];
  const extra = { signature, rendered, ...failed.length > 0 && { ok: false, refusals: failed } };
  reportOutcome(out, outcome, { ...view, extra });
  if (input.json) return failed.length > 0 ? 1 : 0;
  if (signature.status === "trusted") out.line(signatureLine(signature));
  for (const { runtime, path } of rendered ?? []) {
    if (path) out.line(`Indexed the rules for ${runtime} in ${path}`);
  }
  // The index is current by now, but the copies of rules are not.
  const hasRuleCopies = changedRule && isInstalledAnywhere(context, "rules");
  const unsent = changed.filter(({ kind }) => kind !== "rule" || hasRuleCopies);
  remindOfClients(context, unsent.map(({ path }) => path));
  return printRefusals(out, failed);
}
