import { createProbeContext } from "../../probe/context.ts";
import { createApp } from "../../probe/http/app.ts";
import { listNotices } from "../../probe/notices.ts";
import { openService, type Service } from "../../probe/service.ts";
import { describeLevels, readSettings, requireSafeAddress } from "../../probe/settings.ts";
import { errorMessage, Refusal } from "../../refusal.ts";
import { displayPath } from "../../store/roots.ts";
import { dim, yellow } from "../../terminal/output.ts";
import type { Context } from "../command.ts";
import { openRuntime } from "./runtimes.ts";

function listen(service: Service): Promise<number> {
  const { host: hostname, port } = service.probe.settings;
  return new Promise((resolve, reject) => {
    try {
      Deno.serve({ hostname, port, onListen: (address) => resolve(address.port) }, createApp(service).fetch);
    } catch (error) {
      const message = `Cannot listen on ${hostname}:${port}: ${errorMessage(error)}`;
      reject(new Refusal("address-unavailable", message, "Choose another HOOKPROBE_PORT or HOOKPROBE_HOST."));
    }
  });
}

function askedToEnd(): Promise<void> {
  const signals: Deno.Signal[] = ["SIGINT", Deno.build.os === "windows" ? "SIGBREAK" : "SIGTERM"];
  return new Promise((resolve) => signals.forEach((name) => Deno.addSignalListener(name, resolve)));
}

export async function serve(_input: unknown, context: Context): Promise<void> {
  const { out, roots } = context;
  const settings = readSettings(context.env, roots);
  requireSafeAddress(settings);
  const probe = createProbeContext(
    context,
    settings,
    (message) => out.note(`${dim(context.now().toISOString())} ${message}`),
  );
  const notices = listNotices(probe);
  const service = await openService(probe, await openRuntime(probe));
  const ended = askedToEnd();
  const port = await listen(service);
  for (const { text } of notices) out.note(`${yellow("!")} ${text}`);
  service.resume();
  const folder = displayPath(roots, settings.workdir);
  out.note(`Runtime ${settings.runtime}, state in ${folder}; ${describeLevels(settings)}`);
  out.line(`Listening on http://${settings.host}:${port} (console: /ui)`);
  await ended;
  probe.log("Shutting down");
  await service.close();
}
