import { type Grant, namedPaths } from "../../sandbox/grant.ts";
import { SURFACES } from "../../security/audit/finding.ts";
import { isConfigPath } from "../../security/audit/kinds.ts";
import { baselineScope, harnessPaths } from "../../security/audit/paths.ts";
import { AGENT_MARKERS } from "../../security/consent.ts";
import { baselineLock, baselinePath, baselinePaths } from "../../store/layout.ts";
import { type Roots, type Scope, SCOPES } from "../../store/roots.ts";
import { type Command, command, json } from "../command.ts";

const reporting = {
  json,
  sarif: { kind: "boolean", brief: "Print the result as SARIF 2.1.0, for code scanning in CI" },
  all: { kind: "boolean", brief: "Also list low and allowed findings" },
  trustBaseline: {
    kind: "boolean",
    brief: "Apply the project's baseline even if it is among the audited files",
  },
  ignoreBaseline: { kind: "boolean", brief: "Use no baseline: no allowances and no pinned MCP servers" },
} as const;

function changingBaseline(roots: Roots, scope: Scope): Grant {
  return {
    needsProject: scope === "project",
    writeFiles: [baselinePath(roots, scope), baselineLock(roots, scope)],
    env: AGENT_MARKERS,
  };
}

export const commands: readonly Command[] = [
  command({
    name: "security check-output",
    brief: "Check text for secrets, prompt injection and personal data",
    details: "Exits 1 unless the gate passes. A secret's value is never printed.",
    examples: ["keryx security check-output build.log", "git diff | keryx security check-output --json"],
    args: { input: { brief: "A file; standard input if left out", optional: true } },
    flags: {
      file: { brief: "The file, as a flag", placeholder: "path" },
      redact: { kind: "boolean", brief: "Print the text with each finding replaced" },
      json,
    },
    skipsRecovery: true,
    grant: (call) => ({ named: { read: namedPaths(call, "input", "file") } }),
    load: async () => (await import("./check_output.ts")).checkOutputCommand,
  }),
  command({
    name: "security scan",
    brief: "Audit a file, a folder or a bundle",
    details: "Exits 1 on a high or critical finding, or a file that cannot be scanned.",
    examples: [
      "keryx security scan ./vendor-skills",
      "keryx security scan . --trust-baseline --sarif > keryx.sarif",
    ],
    args: { path: { brief: "File, folder or .tar.gz bundle" } },
    flags: {
      ...reporting,
      capabilities: {
        kind: "boolean",
        brief: "Also list the hosts, programs, paths, scripts and tools of each item",
      },
    },
    skipsRecovery: true,
    grant: (call) => ({ read: baselinePaths(call.roots), named: { read: namedPaths(call, "path") } }),
    load: async () => (await import("./audit.ts")).scan,
  }),
  command({
    name: "security audit-harness",
    brief: "Audit what agents load here: instructions, settings, hooks, MCP",
    details: "Exits 1 on a high or critical finding, or a file that cannot be scanned.",
    examples: [
      "keryx security audit-harness",
      "keryx security audit-harness --scope user --surface hooks,mcp-configs",
    ],
    args: { root: { brief: "Another project's folder", optional: true } },
    flags: {
      scope: {
        brief: "The project's files, or those in your home folder",
        values: SCOPES,
        default: "project",
      },
      surface: { kind: "list", brief: "Only these surfaces", values: SURFACES },
      ...reporting,
    },
    skipsRecovery: true,
    grant: (call) => {
      const { roots, input } = call;
      const [root] = namedPaths(call, "root");
      const { scope } = input;
      const ledger = `${scope === "user" ? roots.user : roots.data}/bundles`;
      const audited = root ? [] : [...harnessPaths(roots, scope), ledger];
      return { read: [...baselinePaths(roots), ...audited], named: { read: root ? [root] : [] } };
    },
    load: async () => (await import("./audit.ts")).auditHarness,
  }),
  command({
    name: "security allow",
    brief: "Allow one audit finding that you have read",
    details:
      "The allowance covers that text in that file, and ends when the text changes. An agent's shell is refused.",
    examples: ['keryx security allow 3f2a9c0d1b7e4a55 --reason "Our own installer" --expires 2031-01-01'],
    args: { id: { brief: "The finding's id, as the audit printed it" } },
    flags: {
      reason: { brief: "Why it is safe", required: true, placeholder: "text" },
      expires: { brief: "The day on which the allowance ends", placeholder: "date" },
      scope: { brief: "Whose baseline (default: the project's, if there is one)", values: SCOPES },
      json,
    },
    grant: ({ roots, input }) => changingBaseline(roots, baselineScope(roots, input.scope)),
    load: async () => (await import("./baseline.ts")).allow,
  }),
  command({
    name: "security pin-mcp",
    brief: "Record the MCP servers as they are, so that a change is reported",
    details: "After this, `security audit-harness` fails on a server whose definition has changed. " +
      "An agent's shell is refused.",
    examples: ["keryx security pin-mcp"],
    flags: { scope: { brief: "Whose servers", values: SCOPES, default: "project" }, json },
    grant: ({ roots, input: { scope } }) => ({
      ...changingBaseline(roots, scope),
      read: harnessPaths(roots, scope).filter(isConfigPath),
    }),
    load: async () => (await import("./baseline.ts")).pinMcp,
  }),
];
