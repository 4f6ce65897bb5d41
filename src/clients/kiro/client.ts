import { type Client, inFolder } from "../client.ts";

const frontmatter = { inclusion: "always" };

export const kiro: Client<"kiro"> = {
  id: "kiro",
  name: "Kiro",
  signs: ["kiro", "kiro-cli", "~/.kiro"],
  reads: { groups: [["AGENTS.md"]] },
  loads: inFolder(".kiro", "steering settings/mcp.json"),
  places: {
    lessons: {
      kind: "block",
      path: ".kiro/steering/keryx-lessons.md",
      frontmatter,
      unconfirmed: "whether Kiro includes a steering file that git ignores",
    },
    "rules-export": {
      kind: "block",
      path: ".kiro/steering/keryx-rules.md",
      only: "shared",
      frontmatter,
      unconfirmed: "whether steering files reach Kiro's custom agents",
    },
    rules: {
      kind: "rules",
      path: ".kiro/steering",
      suffix: ".md",
      always: ["inclusion: always"],
      scoped: (globs) => ["inclusion: fileMatch", `fileMatchPattern: ${JSON.stringify(globs)}`],
      unconfirmed: "whether Kiro's CLI keeps a rule to its paths, as its IDE does",
    },
    skills: {
      kind: "skills",
      path: ".kiro/skills",
      unconfirmed: "whether Kiro loads a skill that git ignores",
    },
    agents: {
      kind: "agents",
      path: ".kiro/agents",
      suffix: ".md",
      tools: { read: ["read"], search: ["read"], edit: ["write"], shell: ["shell"], web: ["web"] },
      unconfirmed: "whether Kiro's CLI reads agents in Markdown, as its IDE does",
    },
    mcp: {
      kind: "mcp-json",
      path: ".kiro/settings/mcp.json",
      key: "mcpServers",
      startsElsewhere: true,
      unconfirmed: "whether Kiro starts a shared server in the project's folder",
    },
  },
};
