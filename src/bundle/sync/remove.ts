import type { Host } from "../../store/host.ts";
import { requirePinned } from "../lock/lock.ts";
import { applyGoals, type SyncResult } from "./apply.ts";
import { removalGoal } from "./goal.ts";
import { type SyncOptions, withState } from "./state.ts";

/** Takes a source out of the lock, and its unedited files out of the store. */
export function removeSource(host: Host, name: string, options: SyncOptions): Promise<SyncResult> {
  return withState(host, options, (state) => {
    requirePinned(state.lock, [name]);
    return applyGoals(
      host,
      state,
      [removalGoal(name)],
      { ...options, allowHooks: true },
      `the removal of ${name}`,
    );
  });
}
