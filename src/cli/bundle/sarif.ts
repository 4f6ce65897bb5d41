import { join, relative } from "pathe";
import { buildReport } from "../../security/audit.ts";
import { toSarif } from "../../security/audit/sarif.ts";
import { toRefusals } from "../../refusal.ts";
import type { Context } from "../command.ts";
import { checkBundle } from "./check.ts";
import { printRefusals } from "./report.ts";

/** Prints a log also for a bundle that cannot be opened, so that a CI job always has one to upload. */
export async function verifyAsSarif(
  input: { bundle: string; signers: string | undefined },
  context: Context,
): Promise<number> {
  const { audit, faults, refusals } = await checkBundle({ ...input, audit: true }, context).catch((error) => (
    { audit: undefined, faults: toRefusals(error), refusals: toRefusals(error) }
  ));
  const path = context.path(input.bundle);
  const place = relative(context.roots.cwd, path) || ".";
  // Code scanning links a result to a file of the checkout, which for all of an archive is the archive.
  const isFolder = context.system.kind(path) === "directory";
  const at = (inner: string) => isFolder ? join(place, inner) : place;
  const report = buildReport({
    filesScanned: audit?.filesScanned ?? 0,
    findings: (audit?.findings ?? []).map(({ path, location, message, ...finding }) => ({
      ...finding,
      path: at(path),
      location: isFolder ? location : { line: 1 },
      message: isFolder ? message : `${path}:${location.line}: ${message}`,
    })),
    unscanned: (audit?.unscanned ?? []).map(({ path, reason }) => ({
      path: at(path),
      reason: `${path}: ${reason}`,
    })),
  });
  context.out.json(
    toSarif(report, faults.map(({ reason, message }) => ({ reason, message, path: at("bundle.json") }))),
  );
  return printRefusals(context.out, refusals);
}
