import { unlessRefused } from "../../refusal.ts";
import { OFF_SWITCH } from "../../learn/capture/settings.ts";
import { type CaptureStatus, captureStatus } from "../../learn/status.ts";
import { count } from "../../text/strings.ts";
import type { Context } from "../command.ts";
import { bold, columns, green, red, wrap, yellow } from "../../terminal/output.ts";

const CAUSES = new Map([
  ["empty-input", "the hook got no input"],
  ["invalid-json", "the hook's input was not a JSON object"],
  ["input-too-large", "the payload was over 1 MiB"],
  ["input-too-deep", "the payload was nested over 200 levels deep"],
  ["input-timed-out", "the payload did not come within 2 seconds"],
  ["unknown-event", "a kind of event that keryx does not observe"],
  ["unknown-client", "--hook names no known client"],
]);

function ago(time: string, now: Date): string {
  const minutes = Math.floor((now.getTime() - Date.parse(time)) / 60_000);
  if (!(minutes >= 1)) return "just now";
  const [n, unit] = minutes < 120
    ? [minutes, "minute"]
    : minutes < 2880
    ? [minutes / 60, "hour"]
    : [minutes / 1440, "day"];
  return `${count(Math.floor(n), unit)} ago`;
}

/** What to do when no live event has come yet. */
async function captureStep(context: Context): Promise<string> {
  const { installedSurfaces } = await import("../../integrations/installed.ts");
  const hooks = unlessRefused(() => installedSurfaces(context, { surfaces: ["observe"] }));
  if (!hooks) return "Whether the hooks are installed cannot be read. To see why:\n  keryx doctor";
  return hooks.some(({ state }) => state === "installed")
    ? "The hooks are installed. Start a new session in your client; if no event comes:\n  keryx doctor"
    : "To observe new sessions:\n  keryx integrations install --runtime claude --surface observe";
}

async function nextStep(
  context: Context,
  { enabled, lastEventAt, events, notExtracted, candidates }: CaptureStatus,
): Promise<string[]> {
  return [
    ...lastEventAt || !enabled ? [] : [await captureStep(context)],
    ...events > 0 ? [] : ["To learn from past ones:\n  keryx learn import --from claude"],
    ...notExtracted + candidates.waiting === 0 ? [] : ["To see the lessons:\n  keryx inbox"],
  ];
}

export async function status({ json }: { json: boolean }, context: Context): Promise<void> {
  const { out } = context;
  const found = captureStatus(context);
  if (json) return out.json({ ok: true, ...found });
  const { lastEventAt, dropped, candidates } = found;
  const when = (time: string) => `${ago(time, context.now())} (${time.slice(0, 16).replace("T", " ")} UTC)`;
  const rows = [
    ["Capture", found.enabled ? "on" : yellow(`off, since ${OFF_SWITCH}=off`)],
    [
      "Prompts",
      found.prompts
        ? "read; stop with `keryx learn import --no-prompts`"
        : "not read; opt in with `keryx learn import --prompts`",
    ],
    ["Store", found.writable ? green("writable") : red("not writable")],
    [
      "Last event",
      lastEventAt ? when(lastEventAt) : yellow(`none${found.events > 0 ? " from a live session" : ""} yet`),
    ],
    ["Events", `${found.events} stored, ${found.notExtracted} not yet extracted`],
    ["Dropped", dropped.lastAt ? yellow(`${dropped.total}, the last ${when(dropped.lastAt)}`) : "none"],
    ...Object.entries(dropped.reasons).map((
      [reason, n],
    ) => ["", `${n} ${[reason, CAUSES.get(reason) ?? []].flat().join(": ")}`]),
    [
      "Candidates",
      `${candidates.waiting} waiting${candidates.weak > 0 ? `, and ${candidates.weak} weak` : ""}`,
    ],
  ];
  out.line(columns(rows.map(([name, value]) => [bold(name!), value!])));
  for (const { reason, message, hint } of found.problems) {
    out.line(`\n${wrap(`${red(`${reason}:`)} ${message}`)}\n${wrap(hint, "  ")}`);
  }
  for (const step of await nextStep(context, found)) out.line(`\n${step}`);
}
