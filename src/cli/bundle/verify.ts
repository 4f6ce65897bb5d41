import { UsageError } from "../../refusal.ts";
import { warns } from "../../security/audit/finding.ts";
import { columns, green, type Output, red } from "../../terminal/output.ts";
import { count } from "../../text/strings.ts";
import type { Context } from "../command.ts";
import { type BundleCheck, checkBundle } from "./check.ts";
import { nameWithVersion, printJson, printRefusals, printWarnings, signatureLine } from "./report.ts";

interface VerifyInput {
  bundle: string | undefined;
  externalImports: boolean;
  signers: string | undefined;
  audit: boolean;
  sarif: boolean;
  json: boolean;
}

const CHECKSUMS_ONLY = "Checksums show damage but not authorship. Check that with --signers.";

async function print(
  out: Output,
  { bundleId, version, entries, unlisted, items, audit, signature }: BundleCheck,
): Promise<void> {
  out.line(columns([
    ...entries.map(({ path, status }) => [(status === "ok" ? green : red)(status), path]),
    ...unlisted.map((path) => [red("unlisted-file"), path]),
  ]));
  out.line();
  for (
    const finding of audit?.findings.filter(warns) ?? []
  ) {
    (await import("../security/report.ts")).printFinding(out, finding);
  }
  out.line(
    `${nameWithVersion({ bundleId, version })}: ${items.length} of ${
      count(entries.length, "file")
    } as listed in the manifest`,
  );
  if (audit) out.line(`The audit ${audit.gate === "pass" ? "passes" : "fails"}`);
  out.line(signatureLine(signature));
}

export async function verify(input: VerifyInput, context: Context): Promise<number> {
  if (input.externalImports) return (await import("./external.ts")).verifyExternal(input, context);
  const { bundle, signers } = input;
  if (bundle === undefined) {
    throw new UsageError("No bundle was named", "Name one, or pass --external-imports.");
  }
  if (input.sarif && input.json) throw new UsageError("--sarif does not go with --json", "Leave one out.");
  if (input.sarif) return (await import("./sarif.ts")).verifyAsSarif({ bundle, signers }, context);

  const { out } = context;
  const examination = await checkBundle({ ...input, bundle }, context);
  const { bundleId, version, entries, unlisted, signature, audit, refusals, warnings } = examination;
  const note = signers === undefined ? CHECKSUMS_ONLY : undefined;
  if (input.json) {
    return printJson(out, {
      bundleId,
      version,
      entries,
      unlisted,
      signature,
      note,
      audit,
      warnings,
      refusals,
    });
  }
  await print(out, examination);
  if (note) out.line(note);
  printWarnings(out, warnings);
  return printRefusals(out, refusals);
}
