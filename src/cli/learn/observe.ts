import { countLines } from "../../learn/capture/files.ts";
import { isSwitchedOff, OFF_SWITCH } from "../../learn/capture/settings.ts";
import { observationsDir } from "../../store/layout.ts";
import { utcDay } from "../../store/days.ts";
import { displayPath } from "../../store/roots.ts";
import { count } from "../../text/strings.ts";
import type { Context } from "../command.ts";

/** Without `--hook`. With it, `main.ts` has already sent the call to hooks/observe.ts. */
export function observeCommand({ json }: { json: boolean }, context: Context): void {
  const { out, roots } = context;
  const date = utcDay(context.now());
  const path = `${observationsDir(roots)}/${date}.jsonl`;
  const lines = countLines(context, path);
  const enabled = !isSwitchedOff(context);
  if (json) return out.json({ ok: true, enabled, date, file: displayPath(roots, path), lines });
  out.line(`${count(lines, "event")} today in ${displayPath(roots, path)}`);
  if (!enabled) out.line(`Observation is off, since ${OFF_SWITCH}=off.`);
}
