// Finds and removes the handlers of one surface in a client's settings.
import { type Hook, hookWords, isSharedCommand, USER_FLAG } from "../../clients/hook_command.ts";
import type { Settings } from "../../store/settings.ts";
import { isObject } from "../../text/strings.ts";
import type { Target } from "../plan.ts";

export const SENTINEL_KEY = "_keryxManaged";

export type Hooks = Hook & { scope: Target["scope"] };

export const hookSentinel = ({ surface }: Hooks) =>
  surface === "observe" ? "learning-observer-hooks" : `${surface}-hooks`;
export const asList = (value: unknown): unknown[] => Array.isArray(value) ? value : [];

/** One handler in the settings that calls this surface's hook. */
export interface Call {
  event: string;
  group: number;
  index: number;
  command: string;
  /** False for one that a person wrote. */
  ours: boolean;
}

/** `recorded` is the command that keryx last wrote. A client may drop the sentinel when it saves its settings. */
export function findCalls(settings: Settings, target: Hooks, recorded: string | undefined): Call[] {
  const events = settings.get(["hooks"]);
  return Object.entries(isObject(events) ? events : {}).flatMap(([event, groups]) =>
    asList(groups).flatMap((entry, group) =>
      !isObject(entry) ? [] : asList(entry.hooks).flatMap((handler, index) => {
        const command = isObject(handler) && handler.command;
        if (typeof command !== "string" || !command.includes(hookWords(target))) return [];
        // In a project at the home folder, its settings and the user's are one file.
        const isUsers = command.includes(USER_FLAG);
        if (isUsers && target.scope !== "user") return [];
        const ours = isUsers || entry[SENTINEL_KEY] === hookSentinel(target) || command === recorded ||
          isSharedCommand(target, command);
        return [{ event, group, index, command, ours }];
      })
    )
  );
}

/** Last first, so that the positions of the others hold. A handler that a person added to keryx's group stays. */
export function removeCalls(settings: Settings, calls: Call[]): void {
  for (const { event, group, index } of calls.toReversed()) {
    const keys = ["hooks", event, group];
    if (asList(settings.get([...keys, "hooks"])).length === 1) settings.remove(keys);
    else {
      settings.remove([...keys, "hooks", index]);
      settings.remove([...keys, SENTINEL_KEY]);
    }
  }
}
