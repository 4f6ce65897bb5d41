// What the bundle commands print alike.
import { unitNames } from "../../bundle/format/paths.ts";
import type { Kind } from "../../bundle/places.ts";
import { listSignatures, type SignatureReport } from "../../bundle/signing/trust.ts";
import { type Refusal, Refusals } from "../../refusal.ts";
import { ledgerPath } from "../../store/layout.ts";
import { type Output, yellow } from "../../terminal/output.ts";
import { count, oneLine } from "../../text/strings.ts";
import type { Context } from "../command.ts";

/** A list longer than this is cut short for people. `--json` always has all of it. */
const MAX_SHOWN = 20;

export function abridged(lines: readonly string[]): string[] {
  if (lines.length <= MAX_SHOWN + 1) return [...lines];
  return [...lines.slice(0, MAX_SHOWN), `and ${lines.length - MAX_SHOWN} more; --json lists them all`];
}

export function printWarnings(out: Output, warnings: readonly string[]): void {
  for (const warning of abridged(warnings)) out.note(`${yellow("warning:")} ${warning}`);
}

/** For a command that only looks at a bundle. */
export function obstacleWarnings(refusals: readonly Refusal[]): string[] {
  return refusals.map(({ reason, message }) => `an import would be refused with ${reason}: ${message}`);
}

/** Prints the first refusals of each name, and returns the exit code. */
export function printRefusals(out: Output, refusals: readonly Refusal[]): number {
  for (const [reason, all] of Map.groupBy(refusals, (refusal) => refusal.reason)) {
    out.failure(new Refusals(all.slice(0, MAX_SHOWN)), false);
    if (all.length > MAX_SHOWN) {
      out.note(`keryx: ${reason}: and ${all.length - MAX_SHOWN} more; --json lists them all`);
    }
  }
  return refusals.length > 0 ? 1 : 0;
}

/** Ends a command that was refused, in the form that every command shares. */
export function refuse(out: Output, refusals: readonly Refusal[], json: boolean): number {
  return json ? out.failure(new Refusals(refusals), true) : printRefusals(out, refusals);
}

const NOUNS: Record<Kind, [string, string?]> = {
  skill: ["skill"],
  rule: ["rule"],
  agent: ["agent"],
  "learned-pattern": ["lesson"],
  "memory-entry": ["memory entry", "memory entries"],
  "hook-config": ["hook file"],
};

/** "2 skills, 1 rule", where a skill counts once however many files it has. */
export function contentsSummary(entries: readonly { path: string; kind: Kind }[]): string {
  return Object.entries(NOUNS).flatMap(([kind, [one, many]]) => {
    const units = unitNames(entries.filter((entry) => entry.kind === kind));
    return units.length > 0 ? count(units.length, one, many) : [];
  }).join(", ");
}

export function nameWithVersion({ bundleId, version }: { bundleId: string; version?: string }): string {
  return version ? `${bundleId} ${oneLine(version, 60)}` : bundleId;
}

/** One line for each signature. */
export function signatureLine(signature: SignatureReport): string {
  return listSignatures(signature).map(({ status, fingerprint, principal }) => ({
    absent: "Not signed",
    invalid: "Has an invalid signature",
    unchecked: `Signed with an unchecked key, ${fingerprint}`,
    "not-allowed": `Signed with a key that is not allowed, ${fingerprint}`,
    trusted: `Signed by ${principal} with ${fingerprint}`,
  }[status])).join("\n");
}

/** Prints a result under `--json`, and returns the exit code. */
export function printJson<T extends { refusals: readonly Refusal[] }>(out: Output, result: T): number {
  const ok = result.refusals.length === 0;
  out.json({ ok, ...result });
  return ok ? 0 : 1;
}

/** Clients load copies of skills and agents, and an index of rules, which only `keryx update` refreshes. */
export function remindOfClients({ system, roots, out }: Context, changed: readonly string[]): void {
  const isLoaded = changed.some((path) => /^((project-)?skills|agents|rules)\//.test(path));
  if (isLoaded && system.exists(ledgerPath(roots))) {
    out.note("Run `keryx update` to pass this on to your clients.");
  }
}
