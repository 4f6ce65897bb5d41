// The service is the MCP client. The agent gets the listed tools from it, and no way to the server.
import {
  type CallToolResult,
  Client,
  StreamableHTTPClientTransport,
  type Tool,
} from "@modelcontextprotocol/client";
import { CERTIFICATE_HINT, errorMessage, Refusal } from "../../refusal.ts";
import { sha256 } from "../../store/digest.ts";
import { within } from "../../store/timers.ts";
import { clip, splitLines } from "../../text/strings.ts";
import { VERSION } from "../../version.ts";
import type { ProbeContext } from "../context.ts";
import type { SourceTool } from "../runtime.ts";
import { splitCredentials } from "../url_credentials.ts";
import { answerTooLarge, describeNetworkError, limitBody } from "./endpoint.ts";
import type { McpServer } from "./mcp_list.ts";
import { ChildTransport } from "./mcp_stdio.ts";
import { boundLines, cleanLine, guardCall, MAX_RESULT, waitForSource } from "./tool.ts";

/** `npx` and its like may first have to download the server. */
const START_SECONDS = 30;
/** With Claude Code's prefix, this is the 64 characters that models allow. */
const MAX_NAME = 52;
const MAX_DESCRIPTION = 2000;

export interface McpSession {
  tools: SourceTool[];
  /** Listed by the operator, and not offered by the server. */
  missing: string[];
  close(): Promise<void>;
}

function nameTool(server: string, tool: string): string {
  const name = `${server}__${tool}`;
  if (/^[\w-]+$/.test(name) && name.length <= MAX_NAME) return name;
  return `${clip(name.replace(/[^\w-]/g, "_"), MAX_NAME - 7)}_${sha256(name).slice(0, 6)}`;
}

function formatResult(probe: ProbeContext, { content, structuredContent }: CallToolResult): string {
  const parts = content.map((part) => {
    if (part.type === "text") return part.text;
    if (part.type === "resource" && "text" in part.resource) return part.resource.text;
    return part.type === "resource_link" ? part.uri : `[${part.type} left out]`;
  });
  const text = parts.join("\n") || JSON.stringify(structuredContent) || "The result is empty.";
  // Some secrets span lines. JSON often comes as one line, which may fill the result.
  const head = clip(text, 2 * MAX_RESULT);
  return boundLines(probe, splitLines(probe.redact(head) + text.slice(head.length)), MAX_RESULT - 100);
}

/** An HTTP transport whose answers are bounded. It follows a redirect only within the server's origin. */
function createHttpTransport(
  { url: address = "", headers }: McpServer,
  onTooLarge: () => void,
): StreamableHTTPClientTransport {
  const { url, authorization } = splitCredentials(address);
  return new StreamableHTTPClientTransport(url, {
    requestInit: { headers: { ...authorization && { authorization }, ...headers } },
    redirectPolicy: "same-origin",
    fetch: (target, init) =>
      fetch(target, init).then(
        (response) => limitBody(response, onTooLarge),
        (error) => Promise.reject(new Error(describeNetworkError(error))),
      ),
  });
}

/** Starts or reaches the server. Throws if it has not listed its tools within `START_SECONDS`. */
export async function openMcpSession(
  probe: ProbeContext,
  server: McpServer,
  signal?: AbortSignal,
): Promise<McpSession> {
  // An answer that is not read to its end names no call, so it fails all that are open.
  let overflow = new AbortController();
  function onTooLarge(): void {
    overflow.abort(answerTooLarge());
    overflow = new AbortController();
  }
  const transport = server.url
    ? createHttpTransport(server, onTooLarge)
    : new ChildTransport(probe, server, onTooLarge);
  const client = new Client({ name: "keryx", version: VERSION }, {
    // Older servers on standard input end at any request that comes before `initialize`.
    versionNegotiation: { mode: server.url ? "auto" : "legacy" },
    // A result is only read as text, so one that misses its own schema is still of use.
    jsonSchemaValidator: {
      getValidator: () => (data) => ({ valid: true, data: data as never, errorMessage: undefined }),
    },
    logger: {},
  });
  const explain = (error: unknown) => Promise.reject("failure" in transport && transport.failure || error);
  async function close(): Promise<void> {
    if ("terminateSession" in transport) await within(1000, transport.terminateSession().catch(() => {}));
    await transport.close();
  }
  const toSourceTool = ({ name, description = "", inputSchema }: Tool): SourceTool => ({
    name: nameTool(server.name, name),
    description: cleanLine(probe, description, MAX_DESCRIPTION),
    parameters: JSON.parse(probe.hideSecrets(JSON.stringify(inputSchema))),
    call: guardCall(probe, async (input, signal) => {
      const either = AbortSignal.any([signal, overflow.signal]);
      const result = await client.callTool({ name, arguments: input }, { signal: either })
        .catch((error) => explain(either.reason ?? error));
      return { text: formatResult(probe, result), failed: result.isError ?? false };
    }),
  });

  try {
    const { tools } = await waitForSource(START_SECONDS, signal, async (signal) => {
      await client.connect(transport, { signal });
      return await client.listTools(undefined, { signal });
    }).catch(explain);
    const find = (name: string) => tools.find((tool) => tool.name === name);
    return {
      tools: server.tools.flatMap((name) => find(name) ?? []).map(toSourceTool),
      missing: server.tools.filter((name) => !find(name)),
      close,
    };
  } catch (error) {
    await close();
    if (error instanceof Refusal) throw error;
    const message = errorMessage(error);
    const hint = /certificate/i.test(message)
      ? CERTIFICATE_HINT
      : `Check its ${server.url ? "url and headers" : "command, args and env"} in HOOKPROBE_MCP_CONFIG.`;
    throw new Refusal("source-unreachable", message, hint);
  }
}
