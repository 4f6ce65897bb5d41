// The `sac.*` tools. Each returns what its `keryx workspace` command prints. None can issue a confirm token.
import * as z from "zod";
import { reportLiveSession } from "../app/workspace/live.ts";
import { workspaceReader } from "../app/workspace/reader.ts";
import { workspaceSessions } from "../app/workspace/sessions.ts";
import type { Host } from "../store/host.ts";
import { requireProject } from "../store/roots.ts";
import { readCollaboration } from "../workspace/activity.ts";
import { createWorkspace } from "../workspace/changes.ts";
import { DECISIONS, DEFAULT_MAX_ITEMS, DEFAULT_MAX_TOKENS, PROPOSAL_KINDS } from "../workspace/kinds.ts";
import { createLiveProposal, createProposal } from "../workspace/proposals/propose.ts";
import { reviewProposal } from "../workspace/proposals/review.ts";
import { listWorkspaces, openWorkspace } from "../workspace/registry.ts";
import { readWorkspaceItem, workspaceOverview } from "../workspace/view/access.ts";
import { type CallMeta, type Tool, tool } from "./tool.ts";

const workspaceId = z.string().describe("From sac.workspaceList");
const amount = z.number().int().min(0).optional();
const maxTokens = amount.describe(`The most that the whole reply may cost. Default ${DEFAULT_MAX_TOKENS}`);

/** A tool that is served over stdio only. Over HTTP it refuses before it looks for any workspace. */
function stdioTool<S extends z.ZodObject>(
  definition: Omit<Tool, "input" | "call"> & { input: S },
  call: (input: z.output<S>, host: Host, client: string | undefined, meta: CallMeta) => unknown,
): Tool {
  return tool({
    ...definition,
    call(input, { host, client, transport }, meta) {
      if (transport !== "stdio") return { code: "sac_transport_denied" };
      requireProject(host.roots);
      return call(input, host, client, meta);
    },
  });
}

export const workspaceTools: readonly Tool[] = [
  stdioTool({
    name: "sac.overview",
    description:
      "Get briefed on a piece of work: its facts, open tasks and accepted know-how, ranked and within " +
      "a budget. Call it before starting. Each item has an id for sac.read.",
    input: z.object({ workspaceId, maxItems: amount.describe(`Default ${DEFAULT_MAX_ITEMS}`), maxTokens }),
    readOnly: true,
  }, (input, host, client) => workspaceOverview(host, workspaceReader(host, client), input)),
  stdioTool({
    name: "sac.read",
    description:
      "Read the content of one item of a workspace. If the reply has nextOffset, pass it as offset " +
      "to get the rest.",
    input: z.object({
      workspaceId,
      itemId: z.string().describe("From sac.overview"),
      offset: amount,
      maxItems: amount,
      maxTokens,
    }),
    readOnly: true,
  }, (input, host, client) => readWorkspaceItem(host, workspaceReader(host, client), input)),
  stdioTool({
    name: "sac.collaboration",
    description: "List a workspace's worktrees and sessions, and who did what in it.",
    input: z.object({ workspaceId }),
    readOnly: true,
  }, (input, host) => readCollaboration(host, input.workspaceId)),
  stdioTool(
    {
      name: "sac.propose",
      description:
        "Propose what this session, or a completed one, learned. It becomes knowledge only if a person accepts it.",
      input: z.object({
        workspaceId,
        kind: z.enum(PROPOSAL_KINDS),
        sessionId: z.string().optional().describe(
          "Leave it out for the session that you are in. Else one from `keryx session list`",
        ),
        note: z.string().optional().describe("What was learned, in one line"),
        text: z.string().optional().describe("The fuller text, in Markdown"),
        proposalRevision: z.string().optional(),
      }),
      readOnly: false,
    },
    async ({ sessionId, ...request }, host, client, meta) =>
      sessionId
        ? createProposal(host, workspaceSessions(host), { ...request, sessionId })
        : createLiveProposal(host, await reportLiveSession(host, client, meta), request),
  ),
  stdioTool({
    name: "sac.review",
    description:
      "Record a decision on a proposal. Accepting needs a confirmToken, which only a person can get, " +
      "from `keryx workspace confirm-review` in their own terminal.",
    input: z.object({
      workspaceId,
      proposalId: z.string(),
      decision: z.enum(DECISIONS),
      reason: z.string().optional(),
      idempotencyKey: z.string().optional(),
      confirmToken: z.string().optional(),
    }),
    readOnly: false,
  }, (input, host) => reviewProposal(host, input)),
  stdioTool({
    name: "sac.workspaceList",
    description: "List this project's workspaces: the pieces of work that have a briefing.",
    input: z.object({ includeArchived: z.boolean().optional() }),
    readOnly: true,
  }, (input, host) => listWorkspaces(host, input.includeArchived).workspaces),
  stdioTool({
    name: "sac.workspaceShow",
    description: "Get a workspace's record: its title, members and registered resources.",
    input: z.object({ workspaceId }),
    readOnly: true,
  }, (input, host) => openWorkspace(host, input.workspaceId)),
  stdioTool({
    name: "sac.workspaceCreate",
    description: "Start a workspace for a piece of work that has none.",
    input: z.object({
      title: z.string(),
      component: z.string().optional().describe("The folder that it is about, such as ./src/payments"),
    }),
    readOnly: false,
  }, (input, host) => createWorkspace(host, input)),
];
