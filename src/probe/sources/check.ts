// Tries each source as a run would use it.
import { Refusal } from "../../refusal.ts";
import { count } from "../../text/strings.ts";
import type { Check } from "../check.ts";
import type { ProbeContext } from "../context.ts";
import { SOURCES, type SourceSettings } from "../settings.ts";
import { askAlerts } from "./alertmanager.ts";
import { type Ask, connect } from "./endpoint.ts";
import { askLabels } from "./loki.ts";
import { type McpServer, readMcpList } from "./mcp_list.ts";
import { startServer } from "./open.ts";
import { askInstant } from "./prometheus.ts";
import { explainFailure, waitForSource } from "./tool.ts";
import { parseWindow } from "./window.ts";

const WAIT_SECONDS = 10;

const TRIALS: Record<SourceSettings["name"], (ask: Ask, now: number) => Promise<unknown>> = {
  Prometheus: (ask, now) => askInstant(ask, "vector(1)", parseWindow({}, now)),
  Alertmanager: (ask) => askAlerts(ask, ['alertname="keryx"']),
  Loki: askLabels,
};

async function trySource(probe: ProbeContext, source: SourceSettings): Promise<string> {
  await waitForSource(
    WAIT_SECONDS,
    undefined,
    (signal) => TRIALS[source.name](connect(source, signal), probe.now()),
  );
  return "answers queries";
}

/** Lists the tools, and calls none. */
async function tryServer(probe: ProbeContext, server: McpServer): Promise<string> {
  const { tools, missing, close } = await startServer(probe, server);
  await close();
  if (missing.length) {
    const hint = "Correct its tools in HOOKPROBE_MCP_CONFIG.";
    throw new Refusal("source-failed", `The server has no tool named ${missing.join(", ")}`, hint);
  }
  return `offers the ${count(tools.length, "listed tool")}`;
}

/** One row for each source, each MCP server and each fault in their list. Never throws. */
export async function checkSources(probe: ProbeContext): Promise<Check[]> {
  const { servers, problems } = readMcpList(probe.settings, probe.host);
  const row = (name: string, trial: Promise<string>) =>
    trial.then<Check, Check>(
      (detail) => ({ name, status: "ok", detail }),
      (error) => ({ name, status: "failed", ...explainFailure(probe, error) }),
    );
  return await Promise.all([
    ...SOURCES.map((title): Check | Promise<Check> => {
      const source = probe.settings.sources.find(({ name }) => name === title);
      const name = title.toLowerCase();
      const hint = `Set HOOKPROBE_${title.toUpperCase()}_URL to let the agent query it.`;
      return source ? row(name, trySource(probe, source)) : { name, status: "off", detail: "not set", hint };
    }),
    ...servers.map((server) => row(`mcp ${server.name}`, tryServer(probe, server))),
    ...problems.map((detail): Check => ({ name: "mcp", status: "failed", detail })),
  ]);
}
