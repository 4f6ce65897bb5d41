// Workspaces, joined to sessions, lessons and the model. The commands, the MCP tools and the shell all come
// through here. Each service loads its code on first use; its grants are in `cli/workspace/grants.ts`.
import { lessonLine } from "../../knowledge/lesson_text.ts";
import { acceptedLessons } from "../../learn/delivery/accepted.ts";
import type { Host } from "../../store/host.ts";
import { requireProject } from "../../store/roots.ts";
import type { CatchUp, CatchUpRequest } from "../../workspace/catch_up.ts";
import type { Collaboration } from "../../workspace/collaboration.ts";
import type { Manifest } from "../../workspace/manifest.ts";
import type { Judge, Reader, Skipped } from "../../workspace/ports.ts";
import type { ConfirmRequest, Inspection, ProposalId } from "../../workspace/proposals/confirm.ts";
import type { ProposalList } from "../../workspace/proposals/list.ts";
import type { Proposed, ProposeRequest } from "../../workspace/proposals/propose.ts";
import type { Review, ReviewRequest } from "../../workspace/proposals/review.ts";
import type { ProposalText } from "../../workspace/proposals/store.ts";
import { chooseWorkspaces, listWorkspaces, openWorkspace } from "../../workspace/registry.ts";
import type { OverviewRequest, ReadRequest } from "../../workspace/view/access.ts";
import type { Overflow, Reply } from "../../workspace/view/reply.ts";

export interface Workspaces {
  create(request: { title: string; component?: string }): Promise<Manifest>;
  list(includeArchived?: boolean): { workspaces: Manifest[]; skipped: Skipped[] };
  show(workspaceId: string): Manifest;
  overview(request: OverviewRequest): Promise<Reply | Overflow>;
  read(request: ReadRequest): Promise<Reply | Overflow>;
  collaboration(workspaceId: string): Promise<Collaboration>;
  propose(request: ProposeRequest): Promise<Proposed>;
  /** The pending ones, or with `all` the decided ones too. */
  proposals(request?: { workspaceId?: string; all?: boolean }): Promise<ProposalList>;
  /** What to show a person before `confirm`. */
  inspect(request: ProposalId & Partial<ProposalText>): Promise<Inspection>;
  /** Behind the consent check. Never offer it to a model. */
  confirm(request: ConfirmRequest): Promise<{ token: string; expiresAt: string }>;
  review(request: ReviewRequest, judge?: Judge): Promise<Review>;
  catchUp(request?: CatchUpRequest): Promise<CatchUp>;
}

/** `client` decides which targeted memory entries the reader gets. */
export function workspaces(host: Host, client?: string): Workspaces {
  requireProject(host.roots);
  const reader: Reader = {
    client,
    lessons: () => acceptedLessons(host).map((lesson) => ({ id: lesson.id, text: lessonLine(lesson) })),
  };
  const sessions = async () => (await import("./sessions.ts")).workspaceSessions(host);
  const view = () => import("../../workspace/view/access.ts");
  const confirming = () => import("../../workspace/proposals/confirm.ts");
  return {
    create: async (request) => (await import("../../workspace/changes.ts")).createWorkspace(host, request),
    list: (includeArchived) => listWorkspaces(host, includeArchived),
    show: (workspaceId) => openWorkspace(host, workspaceId),
    overview: async (request) => (await view()).overview(host, reader, request),
    read: async (request) => (await view()).read(host, reader, request),
    collaboration: async (id) => (await import("../../workspace/collaboration.ts")).collaboration(host, id),
    propose: async (request) =>
      (await import("../../workspace/proposals/propose.ts")).propose(host, await sessions(), request),
    async proposals({ workspaceId, all } = {}) {
      const { isPending, listProposals } = await import("../../workspace/proposals/list.ts");
      const chosen = chooseWorkspaces(host, workspaceId);
      const { proposals, skipped } = await listProposals(host, chosen.workspaces);
      return {
        proposals: all ? proposals : proposals.filter(isPending),
        skipped: [...chosen.skipped, ...skipped],
      };
    },
    inspect: async (request) => (await confirming()).inspectProposal(host, request),
    confirm: async (request) => (await confirming()).confirmProposal(host, request),
    review: async (request, judge) =>
      (await import("../../workspace/proposals/review.ts")).review(host, request, judge),
    catchUp: async (request = {}) =>
      (await import("../../workspace/catch_up.ts")).catchUp(host, await sessions(), request),
  };
}
