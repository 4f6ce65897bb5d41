import { basename } from "pathe";
import { readImports } from "../../bundle/external/registry.ts";
import { localSkills, type Scoutable, ScoutIndex } from "../../knowledge/scout.ts";
import { appendScoutRecord } from "../../knowledge/scout_log.ts";
import { UsageError } from "../../refusal.ts";
import { requireCleanText } from "../../security/scan.ts";
import { displayPath } from "../../store/roots.ts";
import { bold, dim, wrap } from "../../terminal/output.ts";
import { count } from "../../text/strings.ts";
import { searchTerms } from "../../text/terms.ts";
import type { Context } from "../command.ts";

interface Input {
  query: string[];
  includeImports: boolean;
  record: string | undefined;
  skillName: string | undefined;
  origin: string | undefined;
  sourceRef: string | undefined;
  json: boolean;
}

const ADVICE = {
  use: "a skill covers this already",
  fork: "a skill comes close; start from it",
  create: "no skill covers this",
};

function checkUsage(query: string, { record, skillName, origin, sourceRef }: Input): void {
  if (searchTerms(query).length === 0) {
    throw new UsageError("The query has no word to search for", "Give the skill's name or description.");
  }
  if (record === undefined && (skillName ?? origin ?? sourceRef) !== undefined) {
    throw new UsageError("--skill-name, --origin and --source-ref describe a record", "Add --record <dir>.");
  }
  if (origin && origin !== "authored" && !sourceRef) {
    throw new UsageError(`--origin ${origin} needs --source-ref`, "Say what it comes from.");
  }
  if (sourceRef && !origin) {
    throw new UsageError("--source-ref needs --origin", "Add --origin, such as learned.");
  }
}

function importedSkills(context: Context): Scoutable[] {
  return [...readImports(context)].map(([name, { description }]) => ({
    id: `external:${name}`,
    text: `${name}\n${description}`,
  }));
}

export async function scout(input: Input, context: Context): Promise<void> {
  const { out } = context;
  const query = input.query.join(" ").trim();
  checkUsage(query, input);
  const skills = [...localSkills(context), ...input.includeImports ? importedSkills(context) : []];
  const result = new ScoutIndex(skills).scout(query);
  const { decision, matches } = result;

  let recorded: string | undefined;
  if (input.record !== undefined) {
    requireCleanText(query, "The query", "scout-text-refused");
    const dir = context.path(input.record);
    recorded = await appendScoutRecord(context.system, `${dir}/governance`, {
      query,
      decision,
      topMatch: matches[0] ?? null,
      recordedAt: context.now().toISOString(),
      skillName: input.skillName ?? basename(dir),
      origin: input.origin ? { kind: input.origin, sourceRef: input.sourceRef } : undefined,
    });
  }

  if (input.json) return out.json({ ...result, recorded });
  out.line(`${bold(decision)}: ${ADVICE[decision]} (${count(skills.length, "skill")} searched)`);
  for (const { skillId, overlapScore, reason } of matches) {
    out.line(`  ${overlapScore.toFixed(2)}  ${skillId}\n${wrap(dim(reason), " ".repeat(8))}`);
  }
  if (recorded) out.note(`Recorded in ${displayPath(context.roots, recorded)}`);
}
