// The files of all clients together.
import { isAbsolute, join } from "pathe";
import type { Roots } from "../store/roots.ts";
import type { InstallScope, Place } from "./client.ts";
import { CLIENTS } from "./registry.ts";

/** What clients load, below a project or a home folder. The last are those of clients with no table. */
export const CLIENT_FILES = [
  ...new Set([
    // First, since the others are often links to it, and a file is reported under the first of its names.
    "AGENTS.md",
    ...CLIENTS.flatMap(({ loads }) => loads),
    ...[".clinerules", ".rules", ".zed/settings.json"],
  ]),
];

/** Where clients keep a project's skills, agents and rules. */
export const ADOPT_FOLDERS = CLIENTS.flatMap(({ adopts = [] }) => adopts);

/** What keryx's own shell reads as a project's instructions, in this order. */
export const INSTRUCTION_FILES = [
  "AGENTS.md",
  "CLAUDE.md",
  "GEMINI.md",
  ".claude/CLAUDE.md",
  "CLAUDE.local.md",
];

/** The files and folders of a project in which people write down what every agent should know. */
export function instructionPaths({ project, meta }: Roots): string[] {
  const others = [".github/copilot-instructions.md", ".cursorrules", ".claude/rules", ".cursor/rules"];
  return [...[...INSTRUCTION_FILES, ...others].map((path) => `${project}/${path}`), `${meta}/rules`];
}

/** What clients load from folders that hold other things too. */
export const STEERING_PLACES = CLIENT_FILES.filter((path) => /^\.(github\/|vscode\/mcp)/.test(path));

const STEERING_NAMES = CLIENT_FILES.map((path) => path.split("/")[0]!.toLowerCase())
  .filter((name) => name !== ".github" && name !== ".vscode");

/** Whether a client loads a file or folder of this lower-case name, at any depth. */
export function steersAnAgent(name: string): boolean {
  return STEERING_NAMES.includes(name) ||
    /^((agents|claude|gemini)\.\w+\.md|copilot-instructions\.md|\.agent)$/.test(name);
}

export function expandHome({ home }: Roots, path: string): string {
  return path.startsWith("~/") ? join(home, path.slice(2)) : path;
}

/** The absolute form of a path in a client's table. */
export function clientPath(roots: Roots, path: string): string {
  const expanded = expandHome(roots, path);
  return isAbsolute(expanded) ? expanded : join(roots.project, expanded);
}

export function placePath(roots: Roots, place: Place, scope: InstallScope): string {
  return clientPath(roots, scope === "local" && place.localPath ? place.localPath : place.path);
}

/** The layout of a Claude Code plugin, and of a marketplace that lists several. */
export const PLUGIN = {
  folder: ".claude-plugin",
  manifest: ".claude-plugin/plugin.json",
  marketplace: ".claude-plugin/marketplace.json",
  /** Set only while the client itself has the plugin installed. */
  rootVariable: "CLAUDE_PLUGIN_ROOT",
  /** What a store has no place for: its manifest key, its default place and its name for people. */
  otherParts: [
    { key: "hooks", path: "hooks/hooks.json", noun: "hooks" },
    { key: "mcpServers", path: ".mcp.json", noun: "MCP servers" },
    { key: "lspServers", path: ".lsp.json", noun: "language servers" },
    { key: "monitors", path: "monitors/monitors.json", noun: "monitors" },
  ],
} as const;
