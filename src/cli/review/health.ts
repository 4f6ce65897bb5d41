import { parseSkillRef } from "../../knowledge/project_skills.ts";
import { readReport } from "../../learn/health/formats.ts";
import { recordSnapshot } from "../../learn/health/snapshot.ts";
import { UsageError } from "../../refusal.ts";
import { displayPath } from "../../store/roots.ts";
import { columns } from "../../terminal/output.ts";
import { count } from "../../text/strings.ts";
import type { Context } from "../command.ts";
import { readInput } from "../stdin.ts";

const MAX_REPORT_BYTES = 64 << 20;

interface Input {
  reports: string[];
  skill: string | undefined;
  minCoverage: number;
  json: boolean;
}

export async function record({ reports, skill, minCoverage, json }: Input, context: Context): Promise<void> {
  const { out } = context;
  if (minCoverage > 100) throw new UsageError("--min-coverage is a percentage", "Give 0 to 100.");
  if (skill !== undefined) parseSkillRef(skill);
  const read = [];
  for (const given of new Set(reports.length > 0 ? reports : ["-"])) {
    const name = given === "-" ? "Standard input" : given;
    read.push({ name, ...readReport(await readInput(context, given, MAX_REPORT_BYTES), name, minCoverage) });
  }
  const recorded = recordSnapshot(context, read.flatMap(({ issues }) => issues), skill);
  const { findings, refused, overLimit } = recorded;
  const sources = read.map(({ name, format, issues }) => ({ name, format, findings: issues.length }));
  if (json) {
    return out.json({ ok: true, ...recorded, path: displayPath(context.roots, recorded.path), sources });
  }
  out.line(columns(sources.map(({ name, format, findings }) => [name, format, count(findings, "finding")])));
  out.line(`Recorded a snapshot of ${count(findings, "distinct finding")}.`);
  if (refused > 0) out.note(`Left out ${refused} with a secret or injection-shaped text.`);
  if (overLimit > 0) out.note(`Left out ${overLimit} past the limit of one snapshot.`);
}
