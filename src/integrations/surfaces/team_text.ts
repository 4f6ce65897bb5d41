// Claude Code stops reading AGENTS.md once it finds a CLAUDE file, and Codex once it finds AGENTS.override.md.
// So a block in one of those files brings the team's text back.
import { relative } from "pathe";
import type { BlockPlace } from "../../clients/client.ts";
import { clientPath } from "../../clients/files.ts";
import { findImports } from "../../clients/reading.ts";
import { Refusal } from "../../refusal.ts";
import { scanFences } from "../../text/markdown.ts";
import { commentMarkers, readRegion, removeRegion } from "../../text/regions.ts";
import { splitLines } from "../../text/strings.ts";
import type { InstallPlan, Target } from "../plan.ts";

export const RULES = commentMarkers("rules");

export const COPY_NOTE =
  "Above is a copy of AGENTS.md, which this file hides. Edit AGENTS.md, then run `keryx update`.";
// Claude Code follows no import that leads above the folder it was started in, and none can name every subfolder.
const IMPORT_NOTE = "This file keeps AGENTS.md files from loading by themselves. " +
  "Read any that you were not given and that lie in or above a folder you work in.";

const MENTION = "If this project has an AGENTS.md that you were not given, read it.";

type Block = Target<BlockPlace>;

/** A neighbouring file's text. Undefined if it is absent, or a link out of the project that keryx cannot follow. */
export function neighbourText(plan: InstallPlan, name: string): string | undefined {
  const path = clientPath(plan.host.roots, name);
  try {
    return plan.files.bytes(path) && plan.files.text(path);
  } catch (error) {
    if (error instanceof Refusal && error.reason === "symlink-refused") return undefined;
    throw error;
  }
}

/** AGENTS.md as it can stand inside the block: without a block of its own, and with every fence closed. */
export function teamCopy(plan: InstallPlan): string {
  const text = plan.files.text(clientPath(plan.host.roots, "AGENTS.md"));
  const own = splitLines(removeRegion(text, RULES, "AGENTS.md").replace(/^\ufeff/, "")).join("\n").trim();
  const { openFence } = scanFences(own);
  return openFence ? `${own}\n${openFence}` : own;
}

/** True unless the file was a person's before keryx came, and so hid AGENTS.md by their own choice. */
function carriesTeamText(plan: InstallPlan, { path }: Block): boolean {
  const text = plan.files.text(path);
  const region = readRegion(text, RULES, plan.name(path)) ?? "";
  return region.includes(COPY_NOTE) || region.includes(IMPORT_NOTE) ||
    removeRegion(text, RULES, plan.name(path)).trim() === "";
}

/** The AGENTS.md files that git tracks in folders above or below the project's own. */
export function otherTeamFiles(plan: InstallPlan, { teamFiles = [] }: BlockPlace): string[] {
  const { git, project } = plan.host.roots;
  return [...plan.trackedFiles() ?? []].filter((path) => `/${path}`.endsWith("/AGENTS.md"))
    .map((path) => relative(project, `${git?.root}/${path}`))
    .filter((path) => !teamFiles.includes(path) && /^(?:(\.\.\/)+AGENTS\.md$|(?!\.\.\/))/.test(path));
}

function importParagraphs(plan: InstallPlan, target: Block): string[] {
  const { client, place, scope, path } = target;
  const own = removeRegion(plan.files.text(path), RULES, plan.name(path));
  // A CLAUDE file that the team wrote is the team's choice of what Claude Code reads.
  const others = (place.ownFiles ?? []).filter((name) => scope === "local" || name !== place.path);
  if (others.some((name) => neighbourText(plan, name) !== undefined)) return [];
  if (findImports(place.path, own, client.reads).includes("AGENTS.md")) return [];
  if (scope === "shared" && (!carriesTeamText(plan, target) || plan.name(path) === "AGENTS.md")) return [];
  const [other] = own === plan.files.text(path) ? otherTeamFiles(plan, place) : [];
  if (other) {
    plan.notes.add(
      `${plan.name(path)} keeps ${other} from loading by itself. \`keryx doctor\` has the remedy.`,
    );
  }
  // AGENTS.md is named even while it is absent, so that one added later is not hidden.
  const names = (place.teamFiles ?? []).filter((name, at) =>
    at === 0 || neighbourText(plan, name) !== undefined
  );
  return [names.map((name) => `@${name}`).join("\n"), IMPORT_NOTE];
}

/** The paragraphs that open the block. They come first, since Codex cuts a long file at its end. */
export function teamText(plan: InstallPlan, target: Block): string[] {
  if (target.place.restoresTeamText === "mention") return [MENTION];
  if (target.place.restoresTeamText === "import") return importParagraphs(plan, target);
  if (target.place.restoresTeamText !== "copy" || target.scope === "shared") return [];
  if (plan.name(target.path) === "AGENTS.md") return [];
  if (carriesTeamText(plan, target)) return [teamCopy(plan), COPY_NOTE].filter(Boolean);
  if (neighbourText(plan, "AGENTS.md")) {
    plan.notes.add(
      `Your own ${plan.name(target.path)} already hides AGENTS.md, so keryx did not copy it in.`,
    );
  }
  return [];
}
