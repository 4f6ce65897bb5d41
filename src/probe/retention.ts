import { join } from "pathe";
import type { Remediations } from "./actions/remediations.ts";
import { sessionFolders } from "./runtimes/sessions.ts";
import type { ProbeContext } from "./context.ts";
import type { SkippedAlerts } from "./intake/skipped.ts";
import type { Runs } from "./runs/store.ts";

const DAY = 86_400;

function removeOlder({ system }: ProbeContext, folders: readonly string[], cutoff: number): void {
  for (const path of folders.flatMap((folder) => system.list(folder).map(({ name }) => join(folder, name)))) {
    const changed = system.stat(path)?.mtime?.getTime() ?? Infinity;
    if (changed < cutoff * 1000) system.remove(path, { recursive: true });
  }
}

/** Removes what is past its time, and returns the number of runs. Runbooks and undelivered reports stay. */
export function prune(
  probe: ProbeContext,
  runs: Runs,
  remediations: Remediations,
  skipped: SkippedAlerts,
): number {
  const { retentionDays, sessionDays, budgetWindowHours } = probe.settings;
  // Claude Code's transcripts are not redacted, so they go even where runs are kept for ever.
  const sessionCutoff = probe.now() - Math.min(sessionDays, retentionDays || Infinity) * DAY;
  removeOlder(probe, sessionFolders(probe), sessionCutoff);
  if (retentionDays === 0) return 0;
  // Forgetting a run inside the budget's window would hand its cost back.
  const cutoff = probe.now() - Math.max(retentionDays * DAY, budgetWindowHours * 3600);
  const gone = new Set(
    [...runs.ledger.runs.values()]
      .filter((run) => (run.finished_at ?? Infinity) < cutoff && !runs.ledger.jobs.has(run.session_key))
      .map((run) => run.session_key),
  );
  for (const key of gone) probe.system.remove(runs.recordPath(key));
  if (gone.size) {
    remediations.forget(gone);
    runs.ledger.forget(gone);
    runs.ledger.flushSoon();
  }
  skipped.forgetBefore(cutoff);
  removeOlder(probe, [probe.path("actions"), probe.path("audit")], cutoff);
  return gone.size;
}
