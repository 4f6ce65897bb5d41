import { type Client, inFolder } from "../client.ts";

const committed =
  "Copilot's coding agent runs on GitHub and sees only what is committed: use --scope shared.";

export const copilot: Client<"github-copilot-agent"> = {
  id: "github-copilot-agent",
  name: "GitHub Copilot",
  aliases: ["copilot", "github-copilot"],
  signs: ["copilot", "~/.copilot"],
  markers: ["COPILOT_CLI"],
  loads: [
    ...inFolder(".github", "copilot-instructions.md agents hooks instructions prompts skills"),
    ...inFolder(".vscode", "mcp.json settings.json"),
  ],
  places: {
    lessons: {
      kind: "block",
      path: ".github/instructions/keryx-lessons.instructions.md",
      frontmatter: { applyTo: "**" },
      unconfirmed: "whether Copilot applies the file before it has opened any other",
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
    skills: {
      kind: "skills",
      path: ".github/skills",
      unconfirmed: "whether Copilot loads a skill that git ignores",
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
      note:
        "This is for Copilot in VS Code. The coding agent takes MCP servers from the repository's settings.",
    },
  },
};
