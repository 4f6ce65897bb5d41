import { mockModel } from "../../support/mock_model.js";
import { alert, proposing, receiver, startProbe } from "../../support/probe.js";
import { modelEnv } from "../../support/shell.js";
import { until } from "../../support/wait.js";

/** A replayed run with a runbook, a proposal and a press, and a built-in one whose report was not taken. */
export async function recordProbe(s) {
  const steps = [{ tool: "Bash", input: { command: "df -h" } }];
  s.write("../replay/disk.json", { name: "disk", default: true, steps, report: proposing("true") });
  const pipe = await receiver();
  const settings = { WORKDIR: s.path("../probe"), RETURN_URL: pipe.url, AUTO_DISTILL_MAX: 5 };
  const replay = await startProbe(s, {
    ...settings,
    REPLAY_DIR: s.path("../replay"),
    COALESCE_WINDOW_SECONDS: 0,
  });
  // The second firing rewrites the runbook, which starts its history.
  for (const id of ["1", "2"]) await replay.investigate(alert(id, { title: "Disk full" }));
  await pipe.report(({ meta }) => meta.event_id === "2");
  await replay.press({ action: { kind: "useful", params: {} }, correlation_id: "probe:test:1", at: 1 });
  await replay.event(alert("skipped", { level: "page" }));
  await replay.end("SIGTERM");

  pipe.status = 503;
  const mock = await mockModel([{ text: "It is the cron job." }]);
  const builtin = await startProbe(s, { ...settings, RUNTIME: "builtin" }, { env: modelEnv(mock) });
  await builtin.investigate(alert("3", { title: "Load high" }));
  await until(() => pipe.received.some(({ meta }) => meta.event_id === "3"));
  await builtin.end("SIGTERM");
  mock.close();
}
