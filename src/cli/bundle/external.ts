import { findSkills } from "../../bundle/external/find.ts";
import { recordAccepted } from "../../bundle/external/record.ts";
import { readImports } from "../../bundle/external/registry.ts";
import { type ImportStatus, verifyImport } from "../../bundle/external/verify.ts";
import { type Candidate, vetCatalog } from "../../bundle/external/vet.ts";
import { localSkills, ScoutIndex } from "../../knowledge/scout.ts";
import { Refusal, UsageError } from "../../refusal.ts";
import { blocks } from "../../security/audit.ts";
import { readBaseline } from "../../security/audit/baseline.ts";
import { warns } from "../../security/audit/finding.ts";
import { withProgress } from "../../store/host.ts";
import { externalRegistryPath } from "../../store/layout.ts";
import { displayPath } from "../../store/roots.ts";
import { bold, columns, green, type Output, red, wrap, yellow } from "../../terminal/output.ts";
import { compareText, count } from "../../text/strings.ts";
import { type Context, kebab } from "../command.ts";
import { printFinding } from "../security/report.ts";

function refuseOthers(input: object, flag: string, allowed: readonly string[]): void {
  const [other] =
    Object.entries(input).find(([key, value]) => !allowed.includes(key) && value && value.length !== 0) ?? [];
  if (other) {
    throw new UsageError(
      `${other === "bundle" ? "A bundle" : `--${kebab(other)}`} does not go with ${flag}`,
      "Leave one out.",
    );
  }
}

function candidateJson({ name, dir, mirrors, rejections, warnings, scout, audit }: Candidate): object {
  return {
    name,
    dir,
    decision: rejections.length > 0 ? "rejected" : "accepted",
    reasons: rejections.map(({ reason }) => reason),
    messages: rejections.map(({ message }) => message),
    warnings,
    mirrors,
    scout: scout ?? { decision: "not-run", topMatch: null },
    audit: { gate: audit?.gate ?? "not-run", findings: audit?.findings ?? [] },
  };
}

function printCandidate(out: Output, { name, mirrors, rejections, warnings, audit }: Candidate): void {
  const findings = audit?.findings ?? [];
  const cautions = findings.filter(warns).length;
  const notes = [
    mirrors.length && count(mirrors.length, "mirror"),
    cautions && count(cautions, "audit warning"),
  ].filter(Boolean);
  const verdict = rejections.length ? red("rejected") : green("accepted");
  out.line(`${verdict}  ${bold(name)}${notes.length ? ` (${notes.join(", ")})` : ""}`);
  for (const { reason, message } of rejections) out.line(wrap(`${reason}: ${message}`, "  "));
  for (const warning of warnings) out.line(wrap(`${yellow("warning")}: ${warning}`, "  "));
  for (const finding of findings.filter(blocks)) printFinding(out, finding);
}

export async function importExternal(
  input: { bundle: string; force: string[]; dryRun: boolean; json: boolean },
  context: Context,
): Promise<number> {
  const { system, roots, out } = context;
  refuseOthers(input, "--external", ["bundle", "external", "force", "dryRun", "json"]);
  const root = context.path(input.bundle);
  const found = system.stat(root)?.isDirectory ? findSkills(system, root) : undefined;
  if (!found?.length) {
    const why = found ? "holds no SKILL.md at any depth" : "is not a folder";
    throw new Refusal(
      "not-a-catalog",
      `${input.bundle} ${why}`,
      "Name a folder of skills, such as a cloned catalog.",
      root,
    );
  }
  const vetting = {
    system,
    index: new ScoutIndex(localSkills(context)),
    baseline: readBaseline(context, root),
  };
  const skills = withProgress(found, (at) => out.progress(`Vetting skill ${at + 1} of ${found.length}`));
  const candidates = (await vetCatalog(vetting, root, skills)).sort((a, b) => compareText(a.name, b.name));
  const unknown = input.force.find((name) => !candidates.some((candidate) => candidate.name === name));
  if (unknown) {
    throw new Refusal(
      "unknown-force-path",
      `The catalog has no skill named ${unknown}`,
      "With --external, --force takes a skill's name.",
    );
  }
  const accepted = await recordAccepted(context, candidates, input);
  const ok = accepted.length > 0;

  if (input.json) {
    out.json({
      ok,
      candidates: candidates.map(candidateJson),
      written: input.dryRun ? undefined : accepted.map(({ name }) => name),
    });
    return ok ? 0 : 1;
  }
  for (const candidate of [...accepted, ...candidates.filter(({ rejections }) => rejections.length)]) {
    printCandidate(out, candidate);
  }
  const ending = input.dryRun ? "; a dry run records nothing" : "";
  out.line(`\n${accepted.length} of ${count(candidates.length, "skill")} accepted${ending}`);
  if (ok && !input.dryRun) {
    out.line(`Recorded by reference in ${displayPath(roots, externalRegistryPath(roots))}`);
  }
  return ok ? 0 : 1;
}

function statusRows({ name, problems }: ImportStatus): string[][] {
  if (problems.length === 0) return [[green("ok"), name]];
  return problems.map(({ path, status, message }) => [red(status), `${name}: ${message ?? path}`]);
}

export async function verifyExternal(input: { json: boolean }, context: Context): Promise<number> {
  const { out } = context;
  refuseOthers(input, "--external-imports", ["externalImports", "json"]);
  const entries: ImportStatus[] = [];
  for (const [name, entry] of readImports(context)) {
    entries.push(await verifyImport(context.system, name, entry));
  }
  const intact = entries.filter(({ status }) => status === "ok").length;
  const ok = intact === entries.length;
  if (input.json) out.json({ ok, entries });
  else if (entries.length === 0) out.line("No external skill is recorded");
  else {
    out.line(columns(entries.flatMap(statusRows)));
    out.line(`\n${intact} of ${count(entries.length, "external skill")} as vetted`);
    if (!ok) {
      out.note(
        "Vet one again: keryx bundle import <catalog> --external --force <name>\nDrop one:     keryx skills forget <name>",
      );
    }
  }
  return ok ? 0 : 1;
}
