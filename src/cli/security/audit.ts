import { relative } from "pathe";
import { readLedger } from "../../bundle/install/ledger.ts";
import { isArchiveName } from "../../bundle/places.ts";
import { inputNotFound, UsageError } from "../../refusal.ts";
import { type AuditFile, auditFiles, type AuditFinding, buildReport } from "../../security/audit.ts";
import { type Baseline, readBaseline } from "../../security/audit/baseline.ts";
import { filesOnDisk } from "../../security/audit/disk.ts";
import type { Surface } from "../../security/audit/finding.ts";
import { harnessPaths } from "../../security/audit/paths.ts";
import { withProgress } from "../../store/host.ts";
import { storePath } from "../../store/journal_place.ts";
import { baselinePath } from "../../store/layout.ts";
import { isWithin } from "../../store/paths.ts";
import { displayPath, type Scope } from "../../store/roots.ts";
import type { Context } from "../command.ts";
import { printReport, type ReportOptions } from "./report.ts";

type Options = ReportOptions & { ignoreBaseline: boolean; trustBaseline: boolean };

function chooseBaseline(options: Options, context: Context, audited?: string): Baseline | undefined {
  const { json, sarif, ignoreBaseline, trustBaseline } = options;
  if (json && sarif) throw new UsageError("--json and --sarif exclude each other", "Choose one.");
  if (ignoreBaseline && trustBaseline) {
    throw new UsageError("--ignore-baseline and --trust-baseline exclude each other", "Choose one.");
  }
  if (ignoreBaseline) return;
  const baseline = readBaseline(context, trustBaseline ? undefined : audited);
  if (baseline.userOnly && context.system.exists(baselinePath(context.roots, "project"))) {
    context.out.note("The baseline in this folder was not applied. If it is yours: --trust-baseline");
  }
  return baseline;
}

function requirePath(context: Context, given: string): string {
  if (context.system.exists(context.path(given))) return context.path(given);
  throw inputNotFound(given);
}

function countingFiles({ out }: Context, files: Iterable<AuditFile>): Iterable<AuditFile> {
  return withProgress(files, (at) => out.progress(`Audited ${at} files`));
}

async function bundleFiles({ system }: Context, archive: string): Promise<AuditFile[]> {
  const { files } = await (await import("../../bundle/open.ts")).openBundle(system, archive);
  return [...files].map(([path, bytes]) => ({ path, bytes }));
}

/** The files that a bundle wrote, by the names that the report gives them. */
async function importedFiles(context: Context, scope: Scope): Promise<Set<string>> {
  const { roots } = context;
  const { entries, untrusted } = await readLedger(context, scope);
  return new Set(
    [...entries.values(), ...untrusted].map(({ path }) => displayPath(roots, storePath(roots, scope, path))),
  );
}

export async function scan(
  input: Options & { path: string; capabilities: boolean },
  context: Context,
): Promise<number> {
  const { cwd } = context.roots;
  const shownPath = (path: string) => isWithin(cwd, path) ? relative(cwd, path) : path;
  const path = requirePath(context, input.path);
  const baseline = chooseBaseline(input, context, path);
  const packed = isArchiveName(path) && context.system.stat(path)?.isFile;
  const found = packed ? await bundleFiles(context, path) : filesOnDisk(context.system, [path], shownPath);
  const files = input.capabilities ? [...found] : found;
  const surface = packed ? "imported-bundles" : undefined;
  const report = await auditFiles(countingFiles(context, files), { baseline, surface });
  const capabilities = input.capabilities
    ? (await import("../../security/capabilities.ts")).listCapabilities([...files])
    : undefined;
  return printReport(context.out, report, input, capabilities);
}

interface HarnessInput extends Options {
  root: string | undefined;
  scope: Scope;
  surface: Surface[];
}

export async function auditHarness(input: HarnessInput, context: Context): Promise<number> {
  const { roots, system } = context;
  const root = input.root === undefined ? undefined : requirePath(context, input.root);
  if (root && !system.stat(root)?.isDirectory) {
    throw new UsageError(`${input.root} is not a folder`, "Audit one file with `keryx security scan`.");
  }
  const baseline = chooseBaseline(input, context, root);
  const shownPath = (path: string) => root ? relative(root, path) : displayPath(roots, path);
  const files = filesOnDisk(system, harnessPaths(roots, input.scope, root), shownPath);
  const report = await auditFiles(countingFiles(context, files), { baseline });
  const imported = root ? new Set() : await importedFiles(context, input.scope);
  const findings = report.findings.map((finding): AuditFinding =>
    imported.has(finding.path) ? { ...finding, surface: "imported-bundles" } : finding
  ).filter(({ surface }) => input.surface.length === 0 || input.surface.includes(surface));
  return printReport(context.out, buildReport({ ...report, findings }), input);
}
