// workspace.json, the one primary record of a workspace.
import { isObject } from "../text/strings.ts";
import { ID } from "./ids.ts";
import { isKnowHowKind, MAX_TITLE, RESOURCE_KINDS, type ResourceKind, ROLES } from "./kinds.ts";
import type { StoredManifest } from "./schemas.ts";
import { each, fields, holds, oneOf, optional, text } from "./shape.ts";

export type NewResource = StoredManifest["resources"][number];
export type Resource = NewResource & { id: string };
export interface Manifest extends StoredManifest {
  resources: Resource[];
}

const id = holds((value) => typeof value === "string" && ID.test(value));

const checkManifest = fields({
  schemaVersion: oneOf(["1.0"]),
  id,
  title: holds((value) => typeof value === "string" && value !== "" && value.length <= MAX_TITLE),
  status: oneOf(["active", "archived"]),
  members: each(fields({ subject: text, role: oneOf(ROLES) })),
  resources: each(fields({
    kind: oneOf(RESOURCE_KINDS),
    uri: text,
    revision: optional(text),
    id: optional(id),
    digest: optional(text),
    summary: optional(text),
    mandatory: optional(oneOf([true, false])),
  })),
  nextIds: optional(each(holds((value) => Number.isSafeInteger(value) && Number(value) >= 0), isObject)),
  createdAt: text,
  updatedAt: text,
});

/** What keeps a value from being a manifest, if anything. */
export function findManifestProblem(value: unknown): string | undefined {
  const path = checkManifest(value);
  if (path) return `${path.join(".") || "its content"} is missing or not valid`;
  const owners = (value as StoredManifest).members.filter(({ role }) => role === "owner");
  return owners.length === 1 ? undefined : "exactly one member must be the owner";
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
