import { integrationsJournal } from "../../integrations/journal.ts";
import { type Refusal, toRefusals } from "../../refusal.ts";
import { recover } from "../../store/journal.ts";
import { type JournalPlace, journalPlace } from "../../store/journal_place.ts";
import { findUntrustedJournal } from "../../store/journal_trust.ts";
import type { UndoResult } from "../../store/journal_undo.ts";
import { displayPath, type Roots, type Scope, SCOPES } from "../../store/roots.ts";
import { recordTrusted } from "../../store/trust.ts";
import type { Context } from "../command.ts";
import { printJson, printRefusals } from "./report.ts";

type UndoneInStore = UndoResult & { scope: Scope; clientFiles?: true };

function describeUndone(roots: Roots, { scope, clientFiles, what, kept }: UndoneInStore): string[] {
  return [
    `Undid ${what}${clientFiles ? "" : ` in the ${scope} store`}, which was interrupted.`,
    ...kept.map(({ path, earlier }) =>
      `  Kept ${path}, which has changed since.${
        earlier ? ` Its earlier content is in ${displayPath(roots, earlier)}` : ""
      }`
    ),
  ];
}

export async function recoverStores(
  input: { quiet: boolean; json: boolean },
  context: Context,
): Promise<number> {
  const { out, roots } = context;
  const undone: UndoneInStore[] = [];
  const refusals: Refusal[] = [];
  // Without git, nothing tells the journal of release 1.0.0 from an archive's. Asking by name is the consent:
  // it can write only the knowledge files that an archive could have held anyway.
  const found = !input.quiet && !roots.git &&
    findUntrustedJournal(context.system, journalPlace(roots, "project"));
  if (found) recordTrusted(context, found.area, found.entries);
  // One damaged journal must not hold up the others.
  const tryRecover = (place: JournalPlace) =>
    recover(context.system, place).catch((error) => void refusals.push(...toRefusals(error)));
  for (const scope of SCOPES) {
    const inStore = await tryRecover(journalPlace(roots, scope));
    if (inStore) undone.push({ scope, ...inStore });
  }
  const clients = integrationsJournal(roots);
  const inClients = context.system.allows(clients.folder, "write") && await tryRecover(clients);
  if (inClients) {
    const kept = inClients.kept.map((file) => ({
      ...file,
      path: displayPath(roots, clients.resolve(file.path)),
    }));
    undone.push({ scope: "project", clientFiles: true, ...inClients, kept });
  }
  if (input.json) return printJson(out, { undone, refusals });
  for (const line of undone.flatMap((it) => describeUndone(roots, it))) {
    out[input.quiet ? "note" : "line"](line);
  }
  if (!input.quiet && undone.length + refusals.length === 0) out.line("Nothing to recover.");
  return printRefusals(out, refusals);
}
