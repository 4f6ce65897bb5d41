import { wrap } from "../../terminal/output.ts";
import {
  addResource,
  createWorkspace,
  joinWorkspace,
  removeResource,
  renameWorkspace,
  type ResourceRequest,
  setStatus,
} from "../../workspace/changes.ts";
import { isKnowHowKind, type Role } from "../../workspace/kinds.ts";
import type { Context } from "../command.ts";

type InWorkspace<T = unknown> = T & { workspaceId: string };

export async function create(input: { title: string; component?: string }, context: Context): Promise<void> {
  context.out.json(await createWorkspace(context, input));
}

export async function add(
  input: InWorkspace<ResourceRequest & { replace: boolean }>,
  context: Context,
): Promise<void> {
  const manifest = await addResource(context, input.workspaceId, input);
  context.out.json(manifest);
  if (input.kind !== "flow" && !isKnowHowKind(input.kind)) return;
  // It brings the readers of pages and task lists, which the other commands here do not need.
  const { findCaveat } = await import("../../workspace/view/caveat.ts");
  const caveat = await findCaveat(context, manifest, input);
  if (caveat) context.out.note(wrap(caveat));
}

export async function remove(
  { workspaceId, uri }: InWorkspace<{ uri: string }>,
  context: Context,
): Promise<void> {
  context.out.json(await removeResource(context, workspaceId, uri));
}

export async function rename(
  { workspaceId, title }: InWorkspace<{ title: string }>,
  context: Context,
): Promise<void> {
  context.out.json(await renameWorkspace(context, workspaceId, title));
}

export async function archive(
  { workspaceId, undo }: InWorkspace<{ undo: boolean }>,
  context: Context,
): Promise<void> {
  context.out.json(await setStatus(context, workspaceId, undo ? "active" : "archived"));
}

export async function join(
  { workspaceId, role }: InWorkspace<{ role?: Role }>,
  context: Context,
): Promise<void> {
  context.out.json(await joinWorkspace(context, workspaceId, role));
}
