// The demo: one alert twice through the real service, with the replay runtime and no network.
import { randomHex } from "../store/digest.ts";
import { signatureHeaders } from "./delivery/signature.ts";
import type { Report } from "./delivery/report.ts";
import { createApp } from "./http/app.ts";
import type { Run, Step } from "./runs/records.ts";
import { replayRuntime } from "./runtimes/replay.ts";
import { openService } from "./service.ts";
import type { ProbeContext } from "./context.ts";

const ALERT = {
  source: "demo",
  level: "critical",
  title: "Disk almost full on db-1",
  body: "/var is at 94%.",
};

export interface Round {
  alert: typeof ALERT & { event_id: string };
  run: Run;
  /** As the callback got it. */
  report: Report;
  /** The runbook after this round. */
  runbook: string;
}

export interface RehearsalListener {
  alert(alert: Round["alert"]): void;
  step(step: Step): void;
  round(round: Round): void;
}

/** The variables under which `rehearse` shows the whole loop. */
export function rehearsalEnv(workdir: string, stepMs: number): Record<string, string> {
  return {
    HOOKPROBE_WORKDIR: workdir,
    HOOKPROBE_RUNTIME: "replay",
    HOOKPROBE_REPLAY_STEP_MS: String(stepMs),
    HOOKPROBE_AUTO_DISTILL_MAX: "10",
    // As if the second alert came a day later, too late to join the first's session.
    HOOKPROBE_COALESCE_WINDOW_SECONDS: "0",
    HOOKPROBE_EVENT_SECRET: randomHex(16),
    HOOKPROBE_RETURN_URL: "http://localhost/",
  };
}

export async function rehearse(probe: ProbeContext, listener: RehearsalListener): Promise<void> {
  let receive = (_report: Report) => {};
  const service = await openService(probe, replayRuntime(probe), (_url, { body }) => {
    receive(JSON.parse(String(body)));
    return Promise.resolve(new Response());
  });
  service.runs.listeners.add((_key, step) => step?.type === "tool_use" && listener.step(step));
  const app = createApp(service);
  try {
    for (const event_id of ["monday", "tuesday"]) {
      const alert = { ...ALERT, event_id };
      const body = JSON.stringify(alert);
      const delivered = new Promise<Report>((resolve) => receive = resolve);
      listener.alert(alert);
      const headers = signatureHeaders(probe.settings.eventSecret, body, probe.now());
      const response = await app.request("/hooks/event", { method: "POST", body, headers });
      if (!response.ok) throw new Error(await response.text());
      const report = await delivered;
      const run = service.runs.get(report.meta.session_key);
      const runbook = service.editor.library.readText(run.meta.runbook ?? "");
      listener.round({ alert, run, report, runbook });
    }
  } finally {
    await service.close();
  }
}
