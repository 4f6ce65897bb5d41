import type { Client } from "../client.ts";

const frontmatter = { trigger: "always_on" };

export const windsurf: Client<"windsurf"> = {
  id: "windsurf",
  name: "Windsurf",
  signs: ["windsurf", "~/.codeium/windsurf"],
  reads: { groups: [["AGENTS.md"]] },
  loads: [".windsurfrules", ".windsurf/rules"],
  places: {
    lessons: {
      kind: "block",
      path: ".windsurf/rules/keryx-lessons.md",
      frontmatter,
      unconfirmed: "whether Windsurf applies a rule file that git ignores",
    },
    "rules-export": {
      kind: "block",
      path: ".windsurf/rules/keryx-rules.md",
      only: "shared",
      frontmatter,
      unconfirmed: "whether a long index passes Windsurf's limit on the size of a rule",
    },
    rules: {
      kind: "rules",
      path: ".windsurf/rules",
      suffix: ".md",
      always: ["trigger: always_on"],
      scoped: (globs) => ["trigger: glob", `globs: ${globs.join(",")}`],
      unconfirmed: "whether Windsurf applies a rule by its globs, and how much of a long one",
    },
    skills: {
      kind: "skills",
      path: ".windsurf/skills",
      unconfirmed: "whether Windsurf loads a skill that git ignores",
    },
    mcp: {
      kind: "mcp-json",
      path: "~/.codeium/windsurf/mcp_config.json",
      only: "local",
      key: "mcpServers",
      unconfirmed: "whether Windsurf starts the server in the project's folder",
      note: "Windsurf has one list of MCP servers for all projects. " +
        "If yours is called Devin Desktop, copy the entry to ~/.config/devin/mcp_config.json.",
    },
  },
};
