import * as z from "zod";
import { CLIENT_IDS } from "../clients/registry.ts";
import { LiveMemory } from "../knowledge/memory/live_index.ts";
import { proposeEntry } from "../knowledge/memory/review.ts";
import { MEMORY_TYPES } from "../knowledge/memory/types.ts";
import { handoff } from "../knowledge/memory/views.ts";
import type { Host } from "../store/host.ts";
import { Refusal } from "../refusal.ts";
import { requireProject } from "../store/roots.ts";
import { type Tool, tool } from "./tool.ts";

const scope = z.enum(["project", "user"]);
const client = z.enum(CLIENT_IDS);

/** One index for the life of the server, built at the first search. */
const indexes = new WeakMap<Host, LiveMemory>();

export const memoryTools: readonly Tool[] = [
  tool({
    name: "memory.search",
    description:
      "Search the reviewed memory of this project and user: decisions, constraints, known mistakes " +
      "and notes. Best match first. Use it before a choice that may have been made already.",
    input: z.object({
      query: z.string().min(1).max(2000).describe("Words or identifiers"),
      limit: z.int().min(1).max(100).default(10),
      scope: scope.optional().describe("Default: both"),
    }),
    readOnly: true,
    call({ query, limit, scope }, { host, client }) {
      if (!indexes.has(host)) indexes.set(host, new LiveMemory(host));
      return indexes.get(host)!.search(query, { client, scope, limit });
    },
  }),
  tool({
    name: "memory.handoff",
    description: "Read the memory entries that another agent client wrote and this one may read. " +
      'With status "incomplete", some files could not be read and the entries are only a part.',
    input: z.object({
      from: client.describe("The client that wrote them"),
      scope: scope.default("project"),
    }),
    readOnly: true,
    call({ from, scope }, { host, client }) {
      if (scope === "project") requireProject(host.roots);
      if (client) return handoff(host, scope, from, client);
      throw new Refusal(
        "harness-not-bound",
        "This server was started without a client identity, and will not guess one",
        "Start it with `keryx serve-mcp --harness <id>`, or set KERYX_HARNESS.",
      );
    },
  }),
  tool({
    name: "memory.propose",
    description: "Propose something worth remembering in later sessions. A person reviews it; until they " +
      "accept it, no search finds it. An entry is only ever found by search: for what every " +
      "session must be told, use lessons.propose. Include no secret.",
    input: z.object({
      title: z.string().trim().min(1).max(200),
      type: z.enum(MEMORY_TYPES).default("lesson"),
      summary: z.string().trim().min(1).max(2000).describe("What to remember, in a sentence or two"),
      details: z.string().max(20_000).optional(),
      tags: z.array(z.string().max(60)).max(20).optional(),
      module: z.string().max(300).optional().describe("The folder or file that it is about"),
      target_harnesses: z.array(client).optional().describe("Who may read it. Default: every client"),
      scope: scope.default("project"),
    }),
    readOnly: false,
    call({ scope, target_harnesses, ...content }, { host, client }) {
      if (scope === "project") requireProject(host.roots);
      const id = proposeEntry(host, scope, {
        ...content,
        sourceHarness: client,
        targetHarnesses: target_harnesses,
        provenance: { source: "memory.propose", created: host.now() },
      });
      const next = "A person can accept it with `keryx memory review`, in their own terminal." +
        (content.type === "lesson"
          ? " It is not delivered to sessions; a lesson from lessons.propose is."
          : "");
      return { ok: true, id, scope, status: "proposed", source_harness: client ?? null, next };
    },
  }),
];
