import type { WorkspaceRef, Workspaces } from "../../agent/run/ports.ts";
import type { Host } from "../../store/host.ts";
import { compareText } from "../../text/strings.ts";
import { PROPOSAL_KINDS, type ProposalKind } from "../../workspace/kinds.ts";
import { openWorkspace, requireActive } from "../../workspace/registry.ts";
import { workspaces } from "./services.ts";

const toReference = ({ id, title }: WorkspaceRef): WorkspaceRef => ({ id, title });

/** A workspace shows only its first flow. One that a person registered keeps that place. */
async function linkFlow(host: Host, id: string, uri: string, replaces: RegExp): Promise<void> {
  const { addResource, removeResource } = await import("../../workspace/changes.ts");
  const flows = openWorkspace(host, id).resources.filter(({ kind }) => kind === "flow").map((flow) =>
    flow.uri
  );
  for (const old of flows) if (old !== uri && replaces.test(old)) await removeResource(host, id, old);
  await addResource(host, id, { kind: "flow", uri, replace: true });
}

/** What the model may do with workspaces. Confirming and reviewing are not among it. */
export function agentWorkspaces(host: Host): Workspaces {
  const services = workspaces(host, "keryx-shell");
  return {
    kinds: PROPOSAL_KINDS,
    list: () =>
      services.list().workspaces.sort((a, b) => compareText(b.updatedAt, a.updatedAt)).map(toReference),
    find(given) {
      const manifest = openWorkspace(host, given, "editor");
      requireActive(manifest);
      return toReference(manifest);
    },
    show: services.show,
    create: async (title, component) => toReference(await services.create({ title, component })),
    overview: (workspaceId, budget) => services.overview({ workspaceId, ...budget }),
    read: (workspaceId, itemId, budget) => services.read({ workspaceId, itemId, ...budget }),
    linkFlow: (id, path, replaces) => linkFlow(host, id, path, replaces),
    propose: async (request) =>
      (await services.propose({ ...request, kind: request.kind as ProposalKind })).id,
  };
}
