// No zod: the SessionStart hook loads this.
import type { Store } from "../../store/host.ts";
import { tryParseJson } from "../../store/jsonl.ts";
import { ledgerPath, userLedgerPath } from "../../store/layout.ts";
import { isObject } from "../../text/strings.ts";

/**
 * Whether the guard surface is installed, for the client that is named after `--hook` or else for any. It decides
 * only the order of delivery, so a ledger that cannot be read just says no.
 */
export function isGuarded({ system, roots }: Store, client = ""): boolean {
  return [ledgerPath(roots), userLedgerPath(roots)].some((path) => {
    try {
      const ledger = tryParseJson(system.readText(path) ?? "");
      return isObject(ledger) && Array.isArray(ledger.installs) &&
        ledger.installs.some(({ surface, runtime, command = "" }) =>
          surface === "guard" && (!client || runtime === client || command.includes(`--hook ${client}`))
        );
    } catch {
      return false;
    }
  });
}
