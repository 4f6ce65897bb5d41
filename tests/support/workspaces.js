// Workspaces, sessions and proposals for tests that start later in their life.
import { Session } from "../../src/agent/session/session.ts";
import { workspaceReader } from "../../src/app/workspace/reader.ts";
import { workspaceSessions } from "../../src/app/workspace/sessions.ts";
import { gatherCatchUp } from "../../src/workspace/catch_up.ts";
import { addResource, createWorkspace } from "../../src/workspace/changes.ts";
import { confirmProposal, inspectProposal } from "../../src/workspace/proposals/confirm.ts";
import { findProposals } from "../../src/workspace/proposals/list.ts";
import { createProposal } from "../../src/workspace/proposals/propose.ts";
import { reviewProposal } from "../../src/workspace/proposals/review.ts";
import { listWorkspaces, openWorkspace } from "../../src/workspace/registry.ts";
import { readWorkspaceItem, workspaceOverview } from "../../src/workspace/view/access.ts";
import { hostOf } from "./host.js";

/** Built at run time, so that no file holds a real-looking secret. */
export const fakeToken = () => `ghp_${crypto.randomUUID().replaceAll("-", "")}Ab3x`;

/** The services as a person at a terminal has them. */
export function servicesOf(scratch, overrides) {
  const host = hostOf(scratch, { terminal: true, ...overrides });
  return {
    create: (request) => createWorkspace(host, request),
    list: (includeArchived) => listWorkspaces(host, includeArchived),
    show: (id) => openWorkspace(host, id),
    overview: (request) => workspaceOverview(host, workspaceReader(host), request),
    read: (request) => readWorkspaceItem(host, workspaceReader(host), request),
    propose: async (request) => await createProposal(host, workspaceSessions(host), request),
    proposals: (request) => findProposals(host, request),
    inspect: (request) => inspectProposal(host, request),
    confirm: async (request) => await confirmProposal(host, request),
    review: (request, judge) => reviewProposal(host, request, judge),
    catchUp: (request = {}) => gatherCatchUp(host, workspaceSessions(host), request),
  };
}

/** Writes the file, unless `content` is undefined, and registers it. */
export function register(scratch, id, kind, path, content, more) {
  if (content !== undefined) scratch.write(path, content);
  return addResource(hostOf(scratch), id, { kind, uri: `./${path}`, ...more });
}

/** "Payments retry", about ./src/payments, with this many facts. Resolves to its id. */
export async function seedWorkspace(scratch, facts = 0) {
  scratch.write("src/payments/index.ts", "export {};\n");
  const { id } = await servicesOf(scratch).create({ title: "Payments retry", component: "./src/payments" });
  for (let n = 0; n < facts; n++) {
    await register(scratch, id, "evidence", `src/payments/f${n}.ts`, `// Step ${n} of a retry.\n`);
  }
  return id;
}

/** A finished session, unless `end` does something else with it. Resolves to its id. */
export async function seedSession(scratch, { result = "ok", end = (session) => session.finish() } = {}) {
  const session = await Session.create(hostOf(scratch));
  session.begin("Cap the retry backoff");
  session.append([
    { role: "user", content: "Cap the retry backoff" },
    {
      role: "assistant",
      content: "",
      toolCalls: [{ id: "t1", name: "bash", arguments: { command: "npm test" } }],
    },
    { role: "tool", content: result, toolCallId: "t1" },
    { role: "assistant", content: "Backoff is now capped at 30 seconds." },
  ]);
  await end(session);
  session.close();
  return session.id;
}

/** Resolves to `{workspaceId, proposalId, words, dir}`; `words` is the two ids for a command line. */
export async function seedProposal(scratch, { workspaceId, sessionId, ...request } = {}) {
  workspaceId ??= await seedWorkspace(scratch);
  sessionId ??= await seedSession(scratch);
  const defaults = { kind: "wiki-update", note: "Retry uses capped exponential backoff" };
  const { id } = await servicesOf(scratch).propose({ workspaceId, sessionId, ...defaults, ...request });
  const dir = `.metaproject/workspaces/${workspaceId}`;
  return { workspaceId, proposalId: id, sessionId, words: `${workspaceId} ${id}`, dir };
}

export async function mint(scratch, { workspaceId, proposalId }, more, overrides) {
  const services = servicesOf(scratch, overrides);
  const { proposalHash } = await services.inspect({ workspaceId, proposalId, ...more });
  return (await services.confirm({ workspaceId, proposalId, proposalHash, ...more })).token;
}

export async function acceptProposal(scratch, proposal) {
  const confirmToken = await mint(scratch, proposal);
  return servicesOf(scratch).review({ ...proposal, decision: "accepted", confirmToken });
}

/** The files in the three folders that a review writes to. */
export function knowledgeFiles(scratch) {
  return Object.keys(scratch.tree(".metaproject")).filter((path) =>
    /^(wiki|memory|project-skills)\//.test(path)
  );
}

export const LEDGER = ".metaproject/context-operations/access-receipts.jsonl";
export const CHECKPOINT = ".metaproject/context-operations/access-receipts.checkpoint.json";

export function receiptsOf(scratch) {
  return scratch.exists(LEDGER)
    ? scratch.read(LEDGER).split("\n").filter(Boolean).map((line) => JSON.parse(line))
    : [];
}
