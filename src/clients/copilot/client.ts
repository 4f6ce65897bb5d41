import { type Client, inFolder } from "../client.ts";
import { copilotHooks } from "./hooks.ts";

const committed =
  "Copilot's coding agent runs on GitHub and sees only what is committed: use --scope shared.";
// Under these names of events, Copilot CLI sends the payloads and tool names that most clients share.
const hooks = {
  kind: "hooks",
  path: ".github/hooks/keryx.json",
  userPath: "~/.copilot/hooks/keryx.json",
  dialect: "copilot",
  flat: { timeoutKey: "timeoutSec" },
  note: "Copilot CLI reads a project's hooks only in a folder that you have trusted.",
} as const;
const any = { timeout: 5 };
const guarded = {
  ...any,
  matcher: "Bash|PowerShell|Read|Edit|Write|bash|powershell|view|edit|create|apply_patch",
};

export const copilot: Client<"github-copilot-agent"> = {
  id: "github-copilot-agent",
  name: "GitHub Copilot",
  aliases: ["copilot", "github-copilot"],
  signs: ["copilot", "~/.copilot"],
  markers: ["COPILOT_CLI"],
  reads: { groups: [["AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md"]] },
  loads: [
    ...inFolder(".github", "copilot-instructions.md mcp.json agents hooks instructions prompts skills"),
    ...inFolder(".vscode", "mcp.json settings.json"),
  ],
  adopts: [".github/instructions"],
  hooks: copilotHooks,
  history: {
    home: { variable: "COPILOT_HOME", fallback: ".copilot" },
    folders: ["session-state"],
    files: /\.jsonl$/i,
    loadReader: async () => (await import("./transcript.ts")).copilotReader,
  },
  // For Copilot CLI. The block reaches VS Code and the coding agent too, which may have no keryx to call.
  secondPlaces: {
    lessons: { ...hooks, variant: "hooks", events: { SessionStart: any, SubagentStart: any } },
    // It reads `.github/mcp.json` only where this file is absent.
    mcp: { kind: "mcp-json", variant: "cli", path: ".mcp.json", key: "mcpServers", ownedBy: "claude" },
  },
  places: {
    observe: {
      ...hooks,
      events: {
        PreToolUse: any,
        PostToolUse: any,
        PostToolUseFailure: any,
        UserPromptSubmit: any,
        SessionStart: any,
        Stop: any,
        SessionEnd: any,
      },
    },
    guard: { ...hooks, events: { PreToolUse: guarded, PostToolUse: guarded, PostToolUseFailure: any } },
    lessons: {
      kind: "block",
      path: ".github/instructions/keryx-lessons.instructions.md",
      frontmatter: { applyTo: "**" },
      localNote: committed,
    },
    "rules-export": {
      kind: "block",
      path: ".github/copilot-instructions.md",
      only: "shared",
      // Zed reads this file in place of AGENTS.md.
      restoresTeamText: "mention",
      unconfirmed: "whether Copilot opens the rule files that the index names",
    },
    rules: {
      kind: "rules",
      path: ".github/instructions",
      suffix: ".instructions.md",
      always: ['applyTo: "**"'],
      scoped: (globs) => [`applyTo: ${JSON.stringify(globs.join(","))}`],
      alsoReads: ".claude/rules",
      localNote: committed,
    },
    skills: {
      kind: "skills",
      path: ".github/skills",
      localNote: committed,
    },
    agents: {
      kind: "agents",
      path: ".github/agents",
      suffix: ".agent.md",
      tools: { read: ["read"], search: ["search"], edit: ["edit"], shell: ["execute"], web: ["web"] },
      unconfirmed: "whether Copilot holds an agent to its list of tools",
      localNote: committed,
    },
    mcp: {
      kind: "mcp-json",
      path: ".vscode/mcp.json",
      key: "servers",
      typed: true,
      unconfirmed: "whether VS Code starts the server in the project's folder",
      note: "Copilot's coding agent takes MCP servers only from the repository's settings.",
    },
  },
};
