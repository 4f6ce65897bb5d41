import { pageStatus, parsePage } from "../../knowledge/page.ts";
import type { Host } from "../../store/host.ts";
import { findFlow, type Manifest } from "../manifest.ts";
import { isAccepted } from "../proposals/accepted.ts";
import { normalReference } from "../reference.ts";
import { decodeSnapshot, SnapshotReader } from "../snapshot.ts";
import { workItem } from "./work.ts";

/** Why an overview will not show a flow or wiki page that was just registered, if it will not. */
export async function findCaveat(
  host: Host,
  workspace: Manifest,
  given: string,
): Promise<string | undefined> {
  const named = normalReference(given);
  // A flow may have been named by its folder, which may be registered too.
  const flowInside = `${named.replace(/\/$/, "")}/flow.json`.toLowerCase();
  const resource =
    workspace.resources.find(({ kind, uri }) => kind === "flow" && uri.toLowerCase() === flowInside) ??
      workspace.resources.find(({ uri }) => uri === named)!;
  const snapshot = await new SnapshotReader(host).read(resource.uri);
  if (resource.kind === "wiki") {
    const page = parsePage(decodeSnapshot(snapshot) ?? "");
    if (page.fault) return `${resource.uri} is withheld from agents, since ${page.fault.cause}.`;
    if (isAccepted("wiki", pageStatus(page))) return undefined;
    return `${resource.uri} is withheld from agents, since it is not a page with a line \`Status: accepted\`.`;
  }
  const flow = findFlow(workspace)!;
  if (resource !== flow) return `Only the first flow, ${flow.uri}, is the work. This one is a reference.`;
  const { state, summary } = workItem(flow, snapshot).entry("short");
  return state === "bound" ? undefined : `${flow.uri} shows no work. ${summary}`;
}
