// Creating and changing a workspace. Needs read access to the project and write access to `workspaces/`.
import { refuseAgentShell } from "../security/consent.ts";
import { requireCleanText } from "../security/scan.ts";
import type { Host } from "../store/host.ts";
import { Refusal } from "../refusal.ts";
import { oneLine } from "../text/strings.ts";
import { recordActivity } from "./activity.ts";
import { currentSubject, LABEL, newId } from "./ids.ts";
import { MAX_TITLE, type ResourceKind, type Role } from "./kinds.ts";
import { listByFolder, MAIN_FILES, type Manifest, type NewResource } from "./manifest.ts";
import { invalidReference, normalReference } from "./reference.ts";
import { findRole, requireActive, saveWorkspace, withWorkspace } from "./registry.ts";
import { SnapshotReader } from "./snapshot.ts";

function cleanLine(given: string, what: string): string {
  const line = oneLine(given, Infinity);
  if (line === "" || line.length > MAX_TITLE) {
    const message = `${what} has ${line.length} characters`;
    throw new Refusal("invalid_manifest", message, `Give one of 1 to ${MAX_TITLE} characters.`);
  }
  requireCleanText(line, what, "guard_denied");
  return line;
}

export interface ResourceRequest {
  kind: ResourceKind;
  uri: string;
  revision?: string;
  summary?: string;
  mandatory?: boolean;
}

async function buildResource(host: Host, request: ResourceRequest): Promise<NewResource> {
  const { kind, revision, summary, mandatory } = request;
  if (revision !== undefined && !LABEL.test(revision)) {
    throw invalidReference(revision, "is not a revision", "Use up to 256 letters, digits and . _ : -");
  }
  const snapshots = new SnapshotReader(host);
  let uri = normalReference(request.uri);
  let snapshot = await snapshots.require(uri);
  const main = MAIN_FILES[kind];
  const inside = snapshot.state === "folder" && snapshot.names.find((name) => name.toLowerCase() === main);
  if (inside) snapshot = await snapshots.require(uri = normalReference(`${uri}/${inside}`));
  return {
    kind,
    uri,
    revision,
    digest: snapshot.digest,
    summary: summary === undefined ? undefined : cleanLine(summary, "The summary"),
    mandatory: mandatory || undefined,
  };
}

export async function createWorkspace(
  host: Host,
  { title, component }: { title: string; component?: string },
): Promise<Manifest> {
  const now = host.now().toISOString();
  return saveWorkspace(host, {
    schemaVersion: "1.0",
    id: newId("workspace"),
    title: cleanLine(title, "The title"),
    status: "active",
    members: [{ subject: currentSubject(host), role: "owner" }],
    resources: component === undefined
      ? []
      : [await buildResource(host, { kind: "component", uri: component })],
    createdAt: now,
    updatedAt: now,
  });
}

/** With `replace`, a registered file is registered anew: it keeps its id and marks, and is fresh again. */
export function addResource(
  host: Host,
  workspaceId: string,
  request: ResourceRequest & { replace?: boolean },
): Promise<Manifest> {
  return withWorkspace(host, workspaceId, "editor", async (manifest) => {
    requireActive(manifest);
    const resource = await buildResource(host, request);
    const { kind, uri } = resource;
    const old = manifest.resources.find((known) => known.uri === uri);
    if (old && !request.replace) {
      throw new Refusal("conflict", `${uri} is already registered`, "Add --replace to register it again.");
    }
    const renewed = old && {
      ...old,
      ...resource,
      id: old.kind === kind ? old.id : undefined,
      summary: resource.summary ?? old.summary,
      mandatory: resource.mandatory ?? old.mandatory,
    };
    const resources = renewed
      ? manifest.resources.map((known) => known === old ? renewed : known)
      : [...manifest.resources, resource];
    const saved = saveWorkspace(host, { ...manifest, resources });
    recordActivity(host, manifest.id, "reference-added", { reference: { kind, uri } });
    return saved;
  });
}

/** The file need not exist any more. */
export function removeResource(host: Host, workspaceId: string, given: string): Promise<Manifest> {
  return withWorkspace(host, workspaceId, "owner", (manifest) => {
    const withUri = (wanted: string) => manifest.resources.find(({ uri }) => uri === wanted);
    // As stored first, so that a bad reference written by hand can be removed too.
    const old = withUri(given) ?? withUri(normalReference(given)) ??
      listByFolder(manifest, normalReference(given))[0];
    if (!old) {
      const hint = `See \`keryx workspace show ${manifest.id}\`.`;
      throw new Refusal("not_found", `${given} is not registered`, hint);
    }
    const resources = manifest.resources.filter((known) => known !== old);
    const saved = saveWorkspace(host, { ...manifest, resources });
    recordActivity(host, manifest.id, "reference-removed", { reference: { kind: old.kind, uri: old.uri } });
    return saved;
  });
}

export function renameWorkspace(host: Host, workspaceId: string, title: string): Promise<Manifest> {
  return withWorkspace(
    host,
    workspaceId,
    "owner",
    (manifest) => saveWorkspace(host, { ...manifest, title: cleanLine(title, "The title") }),
  );
}

export function setStatus(host: Host, workspaceId: string, status: Manifest["status"]): Promise<Manifest> {
  return withWorkspace(
    host,
    workspaceId,
    "owner",
    (manifest) => manifest.status === status ? manifest : saveWorkspace(host, { ...manifest, status }),
  );
}

/**
 * Makes the local user a member, for a workspace that came through git. It allows nothing that editing the
 * file would not. A former owner becomes an editor. The grant must list `AGENT_MARKERS`.
 */
export function joinWorkspace(host: Host, workspaceId: string, wanted?: Role): Promise<Manifest> {
  refuseAgentShell(host, "workspace join");
  return withWorkspace(host, workspaceId, "anyone", (manifest) => {
    const [subject, held] = [currentSubject(host), findRole(host, manifest)];
    const role = wanted ?? held ?? "editor";
    if (role === held) return manifest;
    if (held === "owner") {
      throw new Refusal(
        "conflict",
        `${manifest.id} would have no owner`,
        "Let the next one join with --role owner.",
      );
    }
    const members = manifest.members.map((member) => {
      if (member.subject === subject) return { ...member, role };
      return member.role === "owner" && role === "owner" ? { ...member, role: "editor" as const } : member;
    });
    if (!held) members.push({ subject, role });
    const saved = saveWorkspace(host, { ...manifest, members });
    recordActivity(host, manifest.id, "member-joined");
    return saved;
  });
}
