// The launcher's step before an ordinary command: undo a change that was cut off.
import { integrationsJournal } from "../integrations/journal.ts";
import { type Job, runStep } from "../sandbox/spawn.ts";
import type { Env } from "../store/host.ts";
import { type JournalPlace, journalPlace } from "../store/journal_place.ts";
import { peekLocked, peekStat } from "../store/peek.ts";
import type { Roots } from "../store/roots.ts";
import { commandNamed } from "./groups.ts";

/** Long enough for a live change to finish. A suspended one must not hold up every other command. */
const PATIENCE_MS = 3000;

function pendingJournals(roots: Roots): JournalPlace[] {
  return [journalPlace(roots, "project"), journalPlace(roots, "user"), integrationsJournal(roots)].filter((
    { folder },
  ) => peekStat(folder)?.isDirectory);
}

/** Runs `keryx recover --quiet` under its own grant. If that fails it says why, and the command still runs. */
export async function recoverFirst(next: Job, env: Env): Promise<void> {
  const { roots } = next.machine;
  for (const { lock } of pendingJournals(roots)) if (await peekLocked(lock, PATIENCE_MS)) return;
  if (pendingJournals(roots).length === 0) return;
  const input = { quiet: true, json: false };
  const { grant } = await commandNamed("recover");
  await runStep(next, { command: "recover", input }, await grant({ roots, env, input }), env);
}
