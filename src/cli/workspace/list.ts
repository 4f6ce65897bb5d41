// The commands that only list or show workspaces.
import { readCollaboration } from "../../workspace/activity.ts";
import { listWorkspaces, openWorkspace } from "../../workspace/registry.ts";
import type { Context } from "../command.ts";
import { noteSkipped } from "./skipped.ts";

export function list({ includeArchived }: { includeArchived: boolean }, context: Context): void {
  const found = listWorkspaces(context, includeArchived);
  context.out.json(found.workspaces);
  noteSkipped(context, found.skipped);
}

export function show({ workspaceId }: { workspaceId: string }, context: Context): void {
  context.out.json(openWorkspace(context, workspaceId));
}

export function collaboration({ workspaceId }: { workspaceId: string }, context: Context): void {
  context.out.json(readCollaboration(context, workspaceId));
}
