// `probe check`: tries each thing that the service depends on, through the code that the service uses.
import { errorMessage, toRefusals } from "../refusal.ts";
import type { Roots } from "../store/roots.ts";
import { oneLine } from "../text/strings.ts";
import type { ProbeContext } from "./context.ts";
import { callbackDestination, type Destination, slackDestination } from "./delivery/destinations.ts";
import { NotTaken } from "./delivery/post.ts";
import { buildCheckReport } from "./delivery/report.ts";
import { runTurn } from "./runs/turn.ts";
import type { Runtime, Turn } from "./runtime.ts";
import { describeLevels, requireSafeAddress, type Settings } from "./settings.ts";

const MODEL_TIMEOUT_SECONDS = 60;

export interface Check {
  name: string;
  /** `off` is not configured, which is no failure. */
  status: "ok" | "failed" | "off";
  detail: string;
  hint?: string;
}

const MODEL_HINTS = {
  claude: "Set ANTHROPIC_API_KEY or CLAUDE_CODE_OAUTH_TOKEN, since your own login is not used. " +
    "If one is set, check it, ANTHROPIC_BASE_URL and HOOKPROBE_MODEL.",
  builtin: "Check the model's key, its address and HOOKPROBE_MODEL. `keryx shell` reads the same settings.",
};

export function toFailedChecks(name: string, error: unknown): Check[] {
  return toRefusals(error).map(({ message, hint }) => ({ name, status: "failed", detail: message, hint }));
}

/** What would stop `probe serve` before it listens. */
export function checkSettings(settings: Settings, roots: Roots): Check[] {
  const name = "settings";
  try {
    requireSafeAddress(settings);
  } catch (error) {
    return toFailedChecks(name, error);
  }
  if (!settings.isWorkdirNamed && !roots.initialised) {
    const hint = "Set HOOKPROBE_WORKDIR, or run `keryx init` here.";
    return [{ name, status: "failed", detail: "the service has no folder for its state", hint }];
  }
  const { host, port, workdir } = settings;
  const detail = `address ${host}:${port}, state in ${workdir}; ${describeLevels(settings)}`;
  return [{ name, status: "ok", detail }];
}

/** One short question, with every tool refused. */
export async function checkModel({ settings, hideSecrets }: ProbeContext, runtime: Runtime): Promise<Check> {
  const name = "model";
  if (settings.runtime === "replay") {
    const hint = "Set HOOKPROBE_RUNTIME to `claude` or `builtin` to investigate for real.";
    return { name, status: "off", detail: "scripts stand in for the model", hint };
  }
  const turn: Omit<Turn, "signal"> = {
    sessionKey: "check",
    title: "check",
    prompt: "Reply with the one word OK.",
    systemPrompt: "This is a test of the connection. Use no tool.",
    readsMemory: false,
    skills: [],
    tools: [],
    hideSecrets,
    sessionStarted() {},
    toolRequested: () => ({ guard: "tool", reason: "No tool runs in a check" }),
    toolFinished() {},
  };
  const { error, model, costUsd } = await runTurn(
    runtime,
    turn,
    new AbortController(),
    MODEL_TIMEOUT_SECONDS,
  );
  if (error) {
    return { name, status: "failed", detail: oneLine(error, 300), hint: MODEL_HINTS[settings.runtime] };
  }
  const cost = costUsd === null ? "at a price that keryx does not know" : `for $${costUsd.toFixed(4)}`;
  return { name, status: "ok", detail: `${model} answered through the ${settings.runtime} runtime, ${cost}` };
}

async function checkDestination(
  probe: ProbeContext,
  destination: Destination,
  { name, setting, ifRefused }: { name: string; setting: string; ifRefused: string },
): Promise<Check> {
  if (!destination.url) return { name, status: "off", detail: "not set", hint: `Set ${setting} to use it.` };
  const report = buildCheckReport(probe.now());
  try {
    await destination.send(destination.format(report), report.meta.report_id);
    return { name, status: "ok", detail: "accepted a test report" };
  } catch (error) {
    const isRefused = error instanceof NotTaken && error.status < 500 && error.status !== 429;
    const hint = isRefused
      ? ifRefused
      : `Check ${setting}, and that this machine can reach it. Then try again.`;
    return { name, status: "failed", detail: errorMessage(error), hint };
  }
}

export function checkDestinations(probe: ProbeContext): Promise<Check>[] {
  return [
    checkDestination(probe, callbackDestination(probe, fetch), {
      name: "callback",
      setting: "HOOKPROBE_RETURN_URL",
      ifRefused: "Check HOOKPROBE_RETURN_URL, and that the receiver has the same HOOKPROBE_RETURN_SECRET.",
    }),
    checkDestination(probe, slackDestination(probe, fetch), {
      name: "slack",
      setting: "HOOKPROBE_SLACK_WEBHOOK_URL",
      ifRefused:
        "Copy the address from the Slack app's Incoming Webhooks page to HOOKPROBE_SLACK_WEBHOOK_URL. " +
        "Its channel must exist and not be archived.",
    }),
  ];
}
