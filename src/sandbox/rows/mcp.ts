import { memoryProposalsDir } from "../../store/layout.ts";
import { scopesOf } from "../../store/roots.ts";
import { type Rows, stores } from "../row.ts";
import { workspaceGrants } from "./workspace.ts";

export const rows: Rows = {
  "serve-mcp": ({ roots, input }) => {
    // Workspaces are not served over HTTP.
    const workspace = input.http ? { read: [], write: [] } : workspaceGrants(roots);
    return {
      needsProject: input.project !== undefined,
      read: [...stores(roots), ...workspace.read],
      write: [...scopesOf(roots).map((scope) => memoryProposalsDir(roots, scope)), ...workspace.write],
      net: input.http && Number(input.port) <= 65535 ? [`127.0.0.1:${input.port}`] : [],
      env: ["KERYX_HARNESS", ...(input.http ? ["KERYX_MCP_TOKEN"] : [])],
    };
  },
};
