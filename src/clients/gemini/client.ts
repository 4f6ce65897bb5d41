import { type Client, inFolder } from "../client.ts";
import { sha256 } from "../../store/digest.ts";
import { geminiHooks } from "./hooks.ts";

const path = ".gemini/settings.json";
const userPath = "~/.gemini/settings.json";
const note = "Gemini CLI reads .gemini/ only in a folder that you have trusted.";
const hooks = { kind: "hooks", path, userPath, dialect: "gemini", note } as const;
const session = { timeout: 5000 };
const tool = { matcher: "*", timeout: 5000 };

export const gemini: Client<"gemini-cli"> = {
  id: "gemini-cli",
  name: "Gemini CLI",
  aliases: ["gemini"],
  signs: ["gemini", "~/.gemini"],
  userSettings: userPath,
  hooksOff: { keys: ["hooksConfig", "enabled"], value: false },
  markers: ["GEMINI_CLI"],
  reads: {
    groups: [["GEMINI.md"]],
    imports: true,
    setting: { files: [path, userPath], keys: ["context", "fileName"] },
  },
  loads: ["GEMINI.md", ...inFolder(".gemini", "GEMINI.md settings.json agents commands skills")],
  hooks: geminiHooks,
  history: {
    home: { variable: "GEMINI_CLI_HOME", fallback: "" },
    folders: [".gemini/tmp"],
    files: /(?:^|\/)session-[^/]*\.json$|\.jsonl$/i,
    projectFile: ".project_root",
    // Older versions write no such file.
    projectFolder: sha256,
    loadReader: async () => (await import("./transcript.ts")).geminiReader,
  },
  findHiddenFiles({ setting, hasBlock }) {
    const names = setting(["context", "fileName"]);
    if (names === undefined || [names].flat().includes("GEMINI.md") || !hasBlock("GEMINI.md")) return [];
    const message = "Gemini CLI is set to read other files than GEMINI.md";
    return [{ path: "GEMINI.md", message, remedy: 'Add "GEMINI.md" to context.fileName in its settings.' }];
  },
  places: {
    observe: {
      ...hooks,
      events: {
        BeforeTool: tool,
        AfterTool: tool,
        BeforeAgent: session,
        SessionStart: session,
        AfterAgent: session,
        SessionEnd: session,
      },
    },
    lessons: { ...hooks, events: { SessionStart: session } },
    guard: {
      ...hooks,
      events: {
        BeforeTool: { ...tool, matcher: "^(run_shell_command|replace|write_file)$" },
        AfterTool: { ...tool, matcher: "^(run_shell_command|replace|write_file|read_file)$" },
      },
    },
    "rules-export": { kind: "block", path: "GEMINI.md", only: "shared" },
    skills: { kind: "skills", path: ".agents/skills" },
    agents: {
      kind: "agents",
      path: ".gemini/agents",
      suffix: ".md",
      tools: {
        read: ["read_file"],
        search: ["grep_search", "glob", "list_directory"],
        edit: ["replace", "write_file"],
        shell: ["run_shell_command"],
        web: ["web_fetch", "google_web_search"],
      },
      note: "Gemini CLI asks before it enables a new or changed agent.",
    },
    mcp: { kind: "mcp-json", path, userPath, key: "mcpServers", note },
  },
};
