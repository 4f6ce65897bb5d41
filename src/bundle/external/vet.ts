// The checks that a catalog's skill passes before it is recorded.
import { basename, join } from "pathe";
import type { ScoutDecision, ScoutIndex, ScoutMatch } from "../../knowledge/scout.ts";
import { toRefusal } from "../../refusal.ts";
import { auditFiles, type AuditReport } from "../../security/audit.ts";
import type { Baseline } from "../../security/audit/baseline.ts";
import { sha256Bulk } from "../../store/digest.ts";
import type { System } from "../../store/system.ts";
import { decode } from "../../text/strings.ts";
import { checkSkill } from "../catalog/skill_check.ts";
import { readWithinLimits } from "../gather.ts";
import { type FoundSkill, listSkillFiles } from "./find.ts";

export interface Rejection {
  reason: string;
  message: string;
}

export interface Candidate {
  name: string;
  /** Absolute. */
  dir: string;
  description: string;
  /** Each file's SHA-256, by its path in the skill. */
  files: Record<string, string>;
  /** Other folders with the very same files. */
  mirrors: string[];
  rejections: Rejection[];
  warnings: string[];
  scout?: { decision: ScoutDecision; topMatch: ScoutMatch | null };
  audit?: AuditReport;
}

export interface VetContext {
  system: System;
  index: ScoutIndex;
  baseline: Baseline;
}

function rejected(dir: string, reason: string, message: string): Candidate {
  const rejections = [{ reason, message }];
  return { name: basename(dir), dir, description: "", files: {}, mirrors: [], rejections, warnings: [] };
}

function identify(
  dir: string,
  skillFile: string,
  text: string,
): Pick<Candidate, "name" | "description" | "rejections" | "warnings"> {
  const { name, description, fault, warnings } = checkSkill(basename(dir), text);
  const oddities = [
    skillFile !== "SKILL.md" && `${skillFile} should be spelled SKILL.md, or agent clients will not load it`,
    name !== basename(dir) && `its folder is named ${basename(dir)}`,
  ];
  return {
    name,
    description,
    // The registry is searched by description, and nothing adds one to a skill that is not copied.
    rejections: fault ? [{ reason: "invalid-skill-frontmatter", message: `${skillFile}: ${fault}` }] : [],
    warnings: [...oddities.filter((oddity) => typeof oddity === "string"), ...warnings],
  };
}

/** The files are read once, so the bytes that are pinned are the bytes that were audited. */
async function vetSkill(
  vetting: VetContext,
  dir: string,
  skillFile: string,
  seen: Map<string, Candidate>,
): Promise<Candidate | undefined> {
  const entries = listSkillFiles(vetting.system, dir);
  const odd = entries.find(({ kind }) => kind !== "file");
  if (odd?.kind === "symlink") return rejected(dir, "symlink-refused", `${odd.path} is a symbolic link`);
  if (odd) return rejected(dir, "not-a-regular-file", `${odd.path} is not a regular file`);
  const snapshot = readWithinLimits(entries);
  const hashes = await Promise.all(
    snapshot.map(async ({ path, bytes }) => [path, await sha256Bulk(bytes)] as const),
  );
  const original = seen.get(JSON.stringify(hashes));
  if (original) return void original.mirrors.push(dir);

  const identity = identify(dir, skillFile, decode(snapshot.find(({ path }) => path === skillFile)!.bytes));
  const { name, description, rejections } = identity;
  const { decision, matches: [topMatch = null] } = vetting.index.scout(`${name} ${description}`);
  if (rejections.length === 0 && topMatch && decision !== "create") {
    const [reason, verb] = decision === "use"
      ? ["scout-duplicate", "duplicates"]
      : ["scout-overlap", "overlaps"];
    rejections.push({ reason, message: `it ${verb} ${topMatch.skillId} (${topMatch.overlapScore})` });
  }
  const named = snapshot.map(({ path, bytes }) => ({ path: `skills/${name}/${path}`, bytes }));
  const audit = await auditFiles(named, { surface: "imported-bundles", baseline: vetting.baseline });
  if (audit.gate === "fail") {
    const unscanned = audit.unscanned.map(({ path, reason }) => `${path}: ${reason}`).join("; ");
    rejections.push(
      unscanned
        ? { reason: "audit-incomplete", message: unscanned }
        : { reason: "audit-failed", message: "the audit has a high or critical finding" },
    );
  }
  const candidate = {
    ...identity,
    dir,
    files: Object.fromEntries(hashes),
    mirrors: [],
    scout: { decision, topMatch },
    audit,
  };
  seen.set(JSON.stringify(hashes), candidate);
  return candidate;
}

function rejectNamesakes(candidates: readonly Candidate[]): void {
  const vetted = candidates.filter(({ audit }) => audit);
  for (const [first, ...others] of Map.groupBy(vetted, ({ name }) => name).values()) {
    const reject = ({ rejections }: Candidate, { dir }: Candidate) =>
      rejections.push({ reason: "duplicate-name", message: `a different skill of this name is in ${dir}` });
    if (others.length > 0) reject(first!, others.at(-1)!);
    for (const other of others) reject(other, first!);
  }
}

/** Vets each skill in turn. One that cannot be read is rejected, and the rest go on. */
export async function vetCatalog(
  vetting: VetContext,
  root: string,
  found: Iterable<FoundSkill>,
): Promise<Candidate[]> {
  const candidates: Candidate[] = [];
  const seen = new Map<string, Candidate>();
  for (const { dir: below, skillFile } of found) {
    const dir = join(root, below);
    const candidate = !skillFile
      ? rejected(dir, "symlink-refused", "it is a symbolic link")
      : await vetSkill(vetting, dir, skillFile, seen).catch((error) => {
        const { reason, message } = toRefusal(error);
        return rejected(dir, reason, message);
      });
    if (candidate) candidates.push(candidate);
  }
  rejectNamesakes(candidates);
  return candidates;
}
