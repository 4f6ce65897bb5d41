import { join } from "pathe";
import { Refusal } from "../refusal.ts";
import type { Store } from "../store/host.ts";
import { JOURNAL_FILE } from "../store/journal_record.ts";
import { integrationsJournal, RECOVERY_HINT } from "./journal.ts";

/** For commands that do not recover, and must not judge files that hold half a change. */
export function findPendingChange({ system, roots }: Store): Refusal | undefined {
  if (!system.exists(join(integrationsJournal(roots).folder, JOURNAL_FILE))) return undefined;
  const message = "A change to your clients' files was interrupted, or is still under way";
  return new Refusal("recovery-pending", message, RECOVERY_HINT);
}
