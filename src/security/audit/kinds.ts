// How a file is read follows from its path.
import type { Surface } from "./finding.ts";

export type FileKind = "config" | "agent" | "script" | "text";

const CONFIG =
  /(?:^|\/)(?:hooks\.json|\.?mcp(?:[_-]config)?\.json|\.claude\.json|opencode\.jsonc?|\.(?:claude|gemini|vscode|zed)\/settings(?:\.local)?\.json|\.codex\/config\.toml|\.(?:github|copilot)\/hooks\/[^/]+\.json|\.claude-plugin\/plugin\.json)$|^settings(?:\.local)?\.json$/;
const SCRIPT =
  /\.(?:(?:ba|z|k|fi)?sh|py|[cm]?[jt]s|rb|pl|php|ps1|psm1|bat|cmd|lua|go|rs|applescript)$|(?:^|\/)(?:makefile|package\.json)$/;
const IN_SKILL = /(?:^|\/)(?:project-)?skills\/|(?:^|\/)skill\.md$/;

export function isConfigPath(path: string): boolean {
  return CONFIG.test(path.toLowerCase());
}

export function classifyFile(path: string, text: string): FileKind {
  const lower = path.toLowerCase();
  if (isConfigPath(path)) return "config";
  if (SCRIPT.test(lower) || (text.startsWith("#!") && !/\.mdc?$/.test(lower))) return "script";
  return /(?:^|\/)agents\/[^/]+\.md$/.test(lower) && !IN_SKILL.test(lower) && !lower.endsWith("readme.md")
    ? "agent"
    : "text";
}

export function classifySurface(path: string, kind: FileKind): Surface {
  const lower = path.toLowerCase();
  if (IN_SKILL.test(lower)) return "skills";
  if (kind === "agent") return "agent-definitions";
  if (/(?:^|\/)hooks(?:\/|\.json$)/.test(lower)) return "hooks";
  if (kind === "config") return /mcp[^/]*$/.test(lower) ? "mcp-configs" : "settings";
  return kind === "script" ? "skills" : "instructions";
}

/** Whether the name promises text. A stray zero byte must not excuse such a file from the audit. */
export function isNamedAsText(path: string): boolean {
  const lower = path.toLowerCase();
  return SCRIPT.test(lower) ||
    /\.(?:md[cx]?|markdown|txt|rst|jsonc?|ya?ml|toml|xml|html?|svg|csv)$/.test(lower);
}
