import { join, relative } from "pathe";
import { MANIFEST } from "../../bundle/places.ts";
import type { Refusal } from "../../refusal.ts";
import type { AuditReport } from "../../security/audit.ts";
import { toSarif } from "../../security/audit/sarif.ts";
import type { Context } from "../command.ts";

/** The log of `bundle verify --sarif`. There is no `audit` of a bundle that could not be opened. */
export function bundleSarif(
  context: Context,
  path: string,
  faults: readonly Refusal[],
  audit?: AuditReport,
): object {
  const place = relative(context.roots.cwd, path) || ".";
  // Code scanning links a result to a file of the checkout, which for all of an archive is the archive.
  const isFolder = context.system.kind(path) === "directory";
  const at = (inner: string) => isFolder ? join(place, inner) : place;
  const findings = (audit?.findings ?? []).map(({ path, location, message, ...finding }) => ({
    ...finding,
    path: at(path),
    location: isFolder ? location : { line: 1 },
    message: isFolder ? message : `${path}:${location.line}: ${message}`,
  }));
  const unscanned = (audit?.unscanned ?? []).map(({ path, reason }) => ({
    path: at(path),
    reason: `${path}: ${reason}`,
  }));
  return toSarif(
    { findings, unscanned },
    faults.map(({ reason, message }) => ({ reason, message, path: at(MANIFEST) })),
  );
}
