import { type Context, Hono } from "hono";
import { toRefusal } from "../../refusal.ts";
import type { Service } from "../service.ts";
import { requireAccess } from "./access.ts";
import { consoleRoutes } from "./console.ts";
import { webhookRoutes } from "./webhooks.ts";
import { remediationRoutes } from "./remediations.ts";
import { json, parseJsonObject, readBody, type Route } from "./route.ts";
import { runRoutes } from "./runs.ts";
import { skillRoutes } from "./skills.ts";
import { statusRoutes } from "./status.ts";

export const ROUTES: readonly Route[] = [
  ...webhookRoutes,
  ...runRoutes,
  ...remediationRoutes,
  ...skillRoutes,
  ...statusRoutes,
  ...consoleRoutes,
];

const STATUSES: readonly (readonly [number, RegExp])[] = [
  [400, /^(bad-request|not-resumable|invalid-skill-name|unsafe-text)$/],
  [401, /^unauthorized$/],
  [403, /^(cross-site|not-allowlisted|not-trusted|user-skill)$/],
  [404, /-not-found$/],
  [409, /^(run-busy|run-idle|run-not-failed|proposal-decided|skill-changed)$/],
  [413, /^body-too-large$/],
  // Not 429: Alertmanager retries only after a 5xx.
  [503, /^(queue-full|not-recorded|disk-full)$/],
];

const NO_BODY = new Uint8Array();

async function answer(service: Service, { method, access, maxBytes, handle }: Route, http: Context) {
  const request = http.req.raw;
  const bytes = method === "POST" || method === "PUT" ? await readBody(request, maxBytes) : NO_BODY;
  requireAccess(service.probe, access, request.headers, bytes);
  const body = bytes.length > 0 || access === "signed" ? parseJsonObject(bytes) : {};
  const result = await handle({ service, http, body, param: (name) => http.req.param(name) ?? "" });
  if (method !== "GET") service.runs.changes++;
  return result instanceof Response ? result : json(result);
}

const ALERT_PATHS = ["/hooks/event", "/hooks/alertmanager"];
const LOG_AGAIN_SECONDS = 60;

export function createApp(service: Service): Hono {
  const app = new Hono();
  const loggedAt = new Map<string, number>();
  /** A sender drops an alert that is refused, and only its own log would say so. */
  function logRefusedAlert(path: string, reason: string, why: string): void {
    const { now, log, redact } = service.probe;
    const key = `${path} ${reason}`;
    if (!ALERT_PATHS.includes(path) || now() - (loggedAt.get(key) ?? 0) < LOG_AGAIN_SECONDS) return;
    loggedAt.set(key, now());
    log(redact(`An alert to ${path} was refused: ${why}`));
  }
  for (const route of ROUTES) app.on(route.method, route.path, (http) => answer(service, route, http));
  app.notFound(() => json({ detail: "No such route", reason: "route-not-found" }, 404));
  app.onError((error, { req: { path } }) => {
    const { reason, message, hint } = toRefusal(error);
    const status = STATUSES.find(([, reasons]) => reasons.test(reason))?.[0] ?? 500;
    const isLargeGroup = status === 413 && path === "/hooks/alertmanager";
    const remedy = isLargeGroup ? "Set max_alerts in its webhook_configs." : hint;
    if (status === 500) service.probe.log(message);
    else logRefusedAlert(path, reason, `${message}. ${remedy}`);
    return json({ detail: message, reason, hint }, status, status === 503 ? { "Retry-After": "30" } : {});
  });
  return app;
}
