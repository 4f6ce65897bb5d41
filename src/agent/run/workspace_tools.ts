// Only the parent turn gets these: a subagent never resolves, creates or proposes.
import * as z from "zod";
import { requireCleanText } from "../../security/scan.ts";
import { count } from "../../text/strings.ts";
import { type Tool, tool, type ToolResult } from "../loop/tool.ts";
import { MAX_SEED_CHARS } from "../session/records.ts";
import { DEFAULT_KIND, type Handover } from "./handover.ts";
import type { WorkspaceRef, Workspaces } from "./ports.ts";
import { describeWorkspace } from "./prompts.ts";

const workspaceId = z.string();
const budget = { maxItems: z.int().min(1).optional(), maxTokens: z.int().min(1).optional() };

const asJson = (value: unknown, summary = ""): ToolResult => ({ text: JSON.stringify(value), summary });

export function workspaceTools(workspaces: Workspaces, handover: Handover): Tool[] {
  const bind = (workspace: WorkspaceRef) =>
    handover.bind(workspace) ? `Bound to ${describeWorkspace(workspace)}` : "";
  return [
    tool({
      name: "workspace_overview",
      description: "Bind this session to a workspace, and get its facts, open work and know-how.",
      input: z.object({ workspaceId, ...budget }),
      prepare({ workspaceId, ...limits }) {
        const workspace = workspaces.find(workspaceId);
        const run = async () => asJson(await workspaces.overview(workspace.id, limits), bind(workspace));
        return { subject: workspace.title, run };
      },
    }),
    tool({
      name: "workspace_read",
      description: "Get the whole of one item that an overview named.",
      input: z.object({
        workspaceId,
        itemId: z.string(),
        offset: z.int().min(0).optional().describe("Where the last reply stopped"),
        ...budget,
      }),
      prepare: ({ workspaceId, itemId, ...limits }) => ({
        subject: itemId,
        run: async () => asJson(await workspaces.read(workspaceId, itemId, limits)),
      }),
    }),
    tool({
      name: "workspace_list",
      description: "List the active workspaces.",
      input: z.object({}),
      prepare: () => ({
        subject: "",
        run() {
          const all = workspaces.list();
          return asJson(all, count(all.length, "workspace"));
        },
      }),
    }),
    tool({
      name: "workspace_show",
      description: "Show a workspace's title and resources, without binding it.",
      input: z.object({ workspaceId }),
      prepare: ({ workspaceId }) => ({
        subject: workspaceId,
        run: () => asJson(workspaces.show(workspaceId)),
      }),
    }),
    tool({
      name: "workspace_create",
      description: "Create a workspace for a new piece of work, and bind this session to it.",
      input: z.object({
        title: z.string().min(1).max(160),
        component: z.string().optional().describe(
          "The folder that the work is about, such as ./src/payments",
        ),
      }),
      prepare({ title, component }) {
        // Later sessions read the title in their instructions.
        requireCleanText(title, "The title", "workspace-text-refused");
        return {
          subject: title,
          async run() {
            const workspace = await workspaces.create(title, component);
            return asJson(workspace, bind(workspace));
          },
        };
      },
    }),
    tool({
      name: "slate_write_seed",
      description:
        "Note one thing that later agents should know. It is proposed for review when the turn ends.",
      input: z.object({
        text: z.string().min(1).max(MAX_SEED_CHARS).describe(
          "Clear to a reader who did not see this session",
        ),
        kind: z.enum(workspaces.kinds).default(DEFAULT_KIND),
      }),
      prepare: ({ text, kind }) => ({
        subject: `${kind}: ${text}`,
        run() {
          handover.addSeed(text, kind);
          return { text: "Noted.", summary: "" };
        },
      }),
    }),
  ];
}
