import { findInadmissible, toIncoming } from "../../bundle/install/admit.ts";
import { openBundle } from "../../bundle/open.ts";
import { checkTrust } from "../../bundle/signing/trust.ts";
import { verifyBundle } from "../../bundle/verify.ts";
import { toRefusals, UsageError } from "../../refusal.ts";
import { warns } from "../../security/audit/finding.ts";
import { columns, green, red } from "../../terminal/output.ts";
import { count } from "../../text/strings.ts";
import type { Context } from "../command.ts";
import {
  nameWithVersion,
  obstacleWarnings,
  printJson,
  printRefusals,
  printWarnings,
  signatureLine,
} from "./report.ts";

interface VerifyInput {
  bundle: string | undefined;
  externalImports: boolean;
  signers: string | undefined;
  audit: boolean;
  sarif: boolean;
  json: boolean;
}

const CHECKSUMS_ONLY = "Checksums show damage but not authorship. Check that with --signers.";

/** `faults`: damage, a signature that does not satisfy `--signers`, and with `--audit` what no import takes. */
async function checkBundle(path: string, input: VerifyInput, context: Context) {
  const { system, out } = context;
  const bundle = await openBundle(system, path, out.progress);
  const { manifest } = bundle;
  const { refusals: damage, ...verification } = await verifyBundle(bundle);
  const signers = input.signers === undefined ? [] : [context.path(input.signers)];
  const { signature, refusal } = await checkTrust(context, bundle, signers);
  const inadmissible = findInadmissible(toIncoming(manifest, verification.items), context.now());
  const faults = [...damage, ...refusal ? [refusal] : [], ...input.audit ? inadmissible : []];
  const warnings = input.audit ? [] : obstacleWarnings(inadmissible);
  const checked = { ...verification, manifest, signature, faults, warnings };
  if (!input.audit) return { ...checked, audit: undefined, refusals: faults };
  const { auditItems, auditRefusals } = await import("../../bundle/audit.ts");
  const audit = await auditItems(context, verification.items, out.progress, path);
  return { ...checked, audit, refusals: [...faults, ...auditRefusals(audit)] };
}

/** Prints a log also for a bundle that cannot be opened, so that a CI job always has one to upload. */
async function verifyAsSarif(path: string, input: VerifyInput, context: Context): Promise<number> {
  const { audit, faults, refusals } = await checkBundle(path, { ...input, audit: true }, context)
    .catch((error) => ({ audit: undefined, faults: toRefusals(error), refusals: toRefusals(error) }));
  context.out.json((await import("./sarif.ts")).bundleSarif(context, path, faults, audit));
  return printRefusals(context.out, refusals);
}

export async function verify(input: VerifyInput, context: Context): Promise<number> {
  if (input.externalImports) return (await import("./external.ts")).verifyExternal(input, context);
  if (input.bundle === undefined) {
    throw new UsageError("No bundle was named", "Name one, or pass --external-imports.");
  }
  if (input.sarif && input.json) throw new UsageError("--sarif does not go with --json", "Leave one out.");
  const path = context.path(input.bundle);
  if (input.sarif) return verifyAsSarif(path, input, context);

  const { out } = context;
  const { manifest, entries, unlisted, items, signature, audit, refusals, warnings } = await checkBundle(
    path,
    input,
    context,
  );
  const note = input.signers === undefined ? CHECKSUMS_ONLY : undefined;
  if (input.json) {
    const { bundleId, version } = manifest;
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
  out.line(columns([
    ...entries.map(({ path, status }) => [(status === "ok" ? green : red)(status), path]),
    ...unlisted.map((path) => [red("unlisted-file"), path]),
  ]));
  out.line();
  for (const finding of audit?.findings.filter(warns) ?? []) {
    (await import("../security/report.ts")).printFinding(out, finding);
  }
  const whole = `${items.length} of ${count(entries.length, "file")}`;
  out.line(`${nameWithVersion(manifest)}: ${whole} as listed in the manifest`);
  if (audit) out.line(`The audit ${audit.gate === "pass" ? "passes" : "fails"}`);
  out.line(signatureLine(signature));
  if (note) out.line(note);
  printWarnings(out, warnings);
  return printRefusals(out, refusals);
}
