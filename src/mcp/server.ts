import { type CallToolResult, McpServer } from "@modelcontextprotocol/server";
import { toRefusals } from "../refusal.ts";
import { VERSION } from "../version.ts";
import { lessonTools } from "./lesson_tools.ts";
import { memoryTools } from "./memory_tools.ts";
import type { Connection, Tool } from "./tool.ts";
import { workspaceTools } from "./workspace_tools.ts";

export const TOOLS: readonly Tool[] = [...memoryTools, ...lessonTools, ...workspaceTools];

function textResult(value: unknown): CallToolResult {
  return { content: [{ type: "text", text: JSON.stringify(value) }] };
}

export function createServer(connection: Connection): McpServer {
  const server = new McpServer({ name: "keryx", version: VERSION });
  for (const { name, description, input, readOnly, call } of TOOLS) {
    const annotations = { readOnlyHint: readOnly, destructiveHint: false, openWorldHint: false };
    server.registerTool(name, { description, inputSchema: input, annotations }, async (args) => {
      try {
        // The SDK has checked `args` against this tool's own schema.
        return textResult(await call(args as never, connection));
      } catch (error) {
        return { ...textResult({ ok: false, refusals: toRefusals(error) }), isError: true };
      }
    });
  }
  return server;
}
