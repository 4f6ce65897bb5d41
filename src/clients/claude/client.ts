import { type Client, inFolder } from "../client.ts";
import { findHiddenFiles, OWN_FILES, READ_BOTH, USER_SETTINGS } from "./hidden_files.ts";
import { claudeFilters } from "./filters.ts";
import { claudeHooks } from "./hooks.ts";

const hooks = {
  kind: "hooks",
  path: ".claude/settings.json",
  localPath: ".claude/settings.local.json",
  userPath: USER_SETTINGS,
  dialect: "claude",
  listsSentinels: true,
} as const;
const session = { timeout: 5 };
const tool = { matcher: "*", timeout: 5 };
// The client drops an asynchronous hook when it exits. `learn extract` restores a call from the transcript, which
// it could not do for the session's own events.
const unawaited = { ...tool, async: true } as const;
// Copilot CLI reads `.claude/rules` beside its own folder, and would get each rule twice.
const NOT_FOR_COPILOT = "excludeAgent: cloud-agent";

export const claude: Client<"claude"> = {
  id: "claude",
  name: "Claude Code",
  aliases: ["claude-code"],
  signs: ["claude", "~/.claude"],
  userSettings: USER_SETTINGS,
  hooksOff: { keys: ["disableAllHooks"], value: true },
  markers: ["CLAUDECODE"],
  loads: [
    "CLAUDE.md",
    "CLAUDE.local.md",
    ".mcp.json",
    ...inFolder(".claude", "CLAUDE.md settings.json settings.local.json agents commands hooks rules skills"),
  ],
  reads: {
    groups: [[...OWN_FILES, "CLAUDE.local.md"], ["AGENTS.md", ".claude/AGENTS.md"]],
    imports: true,
    trimsImports: true,
    setting: { files: [USER_SETTINGS], keys: READ_BOTH, readsAll: "claude-md-and-agents-md" },
  },
  adopts: inFolder(".claude", "skills agents rules"),
  hooks: claudeHooks,
  history: {
    home: { variable: "CLAUDE_CONFIG_DIR", fallback: ".claude" },
    folders: ["projects"],
    files: /\.jsonl$/i,
    // It adds a hash to a name that it has cut.
    projectFolder: (project) => project.replace(/[^A-Za-z0-9]/g, "-").slice(0, 200),
    memoryFolder: "memory",
    tracesCalls: true,
    sessionInPath: /^[\w-]+/,
    loadReader: async () => (await import("./transcript.ts")).claudeReader,
  },
  findHiddenFiles,
  places: {
    observe: {
      ...hooks,
      events: {
        PreToolUse: unawaited,
        PostToolUse: unawaited,
        PostToolUseFailure: unawaited,
        UserPromptSubmit: session,
        SessionStart: session,
        Stop: session,
        SessionEnd: session,
      },
    },
    lessons: { ...hooks, events: { SessionStart: session, SubagentStart: session } },
    guard: {
      ...hooks,
      filters: claudeFilters,
      events: {
        PreToolUse: { ...tool, matcher: "Bash|PowerShell|Read|Edit|MultiEdit|Write|NotebookEdit" },
        // A pipe hides a failure from the client.
        PostToolUse: { ...tool, matcher: "Bash|PowerShell" },
        PostToolUseFailure: tool,
        SessionStart: { ...session, matcher: "compact" },
      },
    },
    "rules-export": {
      kind: "block",
      path: "CLAUDE.md",
      localPath: "CLAUDE.local.md",
      restoresTeamText: "import",
      teamFiles: ["AGENTS.md", ".claude/AGENTS.md"],
      ownFiles: OWN_FILES,
    },
    rules: {
      kind: "rules",
      path: ".claude/rules",
      suffix: ".md",
      always: [NOT_FOR_COPILOT],
      // It cuts a final `/**` off, and then finds `api` at any depth.
      scoped: (globs) => [
        `paths: ${JSON.stringify(globs.map((glob) => glob.replace(/\/\*\*$/, "/**/*")))}`,
        NOT_FOR_COPILOT,
      ],
    },
    skills: { kind: "skills", path: ".claude/skills" },
    agents: {
      kind: "agents",
      path: ".claude/agents",
      suffix: ".md",
      native: true,
      tools: {
        read: ["Read"],
        search: ["Grep", "Glob"],
        edit: ["Edit", "Write"],
        shell: ["Bash"],
        web: ["WebFetch", "WebSearch"],
      },
    },
    mcp: {
      kind: "mcp-json",
      path: ".mcp.json",
      userPath: "~/.claude.json",
      key: "mcpServers",
      note: "Claude Code asks once before it starts a project's MCP server.",
    },
  },
};
