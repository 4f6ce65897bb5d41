// Claude Code stops reading AGENTS.md once it finds a file of its own.
import type { HiddenFile, ProjectView } from "../client.ts";

export const USER_SETTINGS = "~/.claude/settings.json";
export const OWN_FILES = ["CLAUDE.md", ".claude/CLAUDE.md"];
export const READ_BOTH = ["pluginConfigs", "agents-md@builtin", "options", "instructionFiles"];

export function findHiddenFiles(project: ProjectView): HiddenFile[] {
  // A CLAUDE.md of the team's own is their choice of what Claude Code reads.
  if (OWN_FILES.some(project.ownText)) return [];
  const files = ["CLAUDE.local.md", ...OWN_FILES].filter((file) => project.text(file) !== undefined);
  const [path] = files;
  if (!path || project.setting(READ_BOTH, USER_SETTINGS) === "claude-md-and-agents-md") return [];
  if (project.text("AGENTS.md")?.trim() && !files.some(project.importsTeamText)) {
    const remedy = `Add a line \`@AGENTS.md\` to ${path}.`;
    return [{ path, message: `${path} hides AGENTS.md from Claude Code`, remedy }];
  }
  return project.otherTeamFiles().slice(0, 1).map((other) => ({
    path,
    message: `With ${path}, Claude Code reads ${other} only if the model opens it`,
    remedy: `In ${USER_SETTINGS}, set ${READ_BOTH.join(".")} to "claude-md-and-agents-md".`,
  }));
}
