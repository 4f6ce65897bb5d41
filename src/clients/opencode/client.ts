import { type Client, inFolder } from "../client.ts";
import { opencodeHooks } from "./hooks.ts";

const plugin = (surface: string) =>
  ({ kind: "plugin", path: `.opencode/plugins/keryx-${surface}.js`, dialect: "opencode" }) as const;

export const opencode: Client<"opencode"> = {
  id: "opencode",
  name: "OpenCode",
  signs: ["opencode", "~/.config/opencode"],
  markers: ["OPENCODE"],
  reads: { groups: [["AGENTS.md"], ["CLAUDE.md"]] },
  loads: [
    "opencode.json",
    "opencode.jsonc",
    ...inFolder(".opencode", "opencode.json opencode.jsonc agents commands plugins skills"),
  ],
  hooks: opencodeHooks,
  places: {
    observe: plugin("observe"),
    lessons: plugin("lessons"),
    guard: plugin("guard"),
    skills: { kind: "skills", path: ".agents/skills" },
    mcp: { kind: "mcp-json", path: ".opencode/opencode.json", key: "mcp", commandAsList: true },
  },
};
