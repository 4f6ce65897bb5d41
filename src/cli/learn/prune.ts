import { SCOPES } from "../../store/roots.ts";
import { expireCandidates } from "../../learn/candidates/expire.ts";
import { settleAgingTime } from "../../learn/clock.ts";
import { expireObservations } from "../../learn/impact/ledger.ts";
import { count } from "../../text/strings.ts";
import type { Context } from "../command.ts";
import { dim, wrap } from "../../terminal/output.ts";

export async function prune(
  { dryRun, json }: { dryRun: boolean; json: boolean },
  context: Context,
): Promise<void> {
  const { out } = context;
  const { agedAt, agingHeld } = settleAgingTime(context, { dryRun });
  const deletedObservationFiles = expireObservations(context, agedAt, { dryRun });
  const expired = [];
  for (const scope of SCOPES) {
    expired.push(
      ...(await expireCandidates(context, scope, agedAt, dryRun)).map(({ id }) => ({ id, scope })),
    );
  }
  if (json) return out.json({ ok: true, dryRun, deletedObservationFiles, expired, agingHeld });
  if (agingHeld) out.note(wrap(agingHeld));
  out.line(
    `${dryRun ? "Would delete" : "Deleted"} ${count(deletedObservationFiles.length, "observation file")}.`,
  );
  for (const name of deletedObservationFiles) out.line(dim(`  ${name}`));
  out.line(`${dryRun ? "Would expire" : "Expired"} ${count(expired.length, "candidate")}.`);
  for (const { id } of expired) out.line(dim(`  ${id}`));
}
