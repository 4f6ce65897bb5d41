import { type Client, inFolder } from "../client.ts";
import { DEFAULT_MAX_BYTES, findHiddenFiles, OVERRIDE, USER_SETTINGS } from "./hidden_files.ts";
import { codexHooks } from "./hooks.ts";

const hooks = {
  kind: "hooks",
  path: ".codex/hooks.json",
  userPath: "~/.codex/hooks.json",
  dialect: "codex",
  windowsKey: "commandWindows",
  fromMainCheckout: true,
  trust: { keys: ["hooks", "state"], remedy: "Run /hooks in Codex, and trust them." },
  note: "Codex skips a new or changed hook until you trust it: run /hooks in Codex.",
} as const;
const session = { timeout: 5 };
const tool = { matcher: "*", timeout: 5 };
const trust = "Codex reads .codex/ only in a project that you have trusted.";

export const codex: Client<"codex"> = {
  id: "codex",
  name: "Codex",
  signs: ["codex", "~/.codex"],
  userSettings: USER_SETTINGS,
  hooksOff: { keys: ["features", "hooks"], value: false },
  markers: [
    "CODEX_THREAD_ID",
    "CODEX_SESSION_ID",
    "CODEX_SANDBOX",
    "CODEX_SANDBOX_NETWORK_DISABLED",
    "CODEX_CI",
    "CODEX_MANAGED_BY_NPM",
    "CODEX_MANAGED_BY_BUN",
  ],
  loads: [
    "AGENTS.md",
    "AGENTS.override.md",
    ".agents/skills",
    ...inFolder(".codex", "AGENTS.md AGENTS.override.md config.toml hooks.json prompts skills"),
  ],
  reads: { groups: [[OVERRIDE], ["AGENTS.md"]], maxBytes: DEFAULT_MAX_BYTES },
  adopts: inFolder(".agents", "skills agents rules"),
  hooks: codexHooks,
  history: {
    home: { variable: "CODEX_HOME", fallback: ".codex" },
    folders: ["sessions", "archived_sessions"],
    files: /\.jsonl(?:\.zst)?$/i,
    loadReader: async () => (await import("./transcript.ts")).codexReader,
  },
  findHiddenFiles,
  places: {
    observe: {
      ...hooks,
      events: {
        PreToolUse: tool,
        PostToolUse: tool,
        UserPromptSubmit: session,
        SessionStart: session,
        Stop: session,
        // Codex warns at every start about a longer timeout here.
        SessionEnd: { timeout: 3 },
      },
    },
    lessons: { ...hooks, events: { SessionStart: session, SubagentStart: session } },
    guard: {
      ...hooks,
      events: {
        PreToolUse: { ...tool, matcher: "Bash|apply_patch" },
        PostToolUse: { ...tool, matcher: "Bash|apply_patch" },
        SessionStart: { ...session, matcher: "compact" },
      },
    },
    "rules-export": {
      kind: "block",
      path: "AGENTS.md",
      localPath: "AGENTS.override.md",
      restoresTeamText: "copy",
      teamFiles: ["AGENTS.md"],
    },
    skills: {
      kind: "skills",
      path: ".agents/skills",
      omitsDescriptions: true,
      note:
        "Codex shows its model only a skill's name. Applied lessons reach it through lessons or rules-export.",
    },
    agents: {
      kind: "agents",
      path: ".codex/agents",
      suffix: ".toml",
      readOnly: { sandbox_mode: "read-only" },
      note: trust,
    },
    mcp: {
      kind: "mcp-toml",
      path: ".codex/config.toml",
      userPath: USER_SETTINGS,
      key: "mcp_servers",
      note: trust,
    },
  },
};
