// Which of the team's instruction files get the published lessons, and who reads them there.
import type { Client } from "../clients/client.ts";
import { clientPath } from "../clients/files.ts";
import { readAsClient, TEAM_FILES } from "../clients/reading.ts";
import { CLIENTS } from "../clients/registry.ts";
import { PUBLISHED_MARKERS } from "../knowledge/published_lessons.ts";
import { readRegion } from "../text/regions.ts";
import { relative } from "pathe";
import type { InstallPlan } from "./plan.ts";
import { neighbourText } from "./surfaces/team_text.ts";

/** Of two links to one file, only the first. */
function distinct(plan: InstallPlan, files: readonly string[]): string[] {
  return files.filter((file, at) => files.findIndex((other) => isSameFile(plan, file, other)) === at);
}

export function isSameFile(plan: InstallPlan, ...files: [string, string]): boolean {
  if (files[0] === files[1]) return true;
  if (files.some((file) => neighbourText(plan, file) === undefined)) return false;
  const [a, b] = files.map((file) => plan.name(clientPath(plan.host.roots, file)));
  return a === b;
}

/** The published blocks as they stand, by file. */
export function readPublishedBlocks(plan: InstallPlan): Map<string, string> {
  return new Map(
    distinct(plan, TEAM_FILES).flatMap((file) => {
      const body = readRegion(neighbourText(plan, file) ?? "", PUBLISHED_MARKERS, file);
      return body === undefined ? [] : [[file, body]];
    }),
  );
}

/** Those of the files that the client reads in a fresh clone, which has nobody's own files. */
function filesRead(plan: InstallPlan, { reads }: Client, files: readonly string[]): string[] {
  const read = (file: string) =>
    file.startsWith("~/") ||
      /\.(local|override)\.md$/.test(file) && !plan.isTracked(clientPath(plan.host.roots, file))
      ? undefined
      : neighbourText(plan, file) ?? (files.includes(file) ? "" : undefined);
  const names = reads ? [...readAsClient(reads, read).keys()] : [];
  return files.filter((file) => names.some((name) => isSameFile(plan, file, name)));
}

/** Whether git tracks a file that only this client loads. */
function isUsedByTeam(plan: InstallPlan, client: Client): boolean {
  const { git, project } = plan.host.roots;
  const own = client.loads.filter((path) =>
    !path.startsWith(".vscode/") && !CLIENTS.some((other) => other !== client && other.loads.includes(path))
  ).map((path) => `${relative(git?.root ?? project, `${project}/${path}`)}/`);
  return [...plan.trackedFiles() ?? []].some((file) => own.some((path) => `${file}/`.startsWith(path)));
}

/**
 * The files that were named, else those that have a block. The first time, each of the team's files that reaches
 * a further client, unless a client that the team uses would then read two.
 */
export function chooseTeamFiles(plan: InstallPlan, named: readonly string[]): string[] {
  const settled = named.length > 0 ? distinct(plan, named) : [...readPublishedBlocks(plan).keys()];
  if (settled.length > 0) return settled;
  const present = TEAM_FILES.filter((file) => neighbourText(plan, file) !== undefined);
  const tracked = present.filter((file) => plan.isTracked(clientPath(plan.host.roots, file)));
  const chosen: string[] = [];
  for (const file of distinct(plan, tracked.length > 0 ? tracked : present)) {
    const readers = CLIENTS.map((client) => ({ client, files: filesRead(plan, client, [...chosen, file]) }));
    // A client that imports one file into another is in use: that is what the import is for.
    const doubles = readers.some(({ client, files }) =>
      files.length > 1 && (client.reads?.imports || isUsedByTeam(plan, client))
    );
    if (!doubles && readers.some(({ files }) => files[0] === file)) chosen.push(file);
  }
  return chosen.length > 0 ? chosen : TEAM_FILES.slice(0, 1);
}

/** The clients' names, by how often each gets a block that stands in all of these files. */
export function describeReach(
  plan: InstallPlan,
  files: readonly string[],
): Record<"once" | "twice" | "never", string[]> {
  const readers = CLIENTS.filter(({ reads }) => reads);
  const names = (isMatch: (times: number) => boolean) =>
    readers.filter((client) => isMatch(filesRead(plan, client, files).length)).map(({ name }) => name);
  return {
    once: names((times) => times === 1),
    twice: names((times) => times > 1),
    never: names((times) => times === 0),
  };
}
