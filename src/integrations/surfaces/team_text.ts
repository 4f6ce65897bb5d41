// Claude Code stops reading AGENTS.md once it finds a CLAUDE file, and Codex once it finds AGENTS.override.md.
// So a block in one of those files brings the team's text back.
import { relative } from "pathe";
import type { BlockPlace } from "../../clients/client.ts";
import { proseLines, scanFences } from "../../text/markdown.ts";
import { commentMarkers, readRegion, removeRegion } from "../../text/regions.ts";
import { Refusal } from "../../refusal.ts";
import { splitLines } from "../../text/strings.ts";
import { clientPath } from "../paths.ts";
import type { Target, Work } from "../work.ts";

export const RULES = commentMarkers("rules");

export const COPY_NOTE =
  "Above is a copy of AGENTS.md, which this file hides. Edit AGENTS.md, then run `keryx update`.";
// Claude Code follows no import that leads above the folder it was started in, and none can name every subfolder.
const IMPORT_NOTE = "This file keeps AGENTS.md files from loading by themselves. " +
  "Read any that you were not given and that lie in or above a folder you work in.";

const MENTION = "If this project has an AGENTS.md that you were not given, read it.";

type Block = Target<BlockPlace>;

/** A neighbouring file's text. Undefined if it is absent, or a link out of the project that keryx cannot follow. */
export function neighbourText(work: Work, name: string): string | undefined {
  const path = clientPath(work.host.roots, name);
  try {
    return work.files.bytes(path) && work.files.text(path);
  } catch (error) {
    if (error instanceof Refusal && error.reason === "symlink-refused") return undefined;
    throw error;
  }
}

export function importsTeamText(text: string): boolean {
  return proseLines(text).some((line) => /(^|\s)@(\.\.?\/)?AGENTS\.md(?![\w/])/.test(line.text));
}

/** AGENTS.md as it can stand inside the block: without a block of its own, and with every fence closed. */
export function teamCopy(work: Work): string {
  const text = work.files.text(clientPath(work.host.roots, "AGENTS.md"));
  const own = splitLines(removeRegion(text, RULES, "AGENTS.md").replace(/^\ufeff/, "")).join("\n").trim();
  const { openFence } = scanFences(own);
  return openFence ? `${own}\n${openFence}` : own;
}

/** True unless the file was a person's before keryx came, and so hid AGENTS.md by their own choice. */
function carriesTeamText(work: Work, { path }: Block): boolean {
  const text = work.files.text(path);
  const region = readRegion(text, RULES, work.name(path)) ?? "";
  return region.includes(COPY_NOTE) || region.includes(IMPORT_NOTE) ||
    removeRegion(text, RULES, work.name(path)).trim() === "";
}

/** The AGENTS.md files that git tracks in folders above or below the project's own. */
export function otherTeamFiles(work: Work, { teamFiles = [] }: BlockPlace): string[] {
  const { git, project } = work.host.roots;
  return [...work.trackedFiles() ?? []].filter((path) => `/${path}`.endsWith("/AGENTS.md"))
    .map((path) => relative(project, `${git?.root}/${path}`))
    .filter((path) => !teamFiles.includes(path) && /^(?:(\.\.\/)+AGENTS\.md$|(?!\.\.\/))/.test(path));
}

function imports(work: Work, target: Block): string[] {
  const { place, scope, path } = target;
  const own = removeRegion(work.files.text(path), RULES, work.name(path));
  // A CLAUDE file that the team wrote is the team's choice of what Claude Code reads.
  const others = (place.ownFiles ?? []).filter((name) => scope === "local" || name !== place.path);
  if (others.some((name) => neighbourText(work, name) !== undefined) || importsTeamText(own)) return [];
  if (scope === "shared" && (!carriesTeamText(work, target) || work.name(path) === "AGENTS.md")) return [];
  const [other] = own === work.files.text(path) ? otherTeamFiles(work, place) : [];
  if (other) {
    work.notes.add(
      `${work.name(path)} keeps ${other} from loading by itself. \`keryx doctor\` has the remedy.`,
    );
  }
  // AGENTS.md is named even while it is absent, so that one added later is not hidden.
  const names = (place.teamFiles ?? []).filter((name, at) =>
    at === 0 || neighbourText(work, name) !== undefined
  );
  return [names.map((name) => `@${name}`).join("\n"), IMPORT_NOTE];
}

/** The paragraphs that open the block. They come first, since Codex cuts a long file at its end. */
export function teamText(work: Work, target: Block): string[] {
  if (target.place.restoresTeamText === "mention") return [MENTION];
  if (target.place.restoresTeamText === "import") return imports(work, target);
  if (target.place.restoresTeamText !== "copy" || target.scope === "shared") return [];
  if (work.name(target.path) === "AGENTS.md") return [];
  if (carriesTeamText(work, target)) return [teamCopy(work), COPY_NOTE].filter(Boolean);
  if (neighbourText(work, "AGENTS.md")) {
    work.notes.add(
      `Your own ${work.name(target.path)} already hides AGENTS.md, so keryx did not copy it in.`,
    );
  }
  return [];
}
