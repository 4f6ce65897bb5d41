import type { WorkspaceRef, Workspaces } from "../../agent/run/ports.ts";
import type { Host } from "../../store/host.ts";
import { compareText } from "../../text/strings.ts";
import { addResource, createWorkspace, removeResource } from "../../workspace/changes.ts";
import { PROPOSAL_KINDS, type ProposalKind } from "../../workspace/kinds.ts";
import { createProposal } from "../../workspace/proposals/propose.ts";
import { listWorkspaces, openWorkspace, requireActive } from "../../workspace/registry.ts";
import { readWorkspaceItem, workspaceOverview } from "../../workspace/view/access.ts";
import { workspaceReader } from "./reader.ts";
import { workspaceSessions } from "./sessions.ts";

const toReference = ({ id, title }: WorkspaceRef): WorkspaceRef => ({ id, title });

/** A workspace shows only its first flow. One that a person registered keeps that place. */
async function linkFlow(host: Host, id: string, uri: string, replaces: RegExp): Promise<void> {
  const flows = openWorkspace(host, id).resources.filter(({ kind }) => kind === "flow").map((flow) =>
    flow.uri
  );
  for (const old of flows) if (old !== uri && replaces.test(old)) await removeResource(host, id, old);
  await addResource(host, id, { kind: "flow", uri, replace: true });
}

/** What the model may do with workspaces. Confirming and reviewing are not among it. */
export function agentWorkspaces(host: Host): Workspaces {
  const reader = workspaceReader(host, "keryx-shell");
  return {
    kinds: PROPOSAL_KINDS,
    list: () =>
      listWorkspaces(host).workspaces.sort((a, b) => compareText(b.updatedAt, a.updatedAt)).map(toReference),
    find(given) {
      const manifest = openWorkspace(host, given, "editor");
      requireActive(manifest);
      return toReference(manifest);
    },
    show: (id) => openWorkspace(host, id),
    create: async (title, component) => toReference(await createWorkspace(host, { title, component })),
    overview: (workspaceId, budget) => workspaceOverview(host, reader, { workspaceId, ...budget }),
    read: (workspaceId, itemId, budget) =>
      readWorkspaceItem(host, reader, { workspaceId, itemId, ...budget }),
    linkFlow: (id, path, replaces) => linkFlow(host, id, path, replaces),
    async propose(draft) {
      const request = { ...draft, kind: draft.kind as ProposalKind };
      return (await createProposal(host, workspaceSessions(host), request)).id;
    },
  };
}
