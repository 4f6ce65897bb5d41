import type { Host } from "../../store/host.ts";
import { attempt } from "../../store/peek.ts";
import { DayLog } from "./day_log.ts";
import { DropLog } from "./drops.ts";
import type { Activity } from "./event.ts";
import { digestKey } from "./key.ts";
import { buildObservation } from "./observation.ts";
import type { Observer } from "./observer.ts";
import { findPlaces } from "./privacy.ts";
import { isSwitchedOff } from "./settings.ts";
import { parsedPart } from "./shell_call.ts";
import { plainCommandLine } from "../../text/shell/plain.ts";
import { shellCommand } from "./tool_input.ts";

export type CaptureHost = Pick<Host, "roots" | "project" | "system" | "env" | "now">;

export function createObserver(
  { system, roots, project }: CaptureHost,
  alias?: string,
): Omit<Observer, "parse"> {
  return { key: digestKey(system, roots), project, places: findPlaces(roots, alias) };
}

async function parserFor({ input }: Activity): Promise<Observer["parse"]> {
  // A call that is no command has nothing to parse, so any plain line will do for it.
  const plain = plainCommandLine(parsedPart(shellCommand(input) ?? "true"));
  return plain ? () => plain : (await import("../../text/shell/parse.ts")).parseCommandLine;
}

/**
 * Opens the store, then records the activity that `next` gives; after `next` is called no permission is
 * needed. Never throws: a lost event is noted in the drop log, if that much can be written.
 */
export async function recordActivity(
  host: CaptureHost,
  next: () => Promise<Activity | undefined>,
  alias?: string,
): Promise<void> {
  if (isSwitchedOff(host) || !host.roots.initialised) return;
  let drops: DropLog | undefined;
  let log: DayLog | undefined;
  try {
    drops = new DropLog(host.system, host.roots);
    const observer = createObserver(host, alias);
    log = new DayLog(host.system, host.roots, host.now());
    const activity = await next();
    const event = activity &&
      buildObservation(activity, { ...observer, parse: await parserFor(activity) }, host.now());
    if (event) await log.append(event);
  } catch (fault) {
    // If the disk takes nothing at all, `learn status` finds that out by trying it.
    attempt(() => drops?.note(fault, host.now()));
  } finally {
    log?.close();
    drops?.close();
  }
}

/** Records one activity of keryx's own shell. Needs write access to `captureFolders`. Never throws. */
export function observe(host: CaptureHost, activity: Activity): Promise<void> {
  return recordActivity(host, () => Promise.resolve({ ...activity, hasLessons: true }));
}
