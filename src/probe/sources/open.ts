// The tools that one turn gets from the configured sources.
import type { ProbeContext } from "../context.ts";
import type { SourceTool } from "../runtime.ts";
import { splitCredentials } from "../url_credentials.ts";
import { ALERTMANAGER_QUERIES } from "./alertmanager.ts";
import { connect } from "./endpoint.ts";
import { LOKI_QUERIES } from "./loki.ts";
import type { McpSession } from "./mcp.ts";
import { type McpServer, readMcpList } from "./mcp_list.ts";
import { PROMETHEUS_QUERIES } from "./prometheus.ts";
import { describeFailure, toSourceTool } from "./tool.ts";

const QUERIES = { Prometheus: PROMETHEUS_QUERIES, Alertmanager: ALERTMANAGER_QUERIES, Loki: LOKI_QUERIES };

export interface Sources {
  tools: SourceTool[];
  /** The names of the MCP servers that did not start. */
  unavailable: string[];
  close(): Promise<void>;
}

/** The client library is loaded on demand, to keep it out of the memory of a service that does not use it. */
export async function startServer(probe: ProbeContext, server: McpServer, signal?: AbortSignal) {
  probe.addSecrets([...server.secrets, ...server.url ? splitCredentials(server.url).secrets : []]);
  return await (await import("./mcp.ts")).openMcpSession(probe, server, signal);
}

/** Each turn has its own MCP sessions, so a server that has died or hung is back for the next. Never throws. */
export async function openSources(probe: ProbeContext, signal: AbortSignal): Promise<Sources> {
  const { servers, problems } = readMcpList(probe.settings, probe.host);
  problems.forEach((problem) => probe.log(problem));
  const started = await Promise.all(servers.map(async (server): Promise<McpSession | undefined> => {
    try {
      const session = await startServer(probe, server, signal);
      if (session.missing.length) {
        probe.log(`The MCP server ${server.name} has no tool named ${session.missing.join(", ")}`);
      }
      return session;
    } catch (error) {
      if (signal.aborted) return;
      probe.log(`The MCP server ${server.name} is not available: ${describeFailure(probe, error)}`);
    }
  }));
  const queries = probe.settings.sources.flatMap((source) =>
    QUERIES[source.name].map((query) => toSourceTool(probe, query, (signal) => connect(source, signal)))
  );
  return {
    tools: [...queries, ...started.flatMap((session) => session?.tools ?? [])],
    unavailable: servers.filter((_, at) => !started[at]).map(({ name }) => name),
    close: async () => void await Promise.allSettled(started.map((session) => session?.close())),
  };
}
