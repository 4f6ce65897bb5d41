// Hooks in a file whose events list their handlers directly. keryx knows its own by their command lines.
import { type Hook, hookWords, isHookCommand } from "../../clients/hook_command.ts";
import type { Settings } from "../../store/settings.ts";
import { asList, asObject } from "../../text/strings.ts";
import type { Call } from "./grouped_hooks.ts";

/** The handlers that call this surface's hook. One that does more is a person's. */
export function findFlatCalls(settings: Settings, hook: Hook): Call[] {
  return Object.entries(asObject(settings.get(["hooks"]))).flatMap(([event, handlers]) =>
    asList(handlers).map(asObject).flatMap((handler, index) => {
      const command = handler.command ?? handler.bash;
      if (typeof command !== "string" || !command.includes(hookWords(hook))) return [];
      const ours = "command" in handler && isHookCommand(command, [hook.client]);
      return { event, keys: ["hooks", event, index], command, ours };
    })
  );
}

export function writeFlatHooks(settings: Settings, hook: Hook, command: string): void {
  const { events, flat } = hook.place;
  if (Object.keys(settings.get([]) ?? {}).length === 0) settings.set(["version"], 1);
  const calls = findFlatCalls(settings, hook);
  for (const [event, { matcher, timeout }] of Object.entries(events)) {
    const call = calls.find((call) => call.event === event);
    const handler = { type: "command", command, matcher, [flat!.timeoutKey]: timeout };
    if (!call) settings.append(["hooks", event], handler);
    else if (call.ours) settings.set([...call.keys, "command"], command);
  }
}

export function removeFlatHooks(settings: Settings, own: Call[]): void {
  // Last first, so that the positions of the others hold.
  for (const { keys } of own.toReversed()) settings.remove(keys);
  if (own.length > 0 && Object.keys(settings.get([]) ?? {}).join() === "version") {
    settings.remove(["version"]);
  }
}
