// workspace.json, the one primary record of a workspace.
import { isKnowHowKind, type ResourceKind } from "./kinds.ts";
import type { StoredManifest } from "./schemas.ts";

export type NewResource = StoredManifest["resources"][number];
export type Resource = NewResource & { id: string };
export interface Manifest extends StoredManifest {
  resources: Resource[];
}

function itemIdPrefix(kind: ResourceKind): string {
  return kind === "evidence" ? "fact" : isKnowHowKind(kind) ? "knowhow" : "ref";
}

/** Numbers the resources that have no id of their own: new ones, and those of a file written by hand. */
export function withItemIds(manifest: StoredManifest): Manifest {
  const nextIds = { ...manifest.nextIds };
  const claimed = new Set(manifest.resources.map(({ id }) => id));
  const given = new Set(["work"]);
  const resources = manifest.resources.map((resource) => {
    const prefix = itemIdPrefix(resource.kind);
    let { id } = resource;
    if (id === undefined || given.has(id)) {
      do {
        id = `${prefix}-${nextIds[prefix] ?? 0}`;
        nextIds[prefix] = (nextIds[prefix] ?? 0) + 1;
      } while (claimed.has(id));
    }
    given.add(id);
    return { ...resource, id };
  });
  return { ...manifest, resources, nextIds };
}

export function listComponents({ resources }: Manifest): string[] {
  return resources.filter(({ kind }) => kind === "component").map(({ uri }) => uri);
}

/** The one that is shown as the work. */
export function findFlow({ resources }: Manifest): Resource | undefined {
  return resources.find(({ kind }) => kind === "flow");
}

/** People name a skill or a flow by its folder. These are the files that they mean, in lower case. */
export const MAIN_FILES: Partial<Record<ResourceKind, string>> = { skill: "skill.md", flow: "flow.json" };

/** The skills and flows whose main file is in `folder`, a normal reference. */
export function listByFolder({ resources }: Manifest, folder: string): Resource[] {
  const prefix = folder.replace(/\/?$/, "/");
  return resources.filter(({ kind, uri }) =>
    uri.startsWith(prefix) && uri.slice(prefix.length).toLowerCase() === MAIN_FILES[kind]
  );
}
