// Plan, audit, apply: always in this order, and none can be skipped.
import { dirname } from "pathe";
import { hasPrivateGitignore, PRIVATE_GITIGNORE } from "../../knowledge/memory/private_dir.ts";
import type { Refusal } from "../../refusal.ts";
import { auditRefusals, type AuditReport, buildReport } from "../../security/audit.ts";
import type { Host } from "../../store/host.ts";
import type { Change } from "../../store/journal.ts";
import { journalPlace, storePath } from "../../store/journal_place.ts";
import { requireProject } from "../../store/roots.ts";
import { PRIVATE } from "../../store/system.ts";
import { encode } from "../../text/strings.ts";
import { auditItems } from "../audit.ts";
import { storeScope } from "../places.ts";
import type { IncomingBundle, InstallOptions } from "./admit.ts";
import { changeStore } from "./change_store.ts";
import { isPersonalMemory, planToChanges } from "./changes.ts";
import { conflictRefusal, inTheWayRefusal } from "./conflicts.ts";
import { isUnresolved, isWritten, listDropped, listWritten, type Plan, planInstall } from "./plan.ts";
import { areSkippable, withoutRefused } from "./skip_refused.ts";

export interface Outcome {
  plan: Plan;
  /** Missing where the plan was refused before it. */
  audit?: AuditReport;
  /** If there is any, nothing was written. */
  refusals: Refusal[];
  /** What `skipRefused` left out. `plan.incoming` holds the rest. */
  refused?: readonly Refusal[];
}

/** Refuses to put personal memory beside a `.gitignore` that is not keryx's. */
export function planPrivateGitignore({ system, roots }: Host, plan: Plan): Change[] {
  if (!plan.steps.some((step) => isWritten(step) && isPersonalMemory(plan, step))) return [];
  if (hasPrivateGitignore(system, storePath(roots, "user", "memory"))) return [];
  return [{ path: "memory/.gitignore", before: null, bytes: encode(PRIVATE_GITIGNORE), ...PRIVATE }];
}

/** Audits what a plan would write, unless an earlier audit covered all of it. */
async function auditPlan(
  host: Host,
  plan: Plan,
  options: InstallOptions,
  earlier?: Outcome,
): Promise<AuditReport> {
  const written = listWritten(plan);
  const audited = new Set(earlier && listWritten(earlier.plan).map(({ path }) => path));
  if (!earlier?.audit || !written.every(({ path }) => audited.has(path))) {
    return await auditItems(host, written, options.progress, plan.incoming.folder);
  }
  const paths = new Set(written.map(({ path }) => path));
  return buildReport({
    notice: earlier.audit.notice,
    filesScanned: written.length,
    findings: earlier.audit.findings.filter(({ path }) => paths.has(path)),
    unscanned: earlier.audit.unscanned.filter(({ path }) => paths.has(path)),
  });
}

/** With `skipRefused`, starts again without what was refused, as long as anything is left. Only reads. */
export async function planAndAudit(
  host: Host,
  incoming: IncomingBundle,
  options: InstallOptions,
  earlier?: Outcome,
): Promise<Outcome> {
  const plan = await planInstall(host, incoming, options);
  const outcome: Outcome = { plan, refusals: plan.refusals };
  if (plan.refusals.length === 0) {
    planPrivateGitignore(host, plan);
    outcome.audit = await auditPlan(host, plan, options, earlier);
    outcome.refusals = [
      ...plan.steps.filter(isUnresolved).map((it) =>
        conflictRefusal(it.item.path, it.conflictReason!, it.inLedger)
      ),
      ...listDropped(plan, "conflict").map(inTheWayRefusal),
      ...auditRefusals(outcome.audit),
    ];
  }
  const { refused = [] } = incoming;
  if (options.skipRefused && incoming.items.length > 0) {
    if (outcome.refusals.length === 0) return { ...outcome, refused };
    const rest = areSkippable(incoming, outcome.refusals) && withoutRefused(incoming, outcome.refusals);
    if (rest && rest.items.length < incoming.items.length) return planAndAudit(host, rest, options, outcome);
  }
  return { ...outcome, refusals: [...refused, ...outcome.refusals] };
}

/**
 * Writes every file and the ledger, or nothing. A dry run makes every check, and no write. `what` names the
 * change, as in "the import of house".
 */
export async function install(
  host: Host,
  incoming: IncomingBundle,
  options: InstallOptions,
  what: string,
): Promise<Outcome> {
  const scope = storeScope(options.targetScope ?? incoming.sourceScope);
  if (scope === "project") requireProject(host.roots);
  // A refusal must leave nothing behind, and a folder that the lock needs above the grants cannot be removed.
  const isNewStore = !options.dryRun && !host.system.exists(dirname(journalPlace(host.roots, scope).home));
  const first = isNewStore ? await planAndAudit(host, incoming, options) : undefined;
  if (first?.refusals.length) return first;
  return changeStore(host, scope, options, async (commit) => {
    const outcome = await planAndAudit(host, first?.plan.incoming ?? incoming, options, first);
    if (outcome.refusals.length > 0) return outcome;
    const changes = [...planPrivateGitignore(host, outcome.plan), ...planToChanges(outcome.plan, host.now())];
    await commit(what, changes);
    return outcome;
  });
}
