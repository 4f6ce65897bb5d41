import type { Host } from "../../store/host.ts";

export const OFF_SWITCH = "KERYX_LEARNING";
/** How long an observation file is kept, which is also the window of `learn extract`. */
export const RETENTION_DAYS = 30;
export const MAX_EVENTS_PER_FILE = 5000;

export function isSwitchedOff({ env }: Pick<Host, "env">): boolean {
  return env[OFF_SWITCH] === "off";
}
