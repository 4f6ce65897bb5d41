// A client's own filters on the guard's handlers, so that a call which no lesson concerns starts no process.
import type { Settings } from "../../store/settings.ts";
import { type Call, findCalls, type Hooks, hookSentinel, removeCalls, SENTINEL_KEY } from "./hook_calls.ts";

/** By event. See `CallFilters`. */
export type Rules = Record<string, string[]>;

/** What these handlers let through. */
export function readRules(settings: Settings, calls: readonly Call[]): string[] {
  return calls.flatMap(({ event, group, index }) => {
    const rule = settings.get(["hooks", event, group, "hooks", index, "if"]);
    return typeof rule === "string"
      ? rule
      : String(settings.get(["hooks", event, group, "matcher"]) || "*").split("|");
  });
}

/** One group for the tools that pass whole, and one with a handler for each pattern. */
function toGroups(rules: readonly string[], handler: object): object[] {
  const patterns = rules.filter((rule) => rule.endsWith("*)"));
  return [
    { tools: rules.filter((rule) => !patterns.includes(rule)), hooks: [handler] },
    {
      tools: patterns.map((rule) => rule.split("(")[0]),
      hooks: patterns.map((rule) => ({ ...handler, if: rule })),
    },
  ].flatMap(({ tools, hooks }) => tools.length > 0 ? { matcher: [...new Set(tools)].join("|"), hooks } : []);
}

/** Gives each event of `rules` the handlers for them, unless a person's own handler does the job there. */
export function writeFilters(
  settings: Settings,
  target: Hooks,
  rules: Rules,
  command: string,
  recorded: string | undefined = command,
): void {
  const { filters, events } = target.place;
  for (const [event, given] of Object.entries(rules)) {
    const calls = findCalls(settings, target, recorded).filter((call) => call.event === event);
    const own = calls.filter(({ ours }) => ours);
    const wanted = own.length < calls.length ? [] : filters!.merge(given);
    const isCurrent = own.every((call) => call.command === command) &&
      readRules(settings, own).sort().join() === wanted.toSorted().join();
    if (isCurrent) continue;
    removeCalls(settings, own);
    for (const group of toGroups(wanted, { type: "command", command, timeout: events[event]!.timeout })) {
      settings.append(["hooks", event], { ...group, [SENTINEL_KEY]: hookSentinel(target) });
    }
  }
}
