import { namedPaths } from "../../sandbox/grant.ts";
import {
  baselinePaths,
  externalRegistryFiles,
  legacyExternalKeyPath,
  lessonsDir,
} from "../../store/layout.ts";
import type { Roots } from "../../store/roots.ts";
import { type Command, command, json } from "../command.ts";

function skillFolders({ meta, user }: Roots): string[] {
  return [meta, user].flatMap((root) => [`${root}/skills`, `${root}/project-skills`]);
}

export const commands: readonly Command[] = [
  command({
    name: "skills scout",
    brief: "Look for an existing skill before writing one",
    details:
      "Answers use (score from 0.55), fork (from 0.3) or create, over the project's skills and your own.",
    examples: [
      'keryx skills scout "test tags" --record .metaproject/skills/test-tags --origin learned --source-ref testing.tags-1a2b3c4d',
      'keryx skills scout "write release notes" --include-imports',
    ],
    args: { query: { brief: "A name or a description", variadic: true } },
    flags: {
      includeImports: { kind: "boolean", brief: "Also search the recorded external skills" },
      record: {
        brief: "Append the answer to governance/scout.json in this skill's folder",
        placeholder: "dir",
      },
      skillName: { brief: "The name to record (default: the folder's)", placeholder: "name" },
      origin: {
        brief: "Where the planned skill comes from",
        values: ["authored", "generated", "imported", "learned"],
      },
      sourceRef: { brief: "The lesson or bundle that it comes from", placeholder: "id" },
      json,
    },
    grant: (call) => ({
      read: [
        ...skillFolders(call.roots),
        ...call.input.includeImports ? [legacyExternalKeyPath(call.roots)] : [],
      ],
      named: { write: namedPaths(call, "record").map((dir) => `${dir}/governance`) },
    }),
    load: async () => (await import("./scout.ts")).scout,
  }),
  command({
    name: "skills forget",
    brief: "Drop an external skill from the registry; its files stay",
    examples: ["keryx skills forget pdf-forms"],
    args: { name: { brief: "As `keryx bundle verify --external-imports` lists it" } },
    flags: { json },
    grant: ({ roots }) => ({
      read: [`${roots.user}/skills`, legacyExternalKeyPath(roots)],
      writeFiles: externalRegistryFiles(roots),
    }),
    load: async () => (await import("./forget.ts")).forget,
  }),
  command({
    name: "agents verify",
    brief: "Check agent definitions: fields, skills, origin and audit",
    details: "Exits 1 if a definition has an error. Warnings do not fail.",
    examples: ["keryx agents verify", "keryx agents verify reviewer --json"],
    args: { name: { brief: "Only this agent", optional: true } },
    flags: { scope: { brief: "Only this scope", values: ["project", "user"] }, json },
    grant: ({ roots }) => ({
      read: [
        `${roots.meta}/agents`,
        `${roots.user}/agents`,
        ...skillFolders(roots),
        ...baselinePaths(roots),
        lessonsDir(roots, "project"),
        lessonsDir(roots, "user"),
      ],
    }),
    load: async () => (await import("./verify_agents.ts")).verifyAgents,
  }),
];
