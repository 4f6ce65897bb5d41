// Gathers everything that a workspace can show this reader.
import type { Host } from "../../store/host.ts";
import { isKnowHowKind } from "../kinds.ts";
import { findFlow, listComponents, type Manifest, type Resource } from "../manifest.ts";
import type { Reader, Skipped } from "../ports.ts";
import { isInMemory, liesIn, scopePath } from "../reference.ts";
import { type Snapshot, SnapshotReader } from "../snapshot.ts";
import type { Item } from "./item.ts";
import { foundKnowHow, registeredKnowHow } from "./know_how.ts";
import { readLibrary } from "./library.ts";
import { resourceItem } from "./resource_item.ts";
import { workItem } from "./work.ts";

type Loaded = readonly [Resource, Snapshot];

function isKnowHow([{ kind, uri }]: Loaded): boolean {
  return isKnowHowKind(kind) || isInMemory(uri);
}

/**
 * In the order of registration. With `only`, no file is read that cannot be that item. `skipped` names the stores
 * of knowledge that could not be read.
 */
export async function collectItems(
  host: Host,
  reader: Reader,
  workspace: Manifest,
  only?: string,
): Promise<{ items: Item[]; skipped: Skipped[] }> {
  const flow = findFlow(workspace);
  const wanted = workspace.resources.filter((resource) =>
    only === undefined || resource.id === only || (resource === flow && "work".startsWith(only))
  );
  const snapshots = new SnapshotReader(host);
  const loaded = await Promise.all(
    wanted.map(async (r): Promise<Loaded> => [r, await snapshots.read(r.uri)]),
  );
  const components = listComponents(workspace).map(scopePath);
  const files = loaded.filter((entry) => !isKnowHow(entry)).map(([resource, snapshot]) => {
    if (resource === flow) return workItem(resource, snapshot);
    const item = resourceItem(workspace, resource, snapshot);
    const path = scopePath(resource.uri);
    item.signals.inComponent = Number(components.some((component) => liesIn(component, path)));
    return item;
  });
  if (files.some(({ id }) => id === only)) return { items: files, skipped: [] };
  const own = loaded.filter(isKnowHow);
  const library = await readLibrary(host, reader, own.map(([{ uri }]) => uri));
  const registered = own.map(([resource, snapshot]) => registeredKnowHow(resource, snapshot, library));
  return { items: [...files, ...registered, ...foundKnowHow(workspace, library)], skipped: library.skipped };
}
