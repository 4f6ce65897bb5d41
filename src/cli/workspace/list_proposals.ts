import { findProposals } from "../../workspace/proposals/list.ts";
import type { Context } from "../command.ts";
import { noteSkipped } from "./skipped.ts";

export async function listProposals(
  input: { workspaceId?: string; all: boolean },
  context: Context,
): Promise<void> {
  const { proposals, skipped } = await findProposals(context, input);
  context.out.json(proposals);
  noteSkipped(context, skipped);
}
