import { VERSION } from "../../version.ts";
import { listNotices } from "../notices.ts";
import { auditTrail } from "../runs/steps.ts";
import type { Service } from "../service.ts";
import { readMcpList } from "../sources/mcp_list.ts";
import { parseLimit, type Route, route } from "./route.ts";

function describeLoad({ runs, queue, outbox }: Service) {
  return {
    active_runs: runs.ledger.jobs.size,
    running_turns: queue.running,
    queued_turns: queue.queued,
    return_failures: outbox.failures,
  };
}

/** Prometheus's text format. */
function metrics(service: Service): Response {
  const load = describeLoad(service);
  const budget = service.budget.report();
  const series: [string, number | boolean | undefined, string][] = [
    ["up", 1, "Whether the service is answering."],
    ["active_runs", load.active_runs, "Runs that are working or waiting."],
    ["running_turns", load.running_turns, "Turns under way."],
    ["queued_turns", load.queued_turns, "Turns waiting for a free slot."],
    ["outbox_reports", service.outbox.size, "Reports that the callback or Slack has not taken yet."],
    ["return_failures", load.return_failures, "Reports whose last delivery failed."],
    ["window_spend_usd", budget.spent_usd, "Recorded spend in the budget window."],
    ["unpriced_turns", budget.unpriced_turns, "Turns in the budget window whose cost nobody counted."],
    ["runbooks", service.editor.library.countInProject(), "Skills in the project layer."],
    ["budget_usd", budget.budget_usd, "The budget for the window."],
    ["budget_exhausted", budget.exhausted, "Whether new alerts are refused."],
    ["skipped_alerts_total", service.skipped.total, "Deliveries of alerts whose level is not escalated."],
  ];
  const text = series.filter(([, value]) => value !== undefined).map(([suffix, value, help]) => {
    const [name, type] = [`hookprobe_${suffix}`, suffix.endsWith("_total") ? "counter" : "gauge"];
    return `# HELP ${name} ${help}\n# TYPE ${name} ${type}\n${name} ${Number(value)}\n`;
  }).join("");
  return new Response(text, { headers: { "Content-Type": "text/plain; version=0.0.4; charset=utf-8" } });
}

/** Names each setting that may be shown, so that a secret added later is not shown by default. */
function config({ probe }: Service): object {
  const { settings } = probe;
  return {
    version: VERSION,
    runtime: settings.runtime,
    model: settings.model,
    escalate_levels: settings.escalateLevels,
    max_turns: settings.maxTurns,
    max_concurrent: settings.maxConcurrent,
    max_queue: settings.maxQueue,
    default_timeout_seconds: settings.defaultTimeoutSeconds,
    coalesce_window_seconds: settings.coalesceWindowSeconds,
    auto_distill_max: settings.autoDistillMax,
    retention_days: settings.retentionDays,
    session_days: settings.sessionDays,
    return_url_set: settings.returnUrl !== "",
    slack_webhook_url_set: settings.slackWebhookUrl !== "",
    sources: settings.sources.map(({ name }) => name),
    notices: listNotices(probe),
  };
}

/** Without commands, addresses and headers, which may hold secrets. */
function listMcpServers({ probe }: Service): object {
  const { servers } = readMcpList(probe.settings, probe.host);
  return Object.fromEntries(
    servers.map(({ name, url, tools }) => [name, { type: url ? "http" : "stdio", tools }]),
  );
}

export const statusRoutes: readonly Route[] = [
  route("GET /healthz", ({ service }) => ({ status: "ok", version: VERSION, ...describeLoad(service) }), {
    access: "open",
  }),
  route("GET /metrics", ({ service }) => metrics(service), { access: "open" }),
  route("GET /v1/budget", ({ service }) => service.budget.report()),
  route("GET /v1/skipped", ({ service: { skipped } }) => ({ total: skipped.total, alerts: skipped.list() })),
  route("GET /v1/config", ({ service }) => config(service)),
  // hookprobe's clients ask what a run would load. Here it loads no subagent.
  route("GET /v1/agents", () => []),
  route("GET /v1/mcp", ({ service }) => ({ servers: listMcpServers(service) })),
  route(
    "GET /v1/audit",
    ({ service, http }) => ({ entries: auditTrail(service.probe, parseLimit(http, 200)) }),
  ),
];
