import { isAcceptedStatus, pageStatus, parsePage } from "../../knowledge/page.ts";
import type { Host } from "../../store/host.ts";
import { findFlow, listByFolder, type Manifest, type NewResource } from "../manifest.ts";
import { isInMemory, normalReference } from "../reference.ts";
import { decodeSnapshot, SnapshotReader } from "../snapshot.ts";
import { workItem } from "./work.ts";

const INSTALLED_SKILL = /^\.\/\.metaproject\/(project-)?skills\//;

/** Why an overview will not show a flow or know-how that was just registered, if it will not. */
export async function findCaveat(
  host: Host,
  workspace: Manifest,
  { kind, uri: given }: Pick<NewResource, "kind" | "uri">,
): Promise<string | undefined> {
  const named = normalReference(given);
  // The folder of a flow or a skill may be registered too.
  const resource = listByFolder(workspace, named).find((inside) => inside.kind === kind) ??
    workspace.resources.find(({ uri }) => uri === named)!;
  const { uri } = resource;
  const snapshot = await new SnapshotReader(host).read(uri);
  if (kind !== "flow") {
    const page = parsePage(decodeSnapshot(snapshot) ?? "");
    if (page.fault) return `${uri} is withheld from agents, since ${page.fault.cause}.`;
    const needsNoStatus = isInMemory(uri) || (kind === "skill" && INSTALLED_SKILL.test(uri));
    if (needsNoStatus || isAcceptedStatus(pageStatus(page))) return undefined;
    return `${uri} is withheld from agents, since it is not a page with a line \`Status: accepted\`.`;
  }
  const flow = findFlow(workspace)!;
  if (resource !== flow) return `Only the first flow, ${flow.uri}, is the work. This one is a reference.`;
  const { state, summary } = workItem(flow, snapshot).entry("short");
  return state === "bound" ? undefined : `${flow.uri} shows no work. ${summary}`;
}
