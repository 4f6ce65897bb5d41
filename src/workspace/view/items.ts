// Gathers everything that a workspace can show this reader.
import type { Host } from "../../store/host.ts";
import { attempt } from "../attempt.ts";
import { isKnowHowKind } from "../kinds.ts";
import { findFlow, listComponents, type Manifest, type Resource } from "../manifest.ts";
import type { Reader, Skipped } from "../ports.ts";
import { isInMemory, liesIn, scopePath } from "../reference.ts";
import { type Source, Sources } from "../source.ts";
import type { Item } from "./item.ts";
import { foundKnowHow, registeredKnowHow } from "./know_how.ts";
import { readLibrary } from "./library.ts";
import { resourceItem } from "./resource_item.ts";
import { workItem } from "./work.ts";

export interface Gathered {
  items: Item[];
  /** The stores of knowledge that could not be read. */
  skipped: Skipped[];
}

type Loaded = readonly [Resource, Source];

function isKnowHow([{ kind, uri }]: Loaded): boolean {
  return isKnowHowKind(kind) || isInMemory(uri);
}

async function knowHowItems(
  host: Host,
  reader: Reader,
  workspace: Manifest,
  own: Loaded[],
): Promise<Gathered> {
  const skipped: Skipped[] = [];
  const lessons = attempt("lessons", skipped, reader.lessons);
  const registered = own.map(([{ uri }]) => uri);
  const library = await readLibrary(host, { lessons, client: reader.client, registered }, skipped);
  const items = own.map(([resource, source]) => registeredKnowHow(resource, source, library));
  return { items: [...items, ...foundKnowHow(workspace, library)], skipped };
}

/** In the order of registration. With `only`, no file is read that cannot be that item. */
export async function collectItems(
  host: Host,
  reader: Reader,
  workspace: Manifest,
  only?: string,
): Promise<Gathered> {
  const flow = findFlow(workspace);
  const wanted = workspace.resources.filter((resource) =>
    only === undefined || resource.id === only || (resource === flow && "work".startsWith(only))
  );
  const sources = new Sources(host);
  const loaded = await Promise.all(wanted.map(async (r): Promise<Loaded> => [r, await sources.read(r.uri)]));
  const components = listComponents(workspace).map(scopePath);
  const files = loaded.filter((entry) => !isKnowHow(entry)).map(([resource, source]) => {
    if (resource === flow) return workItem(resource, source);
    const item = resourceItem(workspace, resource, source);
    const path = scopePath(resource.uri);
    item.signals.inComponent = Number(components.some((component) => liesIn(component, path)));
    return item;
  });
  if (files.some(({ id }) => id === only)) return { items: files, skipped: [] };
  const { items, skipped } = await knowHowItems(host, reader, workspace, loaded.filter(isKnowHow));
  return { items: [...files, ...items], skipped };
}
