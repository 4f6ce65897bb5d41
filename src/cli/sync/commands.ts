import { lockPath } from "../../store/layout.ts";
import { allowHooks, include, skipRefused } from "../bundle/flags.ts";
import { type Command, command, dryRun, json } from "../command.ts";
import { syncGrant } from "./grants.ts";

const shared = {
  force: { kind: "repeat", placeholder: "path", brief: "Overwrite or delete this one conflicting file" },
  skipRefused,
  allowHooks,
  allowDowngrade: { kind: "boolean", brief: "Accept a lower version than the installed one" },
  offline: { kind: "boolean", brief: "Use only the cache" },
  dryRun,
  json,
} as const;

export const commands: readonly Command[] = [
  command({
    name: "add",
    brief: "Install skills, agents and rules from a source, and pin it in the lock",
    details:
      "They pass the same plan and audit as a bundle, and go on to the clients that you have connected.\n" +
      "Add a source again to change its ref or to include more. To include less, remove it first.",
    examples: [
      "keryx add ../catalog",
      "keryx add acme/skills#v2 --include 'skills/pdf' --dry-run",
      "keryx add git@git.example.com:platform/skills.git --skip-refused",
      "keryx add https://example.com/house-1.2.0.tar.gz",
    ],
    args: {
      source: { brief: "A git URL or owner/repo, with any #ref; an https archive, a folder or a bundle" },
    },
    flags: {
      include,
      name: { brief: "Its name in the lock; by default a bundle's id, or else the repository's name" },
      ...shared,
    },
    grant: ({ roots, input }) => syncGrant(roots, input.dryRun),
    fetches: async ({ roots, input: { source, offline } }) => {
      const { parseSource } = await import("../../bundle/sources/parse.ts");
      return source === undefined ? [] : [{ name: "", ...parseSource(source, roots), offline }];
    },
    load: async () => (await import("./add.ts")).add,
  }),

  command({
    name: "sync",
    brief: "Make the store and your clients match the lock, or move its pins",
    details:
      "Restores what is missing, and fetches only what it needs for that. All sources change together, or none does.\n" +
      "--check writes nothing, uses no network, and exits 1 if anything differs from the lock.",
    examples: [
      "keryx sync",
      "keryx sync --upgrade --dry-run",
      "keryx sync --upgrade house",
      "keryx sync --force skills/deploy/SKILL.md",
      "keryx sync --check --sarif",
    ],
    args: { names: { brief: "With --upgrade, only these sources", variadic: true, optional: true } },
    flags: {
      upgrade: { kind: "boolean", brief: "Move each pin to the newest state of its ref" },
      check: { kind: "boolean", brief: "Only compare files, shared client copies and signers with the lock" },
      sarif: { kind: "boolean", brief: "With --check, print what differs as SARIF 2.1.0" },
      verify: { kind: "boolean", brief: "Also compare the lock with every source at its pin" },
      merge: {
        kind: "boolean",
        brief: "Resolve a merge conflict in the lock by keeping both sides' sources",
      },
      ...shared,
    },
    grant: ({ roots, input }) => syncGrant(roots, input.check || input.dryRun),
    fetches: async ({ roots, input: { check, upgrade, names, offline, merge } }) =>
      check ? [] : (await import("../fetch/locked.ts")).lockedRequests(roots, { offline, merge })
        .map((request) => ({
          ...request,
          upgrade: upgrade && (names.length === 0 || names.includes(request.name)),
        })),
    fetchesOnDemand: true,
    load: async () => (await import("./sync.ts")).sync,
  }),

  command({
    name: "outdated",
    brief: "Show which pinned sources can be upgraded",
    details: "Asks each source in the lock whether its branch has moved, a later version is tagged, or its " +
      "files have changed. It changes nothing in the project.\nExits 0 even if there are upgrades, " +
      "and 1 on a refusal, such as an unreachable source or a moved tag.",
    examples: ["keryx outdated", "keryx outdated house --json"],
    args: { names: { brief: "Only these sources", variadic: true, optional: true } },
    flags: { offline: shared.offline, json },
    grant: ({ roots }) => ({ needsProject: true, read: [lockPath(roots)] }),
    fetches: async ({ roots, input: { names, offline } }) =>
      (await import("../fetch/locked.ts")).lockedRequests(roots, { names, offline, upgrade: true }),
    // So that no source is contacted for a lock that is refused.
    fetchesOnDemand: true,
    skipsRecovery: true,
    load: async () => (await import("./outdated.ts")).outdated,
  }),

  command({
    name: "remove",
    brief: "Take a source out of the lock, and its files out of the store and your clients",
    details: "A file that you edited stays, and so does one that you had before you added the source.",
    examples: ["keryx remove house"],
    args: { name: { brief: "As `keryx bundle list` shows it" } },
    flags: { dryRun, json },
    grant: ({ roots, input }) => syncGrant(roots, input.dryRun),
    load: async () => (await import("./remove.ts")).remove,
  }),
];
