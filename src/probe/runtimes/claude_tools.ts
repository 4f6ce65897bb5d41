// The sources' tools as Claude Code takes them: an MCP server whose messages travel over its own standard
// streams. So there is no port, file or argument that leads to a source.
import * as z from "zod";
import { VERSION } from "../../version.ts";
import type { SourceTool, Turn } from "../runtime.ts";

export const SERVER_NAME = "keryx";

const requestSchema = z.object({
  id: z.union([z.string(), z.number()]).optional(),
  method: z.string(),
  params: z.object({
    name: z.string().optional(),
    arguments: z.record(z.string(), z.unknown()).default({}),
  }).prefault({}),
});

/** The tool that the client means by this name, if it is a source's. */
export function findSourceTool({ tools }: Turn, clientName: string): SourceTool | undefined {
  return tools.find(({ name }) => clientName === `mcp__${SERVER_NAME}__${name}`);
}

/** The client waits for an answer to every message, also to a notification. */
export async function answerMcp({ tools, signal }: Turn, message: unknown): Promise<object> {
  const { id, method, params } = requestSchema.safeParse(message).data ?? {};
  const answer = (result: object) => ({ jsonrpc: "2.0", id: id ?? 0, result });
  if (id === undefined || method === "ping") return answer({});
  if (method === "initialize") {
    const serverInfo = { name: SERVER_NAME, version: VERSION };
    return answer({ protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo });
  }
  if (method === "tools/list") {
    return answer({
      tools: tools.map(({ name, description, parameters }) => ({
        name,
        description,
        inputSchema: parameters,
      })),
    });
  }
  const tool = method === "tools/call" && tools.find(({ name }) => name === params?.name);
  if (!tool) return { jsonrpc: "2.0", id, error: { code: -32601, message: "Method not found" } };
  const { text, failed } = await tool.call(params!.arguments, signal);
  return answer({ content: [{ type: "text", text }], isError: failed });
}
