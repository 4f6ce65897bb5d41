import { type Client, inFolder } from "../client.ts";
import { cursorHooks } from "./hooks.ts";

const hooks = {
  kind: "hooks",
  path: ".cursor/hooks.json",
  dialect: "cursor",
  flat: { timeoutKey: "timeout" },
} as const;
const any = { timeout: 5 };

export const cursor: Client<"cursor"> = {
  id: "cursor",
  name: "Cursor",
  signs: ["cursor", "cursor-agent", "~/.cursor"],
  markers: ["CURSOR_AGENT"],
  reads: { groups: [["AGENTS.md", "CLAUDE.md"]] },
  loads: [".cursorrules", ...inFolder(".cursor", "mcp.json hooks.json agents commands rules skills")],
  adopts: [".cursor/rules"],
  hooks: cursorHooks,
  secondPlaces: {
    lessons: {
      ...hooks,
      variant: "hooks",
      events: { sessionStart: any },
      unconfirmed: "whether a hook's context reaches the first request",
    },
  },
  places: {
    observe: {
      ...hooks,
      events: {
        preToolUse: any,
        postToolUse: any,
        postToolUseFailure: any,
        beforeSubmitPrompt: any,
        sessionStart: any,
        stop: any,
        sessionEnd: any,
      },
      unconfirmed: "whether a failed command's output and exit code reach a hook",
    },
    guard: {
      ...hooks,
      events: {
        preToolUse: { ...any, matcher: "Shell|Write" },
        postToolUse: { ...any, matcher: "Shell|Read|Write" },
        postToolUseFailure: any,
      },
      unconfirmed: "whether the model reads the reason for a denial, and a reminder after a failure",
    },
    lessons: {
      kind: "block",
      path: ".cursor/rules/keryx-lessons.mdc",
      frontmatter: { description: "Lessons from earlier sessions", alwaysApply: true },
      unconfirmed: "whether Cursor applies a rule file that git ignores",
    },
    "rules-export": {
      kind: "block",
      path: ".cursor/rules/keryx-rules.mdc",
      only: "shared",
      frontmatter: { description: "Index of this project's rules", alwaysApply: true },
      unconfirmed: "whether alwaysApply puts the file in every request",
    },
    rules: {
      kind: "rules",
      path: ".cursor/rules",
      suffix: ".mdc",
      always: ["alwaysApply: true"],
      // Without quotes, as Cursor writes it, though that is not YAML.
      scoped: (globs) => [`globs: ${globs.join(",")}`, "alwaysApply: false"],
      unconfirmed: "whether Cursor attaches a rule when the agent reads a matching file",
    },
    skills: {
      kind: "skills",
      path: ".agents/skills",
      unconfirmed: "whether Cursor loads a skill that git ignores",
    },
    agents: {
      kind: "agents",
      path: ".cursor/agents",
      suffix: ".md",
      readOnly: { readonly: true },
      unconfirmed: "whether readonly keeps an agent from writing",
    },
    mcp: {
      kind: "mcp-json",
      path: ".cursor/mcp.json",
      key: "mcpServers",
      typed: true,
      startsElsewhere: true,
      unconfirmed: "whether Cursor starts a shared server in the project's folder",
    },
  },
};
