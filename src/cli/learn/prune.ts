import { expireCandidates } from "../../learn/candidates/expire.ts";
import { settleAgingTime } from "../../learn/clock.ts";
import { expireObservations } from "../../learn/impact/ledger.ts";
import { SCOPES } from "../../store/roots.ts";
import { dim, wrap } from "../../terminal/output.ts";
import { count } from "../../text/strings.ts";
import type { Context } from "../command.ts";

export async function prune(
  { dryRun, json }: { dryRun: boolean; json: boolean },
  context: Context,
): Promise<void> {
  const { out } = context;
  const { agedAt, agingHeld } = settleAgingTime(context, { dryRun });
  const deletedObservationFiles = expireObservations(context, agedAt, { dryRun });
  const expired = [];
  for (const scope of SCOPES) {
    for (const { id } of await expireCandidates(context, scope, agedAt, dryRun)) expired.push({ id, scope });
  }
  if (json) return out.json({ ok: true, dryRun, deletedObservationFiles, expired, agingHeld });
  if (agingHeld) out.note(wrap(agingHeld));
  const files = count(deletedObservationFiles.length, "observation file");
  out.line(`${dryRun ? "Would delete" : "Deleted"} ${files}.`);
  for (const name of deletedObservationFiles) out.line(dim(`  ${name}`));
  out.line(`${dryRun ? "Would expire" : "Expired"} ${count(expired.length, "candidate")}.`);
  for (const { id } of expired) out.line(dim(`  ${id}`));
}
