// Checks that referenced skills are still what was vetted.
import { errorMessage } from "../../refusal.ts";
import { sha256Bulk } from "../../store/digest.ts";
import type { System } from "../../store/system.ts";
import { listSkillFiles } from "./find.ts";
import type { ExternalImport } from "./registry.ts";

/** The gravest first. */
const FAULTS = ["unresolvable", "checksum-mismatch", "unlisted-file"] as const;

export interface Problem {
  path: string;
  status: typeof FAULTS[number];
  message?: string;
}

export interface ImportStatus {
  name: string;
  sourceRef: string;
  status: Problem["status"] | "ok";
  problems: Problem[];
}

async function findProblems(system: System, { sourceRef, files }: ExternalImport): Promise<Problem[]> {
  if (!system.stat(sourceRef)?.isDirectory) {
    return [{ path: ".", status: "unresolvable", message: "the folder is gone" }];
  }
  const missing = new Map(Object.entries(files));
  const problems: Problem[] = [];
  for (const { path, kind, file } of listSkillFiles(system, sourceRef)) {
    const pinned = missing.get(path);
    missing.delete(path);
    if (pinned === undefined) problems.push({ path, status: "unlisted-file" });
    else if (kind !== "file" || await sha256Bulk(file.read()) !== pinned) {
      problems.push({ path, status: "checksum-mismatch" });
    }
  }
  return [...[...missing.keys()].map((path): Problem => ({ path, status: "unresolvable" })), ...problems];
}

/** Needs read access to the import's source. */
export async function verifyImport(
  system: System,
  name: string,
  entry: ExternalImport,
): Promise<ImportStatus> {
  const problems = await findProblems(system, entry)
    .catch((error): Problem[] => [{ path: ".", status: "unresolvable", message: errorMessage(error) }]);
  const status = FAULTS.find((fault) => problems.some(({ status }) => status === fault)) ?? "ok";
  return { name, sourceRef: entry.sourceRef, status, problems };
}
