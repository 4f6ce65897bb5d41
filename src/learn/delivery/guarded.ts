// No zod: the SessionStart hook loads this.
import type { Store } from "../../store/host.ts";
import { parseFields } from "../../store/jsonl.ts";
import { ledgerPath, userLedgerPath } from "../../store/layout.ts";
import { attempt } from "../../store/peek.ts";
import { asList, asObject } from "../../text/strings.ts";

/**
 * Whether the guard surface is installed, for the client that is named after `--hook` or else for any. It decides
 * only the order of delivery, so a ledger that cannot be read just says no.
 */
export function isGuarded({ system, roots }: Store, client = ""): boolean {
  const isGuard = ({ surface, runtime, command }: Record<string, unknown>) =>
    surface === "guard" && (!client || runtime === client || String(command).includes(`--hook ${client}`));
  return [ledgerPath(roots), userLedgerPath(roots)].some((path) =>
    asList(parseFields(attempt(() => system.readText(path))).installs).map(asObject).some(isGuard)
  );
}
