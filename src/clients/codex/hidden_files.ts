// Codex reads one instruction file in a folder, and only its beginning.
import { encode } from "../../text/strings.ts";
import type { HiddenFile, ProjectView } from "../client.ts";

export const USER_SETTINGS = "~/.codex/config.toml";
export const OVERRIDE = "AGENTS.override.md";
export const DEFAULT_MAX_BYTES = 32 * 1024;

export function findHiddenFiles(project: ProjectView): HiddenFile[] {
  const found: HiddenFile[] = [];
  const path = project.text(OVERRIDE)?.trim() ? OVERRIDE : "AGENTS.md";
  const own = project.ownText(OVERRIDE);
  if (own && project.text("AGENTS.md")?.trim() && !project.copiesTeamText(OVERRIDE)) {
    const remedy = "If you do not mean that, copy its text in or delete the override.";
    found.push({ path, message: `${OVERRIDE} hides AGENTS.md from Codex`, remedy });
  }
  if (!project.hasBlock(path)) return found;
  const fallbacks = [project.setting(["project_doc_fallback_filenames"]) ?? []].flat();
  if (fallbacks.length > 0 && !own && !project.ownText("AGENTS.md")) {
    const message = `With ${path}, Codex does not fall back on ${fallbacks.join(" or ")}`;
    found.push({ path, message, remedy: "Make AGENTS.md a link to that file, then run `keryx update`." });
  }
  const limit = Number(project.setting(["project_doc_max_bytes"]) ?? DEFAULT_MAX_BYTES);
  if (encode(project.text(path) ?? "").length > limit) {
    const message = `Codex reads only the first ${limit} bytes of ${path}`;
    const remedy = `Raise project_doc_max_bytes in ${USER_SETTINGS}, or shorten the file.`;
    found.push({ check: "instructions-cut", path, message, remedy });
  }
  return found;
}
