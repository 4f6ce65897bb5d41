// Finds, loads and saves workspaces. Loading looks at no resource, so a deleted file breaks nothing.
import type { Host } from "../store/host.ts";
import { matchId } from "../store/ids.ts";
import { parseJson } from "../store/jsonl.ts";
import { corruptRecord, parseRecord, writeRecord } from "../store/records.ts";
import { Refusal } from "../refusal.ts";
import { PRIVATE } from "../store/system.ts";
import { oneLine } from "../text/strings.ts";
import { attempt } from "./attempt.ts";
import { currentSubject, ID } from "./ids.ts";
import { type Role, ROLES } from "./kinds.ts";
import { type Manifest, withItemIds } from "./manifest.ts";
import { workspacePath, workspacesDir } from "../store/layout.ts";
import type { Skipped } from "./ports.ts";
import { manifestSchema, type StoredManifest } from "./schemas.ts";

const FORMAT = { schema: manifestSchema, corrupt: "invalid_manifest" };

export function workspaceIds({ system, roots }: Host): string[] {
  return system.list(workspacesDir(roots))
    .filter(({ name, kind }) => kind === "directory" && ID.test(name)).map(({ name }) => name);
}

export function findRole(host: Host, { members }: Manifest): Role | undefined {
  return members.find(({ subject }) => subject === currentSubject(host))?.role;
}

/** The least role that may open a workspace. `anyone` admits those who are no member too. */
type RequiredRole = Role | "anyone";

function loadWorkspace(host: Host, id: string, role: RequiredRole): Manifest | undefined {
  const path = workspacePath(host.roots, id, "workspace.json");
  const text = host.system.readText(path);
  if (text === undefined) return undefined;
  if (parseRecord(text, path, FORMAT).id !== id) {
    throw corruptRecord(FORMAT, path, "its id is not its folder's name");
  }
  // The schema returns the keys in its own order, which a rewrite would bring into a committed file.
  const manifest = withItemIds(parseJson(text) as StoredManifest);
  const held = findRole(host, manifest);
  if (role === "anyone" || (held && ROLES.indexOf(held) >= ROLES.indexOf(role))) return manifest;
  const join = `keryx workspace join ${id}${held || role === "owner" ? ` --role ${role}` : ""}`;
  throw new Refusal(
    "access_denied",
    `${currentSubject(host)} is ${held ? `not ${role}` : "not a member"} of ${id}`,
    `A person can run \`${join}\`.`,
  );
}

/** By id or unique prefix. */
export function openWorkspace(host: Host, given: string, role: RequiredRole = "viewer"): Manifest {
  const id = matchId(given, workspaceIds(host));
  const manifest = id && loadWorkspace(host, id, role);
  if (manifest) return manifest;
  throw new Refusal(
    "not_found",
    `There is no workspace ${oneLine(given, 80)}`,
    "See `keryx workspace list`.",
  );
}

/** Sorted by id. One that is damaged, or someone else's, is named in `skipped` and hides no other. */
export function listWorkspaces(
  host: Host,
  includeArchived = false,
): { workspaces: Manifest[]; skipped: Skipped[] } {
  const skipped: Skipped[] = [];
  const workspaces = workspaceIds(host)
    .flatMap((id) => attempt(id, skipped, () => [loadWorkspace(host, id, "viewer") ?? []].flat()))
    .filter(({ status }) => includeArchived || status === "active");
  return { workspaces, skipped };
}

/** The named workspace, or else all of them, archived ones too. */
export function chooseWorkspaces(host: Host, given?: string): ReturnType<typeof listWorkspaces> {
  return given === undefined
    ? listWorkspaces(host, true)
    : { workspaces: [openWorkspace(host, given)], skipped: [] };
}

export function saveWorkspace(host: Host, changed: StoredManifest): Manifest {
  const manifest = withItemIds({ ...changed, updatedAt: host.now().toISOString() });
  writeRecord(host.system, workspacePath(host.roots, manifest.id, "workspace.json"), manifest, PRIVATE);
  return manifest;
}

/** Runs `action` on the workspace as it is once no other process is changing it. Not re-entrant. */
export async function withWorkspace<T>(
  host: Host,
  given: string,
  role: RequiredRole,
  action: (manifest: Manifest) => T | Promise<T>,
): Promise<T> {
  const { id } = openWorkspace(host, given, role);
  const lock = workspacePath(host.roots, id, "workspace.lock");
  return await host.system.withLock(lock, () => action(openWorkspace(host, id, role)), PRIVATE);
}

export function requireActive({ id, status }: Manifest): void {
  if (status === "active") return;
  const hint = `Restore it with \`keryx workspace archive ${id} --undo\`.`;
  throw new Refusal("guard_denied", `${id} is archived`, hint);
}
