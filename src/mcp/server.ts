import { type CallToolResult, McpServer } from "@modelcontextprotocol/server";
import { toRefusals } from "../refusal.ts";
import { parseArguments } from "../text/tool_arguments.ts";
import { VERSION } from "../version.ts";
import { INSTRUCTIONS } from "./instructions.ts";
import { lessonTools } from "./lesson_tools.ts";
import { memoryTools } from "./memory_tools.ts";
import type { Connection, Tool } from "./tool.ts";
import { workspaceTools } from "./workspace_tools.ts";

export const TOOLS: readonly Tool[] = [...memoryTools, ...lessonTools, ...workspaceTools];

function textResult(value: unknown): CallToolResult {
  return { content: [{ type: "text", text: JSON.stringify(value) }] };
}

export function createServer(connection: Connection): McpServer {
  const server = new McpServer({ name: "keryx", version: VERSION }, { instructions: INSTRUCTIONS });
  for (const { name, description, input, readOnly, call } of TOOLS) {
    const annotations = { readOnlyHint: readOnly, destructiveHint: false, openWorldHint: false };
    // Clients see the schema, but the SDK checks nothing: it would neither coerce nor answer with a refusal.
    const inputSchema = { "~standard": { ...input["~standard"], validate: (value: unknown) => ({ value }) } };
    server.registerTool(name, { description, inputSchema, annotations }, async (args, { mcpReq }) => {
      try {
        return textResult(await call(parseArguments(input, args) as never, connection, mcpReq._meta ?? {}));
      } catch (error) {
        return { ...textResult({ ok: false, refusals: toRefusals(error) }), isError: true };
      }
    });
  }
  return server;
}
