import { clientChoices } from "../../clients/registry.ts";
import { MEMORY_STATUSES, MEMORY_TYPES } from "../../knowledge/memory/types.ts";
import type { Call, Grant } from "../../sandbox/grant.ts";
import { AGENT_MARKERS, agentMarker } from "../../security/consent.ts";
import { memoryDataDir, memoryDir, memoryProposalsDir } from "../../store/layout.ts";
import { type Scope, SCOPES, selectScopes } from "../../store/roots.ts";
import { type Command, command, json } from "../command.ts";

const scope = { brief: "Only this scope", values: SCOPES } as const;
const oneScope = { brief: "Whose memory", values: SCOPES, default: "project" } as const;
const id = { brief: "The entry's id or file name, or a unique start of either" } as const;

function readGrant({ roots, input }: Call<{ scope: Scope | undefined }>): Grant & { read: string[] } {
  return {
    needsProject: input.scope === "project",
    read: selectScopes(roots, input.scope)
      .flatMap((scope) => [memoryDir(roots, scope), memoryDataDir(roots, scope)]),
  };
}

function decisionGrant(call: Call<{ scope: Scope | undefined }>): Grant {
  const { needsProject, read } = readGrant(call);
  return { needsProject, write: read, env: AGENT_MARKERS };
}

export const commands: readonly Command[] = [
  command({
    name: "memory new",
    brief: "Write a memory entry",
    details: `Types: ${MEMORY_TYPES.join(", ")}.\n` +
      "In an agent's shell the entry is only proposed, for you to review.",
    examples: [
      'keryx memory new decision --title "Retries back off" --summary "Cap the delay at 30 s."',
      'keryx memory new constraint --title "No network in unit tests" --target-harness claude,codex',
    ],
    args: {
      type: { brief: "The kind of entry", suggests: MEMORY_TYPES },
      slug: { brief: "The file's name", optional: true },
    },
    flags: {
      title: { brief: "One line", required: true, placeholder: "text" },
      summary: { brief: "What to remember", placeholder: "text" },
      details: { brief: "More, or - to read it from standard input", placeholder: "text" },
      tag: { kind: "list", brief: "Words to find it by", placeholder: "tag,..." },
      module: { brief: "The folder or file that it is about", placeholder: "path" },
      targetHarness: { kind: "list", brief: "Who may read it (default: all)", ...clientChoices() },
      scope: oneScope,
      json,
    },
    grant: ({ roots, env, input }) => ({
      needsProject: input.scope === "project",
      write: [(agentMarker(env) ? memoryProposalsDir : memoryDir)(roots, input.scope)],
      env: AGENT_MARKERS,
    }),
    load: async () => (await import("./new.ts")).newEntry,
  }),
  command({
    name: "memory list",
    brief: "List memory entries",
    examples: ["keryx memory list", "keryx memory list --type decision --scope project"],
    flags: {
      type: { brief: "Only this type", values: MEMORY_TYPES },
      status: { brief: "Only this status", values: MEMORY_STATUSES },
      scope,
      json,
    },
    grant: readGrant,
    load: async () => (await import("./read.ts")).list,
  }),
  command({
    name: "memory show",
    brief: "Print one entry",
    examples: ["keryx memory show decisions/retries-back-off"],
    args: { id },
    flags: { scope, json },
    grant: readGrant,
    load: async () => (await import("./read.ts")).show,
  }),
  command({
    name: "memory search",
    brief: "Search memory, best match first",
    examples: ["keryx memory search retry policy", "keryx memory search retryPolicy --limit 3 --json"],
    args: { query: { brief: "Words or identifiers", variadic: true } },
    flags: {
      limit: { kind: "number", brief: "The most results to print", default: 10, placeholder: "n" },
      all: { kind: "boolean", brief: "Also search drafts and withdrawn entries" },
      scope,
      json,
    },
    grant: readGrant,
    load: async () => (await import("./search.ts")).search,
  }),
  command({
    name: "memory handoff",
    brief: "Print what one client wrote that another may read",
    details: "Exits 1 if some entries could not be read, since the result is then only a part.",
    examples: ["keryx memory handoff --from claude --target codex"],
    flags: {
      from: { brief: "The client that wrote the entries", ...clientChoices(), required: true },
      target: { brief: "The client that reads them", ...clientChoices(), required: true },
      scope: oneScope,
      json,
    },
    grant: readGrant,
    load: async () => (await import("./read.ts")).handoff,
  }),
  command({
    name: "memory review",
    brief: "Read the entries that wait for a decision",
    details: "At a terminal, one key accepts, rejects or skips each. Elsewhere they are only printed.",
    examples: ["keryx memory review"],
    args: { id: { ...id, optional: true } },
    flags: { scope, json },
    grant: (call) => call.input.json ? readGrant(call) : decisionGrant(call),
    load: async () => (await import("./review.ts")).review,
  }),
  command({
    name: "memory accept",
    brief: "Accept a proposed entry, so that agents recall it",
    examples: ["keryx memory accept retries-back-off"],
    args: { id },
    flags: { scope },
    grant: decisionGrant,
    load: async () => (await import("./review.ts")).accept,
  }),
  command({
    name: "memory reject",
    brief: "Reject a proposed entry",
    examples: ["keryx memory reject retries-back-off"],
    args: { id },
    flags: { scope },
    grant: decisionGrant,
    load: async () => (await import("./review.ts")).reject,
  }),
];
