import { join } from "pathe";
import { recordedSources } from "../../bundle/external/sources.ts";
import { BUNDLE_SCOPES, isArchiveName, KINDS, SIGNATURE } from "../../bundle/places.ts";
import { ADOPT_FOLDERS } from "../../clients/files.ts";
import { clientChoices } from "../../clients/registry.ts";
import { namedPaths, stores } from "../../sandbox/grant.ts";
import { peekStat } from "../../store/peek.ts";
import { type Command, command, dryRun, json } from "../command.ts";
import { allowHooks, include, skipRefused } from "./flags.ts";
import {
  bundleInputs,
  changeGrant,
  externalRegistryGrant,
  recoveryGrant,
  unlessDry,
  withoutLinks,
  withRuleIndexes,
} from "./grants.ts";

const bundle = { brief: "A bundle: a folder or a .tar.gz" } as const;
const targetScope = {
  values: BUNDLE_SCOPES,
  brief: "Where the files go; by default the bundle's own scope",
} as const;
const signers = {
  placeholder: "allowed_signers",
  brief: "Require a signature by a key in this file",
} as const;
const force = { kind: "repeat", placeholder: "path", brief: "Overwrite this one conflicting file" } as const;

export const commands: readonly Command[] = [
  command({
    name: "bundle export",
    brief: "Pack a scope's skills, rules, agents, lessons, memory and hooks",
    details: "With SOURCE_DATE_EPOCH set, the same files always give the same archive.",
    examples: [
      "keryx bundle export --scope project --id house --version 1.4.0 house.tar.gz",
      "keryx bundle export --scope user --kind skill,agent my-skills/",
    ],
    args: { out: { brief: "A new .tar.gz or .tgz, or a new or empty folder" } },
    flags: {
      scope: { values: BUNDLE_SCOPES, required: true, brief: "The store to export from" },
      include,
      kind: { kind: "list", values: KINDS, brief: "Only these kinds" },
      id: { placeholder: "bundle-id", brief: "The bundle's id; keep it the same for later versions" },
      version: {
        placeholder: "x.y.z",
        brief: "The bundle's version, so that an import can warn of a downgrade",
      },
      targetHarness: { kind: "list", ...clientChoices(), brief: "The clients it is meant for (advisory)" },
      json,
    },
    grant: (call) => {
      const { roots, input } = call;
      const out = namedPaths(call, "out");
      return {
        needsProject: input.scope !== "user",
        read: input.scope === "user" ? [roots.user] : [roots.meta, roots.data],
        named: out.some(isArchiveName) ? { writeFiles: out } : { write: out },
        env: ["SOURCE_DATE_EPOCH"],
      };
    },
    load: async () => (await import("./export.ts")).exportBundle,
  }),

  command({
    name: "bundle verify",
    brief: "Check a bundle's files against its manifest",
    details: "Writes nothing and needs no project. Exits 1 if a check fails.",
    examples: [
      "keryx bundle verify house.tar.gz",
      "keryx bundle verify house.tar.gz --signers allowed_signers --audit",
      "keryx bundle verify --external-imports",
    ],
    args: { bundle: { ...bundle, optional: true } },
    flags: {
      externalImports: { kind: "boolean", brief: "Check the recorded external skills instead of a bundle" },
      signers,
      audit: { kind: "boolean", brief: "Also run the audit and the other checks of an import" },
      sarif: { kind: "boolean", brief: "Like --audit, and print the findings as SARIF 2.1.0" },
      json,
    },
    skipsRecovery: true,
    grant: (call) => ({
      read: stores(call.roots),
      ...call.input.externalImports ? { named: { read: recordedSources(call.roots) } } : bundleInputs(call),
    }),
    load: async () => (await import("./verify.ts")).verify,
  }),

  command({
    name: "bundle inspect",
    brief: "Show what a bundle holds and what importing it would change",
    details: "Writes nothing, so it is safe on a bundle that you do not trust.",
    examples: ["keryx bundle inspect house.tar.gz --diff"],
    args: { bundle },
    flags: {
      targetScope,
      diff: { kind: "boolean", brief: "Show the changes to updated and conflicting files, and any hooks" },
      json,
    },
    skipsRecovery: true,
    grant: (call) => ({ read: stores(call.roots), named: { read: namedPaths(call, "bundle") } }),
    load: async () => (await import("./inspect.ts")).inspect,
  }),

  command({
    name: "bundle import",
    brief: "Verify, audit and install a bundle, all or nothing",
    examples: [
      "keryx bundle import house.tar.gz",
      "keryx bundle import house-2.tar.gz --prune",
      "keryx bundle import house.tar.gz --signers allowed_signers --force rules/naming.md",
      "keryx bundle import ../catalog --external",
    ],
    args: { bundle },
    flags: {
      targetScope,
      force,
      external: { kind: "boolean", brief: "Vet a folder of Agent Skills, and record them by reference" },
      renderFor: {
        kind: "list",
        placeholder: "ids",
        brief: "Index new rules for these clients; by default for those that have an index",
      },
      prune: { kind: "boolean", brief: "Remove the unedited files that this version has dropped" },
      allowHooks,
      signers,
      dryRun,
      json,
    },
    grant: (call) => ({
      ...unlessDry(
        call,
        call.input.external
          ? externalRegistryGrant(call.roots)
          : withRuleIndexes(call, changeGrant(call.roots, call.input.targetScope)),
      ),
      ...bundleInputs(call),
    }),
    load: async () => (await import("./import.ts")).importBundle,
  }),

  command({
    name: "bundle uninstall",
    brief: "Remove the files that a bundle brought, except those you edited",
    examples: ["keryx bundle uninstall house --target-scope project"],
    args: { bundleId: { brief: "As `keryx bundle list` shows it" } },
    flags: {
      targetScope: { values: BUNDLE_SCOPES, required: true, brief: "The store to remove it from" },
      dryRun,
      json,
    },
    grant: (call) => ({
      needsProject: call.input.targetScope !== "user",
      ...unlessDry(call, changeGrant(call.roots, call.input.targetScope)),
    }),
    load: async () => (await import("./uninstall.ts")).uninstallBundle,
  }),

  command({
    name: "bundle list",
    brief: "List the installed bundles, and count their edited and missing files",
    examples: ["keryx bundle list"],
    flags: { scope: { values: BUNDLE_SCOPES, brief: "Only this store" }, json },
    grant: ({ roots }) => ({ read: stores(roots) }),
    load: async () => (await import("./list.ts")).list,
  }),

  command({
    name: "bundle sign",
    brief: "Sign a bundle with an OpenSSH Ed25519 key",
    details: "A passphrase is asked for at the terminal, or read from the first line of standard input.",
    examples: [
      "keryx bundle sign house.tar.gz --key ~/.ssh/id_ed25519",
      "keryx bundle sign house.tar.gz --key next-key --add",
    ],
    args: { bundle },
    flags: {
      key: { placeholder: "file", required: true, brief: "The private key" },
      add: { kind: "boolean", brief: "Keep the signatures of other keys, instead of replacing them" },
      json,
    },
    grant: (call) => ({
      named: {
        read: namedPaths(call, "bundle", "key"),
        writeFiles: namedPaths(call, "bundle").map((path) =>
          peekStat(path)?.isDirectory ? join(path, SIGNATURE) : path
        ),
      },
    }),
    load: async () => (await import("./sign.ts")).sign,
  }),

  command({
    name: "adopt",
    brief: "Copy the skills, agents and rules that a project has into .metaproject/",
    details: "They pass the same plan and audit as a bundle. The originals stay as they are. " +
      "A folder may also be a catalog, or a plugin, whose commands become skills.",
    examples: ["keryx adopt", "keryx adopt --dry-run", "keryx adopt ../catalog --include 'skills/pdf'"],
    args: {
      folder: { brief: "Where to look, instead of the clients' folders in this project", optional: true },
    },
    flags: { include, force, skipRefused, dryRun, json },
    grant: (call) => {
      const { roots } = call;
      const folders = ["skills", "agents", "rules", "data/bundles", "data/journal"];
      const named = namedPaths(call, "folder");
      return {
        needsProject: true,
        read: [
          ...stores(roots),
          ...named.length ? [] : ADOPT_FOLDERS.map((path) => join(roots.project, path)),
        ],
        write: call.input.dryRun ? [] : withoutLinks(roots, "project", folders),
        named: { read: named },
      };
    },
    load: async () => (await import("./adopt.ts")).adopt,
  }),

  command({
    name: "recover",
    brief: "Undo an import, install, update or uninstall that was interrupted",
    details: "Every command that may write does this first by itself, so you seldom need it.",
    examples: ["keryx recover"],
    flags: { quiet: { kind: "boolean", brief: "Report only what was undone, on standard error" }, json },
    skipsRecovery: true,
    grant: ({ roots }) => recoveryGrant(roots),
    load: async () => (await import("./recover.ts")).recoverStores,
  }),
];
