import { Refusal } from "../../refusal.ts";
import { shellQuote } from "../../text/strings.ts";
import type { ConflictReason } from "./bucket.ts";
import type { LedgerEntry } from "./ledger.ts";

export function conflictRefusal(
  path: string,
  conflictReason: ConflictReason,
  inLedger?: LedgerEntry,
): Refusal {
  const cause = {
    "user-modified": "was edited after keryx wrote it",
    "unmanaged-differs": "exists with other content, which keryx did not write",
    "owned-by-other-bundle": `belongs to the bundle ${inLedger?.bundleId}`,
    "adopted-from-elsewhere": `differs from the one that was adopted from ${inLedger?.adoptedFrom}`,
    "already-decided": "is a lesson that a person has decided on",
  }[conflictReason];
  const hint = conflictReason === "already-decided"
    ? "No import undoes a decision. Leave out that --force: the rest is imported, and your lesson stays."
    : `To replace your version, add --force ${shellQuote(path)}`;
  return new Refusal("unresolved-conflict", `${path} ${cause} (${conflictReason})`, hint, path);
}

export function inTheWayRefusal(path: string): Refusal {
  return new Refusal(
    "unresolved-conflict",
    `${path} was edited after keryx wrote it, and is in the way of the new version (user-modified)`,
    `Move it away, or to delete your version, add --force ${shellQuote(path)}`,
    path,
  );
}
