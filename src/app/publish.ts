// Publishing: the learning loop says what a block holds, and integrations write it with the files that follow from it.
import { clientPath } from "../clients/files.ts";
import { CLIENTS } from "../clients/registry.ts";
import { applyPlan, type Outcome } from "../integrations/commit.ts";
import { inspectSurfaces } from "../integrations/inspect.ts";
import { refreshEach } from "../integrations/install.ts";
import type { InstallPlan } from "../integrations/plan.ts";
import {
  chooseTeamFiles,
  describeReach,
  isSameFile,
  readPublishedBlocks,
} from "../integrations/team_files.ts";
import type { Lesson } from "../knowledge/lesson.ts";
import { PUBLISHED_MARKERS } from "../knowledge/published_lessons.ts";
import {
  changeBlock,
  type Entry,
  logPublished,
  preparePublication,
  type Publication,
} from "../learn/apply/publish.ts";
import { withLearnLock } from "../learn/records/store.ts";
import { Refusal } from "../refusal.ts";
import { requireConsent } from "../security/consent.ts";
import type { Host } from "../store/host.ts";
import { removeRegion, setRegion } from "../text/regions.ts";
import { encode } from "../text/strings.ts";
import { integrationSources } from "./integration_sources.ts";

export interface PublishRequest {
  /** All accepted project lessons, if none is named. */
  lessons?: readonly Lesson[];
  to: readonly string[];
}

export interface Preview {
  files: { path: string; added: Entry[]; removed: Entry[]; kept: Entry[] }[];
  /** The files that `to` takes the block out of. */
  vacated: string[];
  reach: ReturnType<typeof describeReach>;
  refused: Publication["refused"];
}

function warnOfLength(plan: InstallPlan, file: string, text: string): void {
  const length = encode(text.slice(0, text.indexOf(PUBLISHED_MARKERS.close) + 1)).length;
  for (const { name, reads } of CLIENTS) {
    if (!reads?.maxBytes || length <= reads.maxBytes || !reads.groups.flat().includes(file)) continue;
    plan.notes.add(
      `${name} reads only the first ${reads.maxBytes} bytes of ${file}. Move the block up, or shorten the file.`,
    );
  }
}

function planPublication(plan: InstallPlan, publication: Publication, to: readonly string[]): Preview {
  const { roots } = plan.host;
  const blocks = [...readPublishedBlocks(plan)];
  const chosen = chooseTeamFiles(plan, to);
  const edit = (file: string, body: string | undefined) =>
    plan.edit(
      clientPath(roots, file),
      (text) =>
        body === undefined
          ? removeRegion(text, PUBLISHED_MARKERS, file)
          : setRegion(text, PUBLISHED_MARKERS, body, file),
    );
  const vacated = blocks.filter(([holder]) => !chosen.some((file) => isSameFile(plan, file, holder)));
  const files = chosen.map((path) => {
    if (/(^|\/)\.git\//i.test(plan.name(clientPath(roots, path)))) {
      throw new Refusal(
        "symlink-refused",
        `${path} is a link into git's own folder`,
        "Remove the link, then try again.",
      );
    }
    const before = blocks.find(([holder]) => isSameFile(plan, path, holder))?.[1];
    const { body, ...change } = changeBlock(publication, before, blocks.map(([, body]) => body));
    if (change.added.length + change.removed.length > 0) edit(path, body);
    warnOfLength(plan, path, plan.files.text(clientPath(roots, path)));
    return { path, ...change };
  });
  for (const [file] of vacated) edit(file, undefined);
  // A client's block of lessons would repeat the published ones, and a copy of AGENTS.md would lack them.
  const dependent = inspectSurfaces(plan, { surfaces: ["lessons", "rules-export"] }).filter(({ target }) =>
    target.place.kind === "block" && (target.surface === "lessons" || target.scope === "local")
  );
  for (const { message } of refreshEach(plan, dependent).problems) plan.notes.add(message);
  return {
    files,
    vacated: vacated.map(([file]) => file),
    reach: describeReach(plan, chosen),
    refused: publication.refused,
  };
}

export function previewPublication(host: Host, { lessons, to }: PublishRequest): Promise<Preview & Outcome> {
  return applyPlan(
    host,
    integrationSources(host),
    true,
    (plan) => planPublication(plan, preparePublication(host, lessons), to),
  );
}

/** Writes what the person saw, or nothing. */
export function publishLessons(
  host: Host,
  { lessons, to }: PublishRequest,
  seen: Preview,
): Promise<Preview & Outcome> {
  requireConsent(host, "learn publish");
  return withLearnLock(host, "project", () =>
    applyPlan(host, integrationSources(host), false, (plan) => {
      const publication = preparePublication(host, lessons);
      const now = planPublication(plan, publication, to);
      if (JSON.stringify([now.files, now.vacated]) !== JSON.stringify([seen.files, seen.vacated])) {
        throw new Refusal(
          "learning-text-changed",
          "A lesson or an instruction file changed while you were reading",
          "Nothing was published. Run the command again to see the new text.",
        );
      }
      logPublished(host, publication, now.files.flatMap(({ added }) => added));
      return now;
    }));
}
