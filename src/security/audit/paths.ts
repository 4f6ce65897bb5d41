import { join } from "pathe";
import { META, type Roots, type Scope, scopeRoot } from "../../store/roots.ts";

/** Where an allowance goes: the project, or outside one the user store. */
export function baselineScope(roots: Roots, given: unknown): Scope {
  return given === "user" || (given === undefined && !roots.initialised) ? "user" : "project";
}

/** What agent clients load, below a project or a home folder. */
const CLIENT_FILES = [
  ..."AGENTS.md AGENTS.override.md CLAUDE.md CLAUDE.local.md GEMINI.md".split(" "),
  ...".cursorrules .windsurfrules .clinerules .rules .mcp.json opencode.json opencode.jsonc".split(" "),
  ...Object.entries({
    ".claude": "CLAUDE.md settings.json settings.local.json agents commands hooks rules skills",
    ".codex": "AGENTS.md AGENTS.override.md config.toml hooks.json prompts skills",
    ".gemini": "GEMINI.md settings.json agents commands skills",
    ".cursor": "mcp.json hooks.json agents commands rules skills",
    ".github": "copilot-instructions.md agents hooks instructions prompts skills",
    ".vscode": "mcp.json settings.json",
    ".kiro": "steering settings/mcp.json",
    ".windsurf": "rules",
    ".zed": "settings.json",
    ".agents": "skills",
  }).flatMap(([folder, names]) => names.split(" ").map((name) => `${folder}/${name}`)),
];
const STORE_FILES = ["hooks.json", "agents", "memory", "project-skills", "rules", "skills"];

/** The files and folders that `audit-harness` reads. `root` stands in for the project. */
export function harnessPaths(roots: Roots, scope: Scope, root?: string): string[] {
  const store = root ? join(root, META) : scopeRoot(roots, scope);
  const top = root ?? (scope === "user" ? roots.home : roots.project);
  return [...CLIENT_FILES.map((path) => join(top, path)), ...STORE_FILES.map((path) => join(store, path))];
}
