// Hooks in a file whose events list their handlers directly. keryx knows its own by their command lines.
import type { HooksPlace } from "../../clients/client.ts";
import {
  hookWords,
  isHookCommand,
  isSharedCommand,
  localCommands,
  sharedCommands,
} from "../../clients/hook_command.ts";
import type { Settings } from "../../store/settings.ts";
import { isObject } from "../../text/strings.ts";
import type { Handler, Target } from "../plan.ts";

/** The handlers that call this surface's hook. One that does more is a person's. */
function findCalls(settings: Settings, target: Target<HooksPlace>) {
  const events = settings.get(["hooks"]);
  return Object.entries(isObject(events) ? events : {}).flatMap(([event, handlers]) =>
    (Array.isArray(handlers) ? handlers : []).flatMap((handler, index) => {
      const command = isObject(handler) && (handler.command ?? handler.bash);
      if (typeof command !== "string" || !command.includes(hookWords(target))) return [];
      const ours = "command" in handler && isHookCommand(command, [target.client]);
      return { event, keys: ["hooks", event, index], command, ours };
    })
  );
}

export const flatHooks: Handler<HooksPlace> = {
  find(plan, target) {
    const calls = findCalls(plan.settings(target.path), target);
    const call = calls.find(({ ours }) => ours);
    if (!call) return calls.length > 0 ? plan.findRecord(target)?.scope : undefined;
    return isSharedCommand(target, call.command) ? "shared" : "local";
  },

  apply(plan, target, record) {
    const { command } = target.scope === "shared"
      ? sharedCommands(target)
      : localCommands(target, plan.host.self);
    const { events, flat } = target.place;
    plan.editSettings(target.path, (settings) => {
      if (Object.keys(settings.get([]) ?? {}).length === 0) settings.set(["version"], 1);
      const calls = findCalls(settings, target);
      for (const [event, { matcher, timeout }] of Object.entries(events)) {
        const call = calls.find((call) => call.event === event);
        if (call?.ours) settings.set([...call.keys, "command"], command);
        if (!call) {
          settings.append(["hooks", event], {
            type: "command",
            command,
            matcher,
            [flat!.timeoutKey]: timeout,
          });
        }
      }
    });
    record.command = command;
  },

  remove(plan, target) {
    plan.editSettings(target.path, (settings) => {
      const calls = findCalls(settings, target).filter(({ ours }) => ours);
      // Last first, so that the positions of the others hold.
      for (const { keys } of calls.toReversed()) settings.remove(keys);
      if (calls.length > 0 && Object.keys(settings.get([]) ?? {}).join() === "version") {
        settings.remove(["version"]);
      }
    });
  },
};
