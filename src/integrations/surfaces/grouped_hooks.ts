// Hooks in settings whose events list groups of handlers. keryx marks its own groups with a sentinel.
import type { InstallScope } from "../../clients/client.ts";
import {
  type Hook,
  type HookCommands,
  hookWords,
  isSharedCommand,
  USER_FLAG,
} from "../../clients/hook_command.ts";
import type { Keys, Settings } from "../../store/settings.ts";
import { asList, asObject } from "../../text/strings.ts";

const SENTINEL_KEY = "_keryxManaged";

type ScopedHook = Hook & { scope: InstallScope };

/** By event, the client's filters on the guard, so that a call which no lesson concerns starts no process. */
type Rules = Record<string, string[]>;

/** One handler in the settings that calls this surface's hook. */
export interface Call {
  event: string;
  keys: Keys;
  command: string;
  /** False for one that a person wrote. */
  ours: boolean;
}

const sentinel = ({ surface }: Hook) =>
  surface === "observe" ? "learning-observer-hooks" : `${surface}-hooks`;
const groupKeys = ({ keys }: Call) => keys.slice(0, -2);

/** `recorded` is the command that keryx last wrote. A client may drop the sentinel when it saves its settings. */
export function findCalls(settings: Settings, hook: ScopedHook, recorded: string | undefined): Call[] {
  return Object.entries(asObject(settings.get(["hooks"]))).flatMap(([event, groups]) =>
    asList(groups).map(asObject).flatMap((group, at) =>
      asList(group.hooks).map(asObject).flatMap(({ command }, index) => {
        if (typeof command !== "string" || !command.includes(hookWords(hook))) return [];
        // In a project at the home folder, its settings and the user's are one file.
        const isUsers = command.includes(USER_FLAG);
        if (isUsers && hook.scope !== "user") return [];
        const ours = isUsers || group[SENTINEL_KEY] === sentinel(hook) || command === recorded ||
          isSharedCommand(hook, command);
        return { event, keys: ["hooks", event, at, "hooks", index], command, ours };
      })
    )
  );
}

/** Last first, so that the positions of the others hold. A handler that a person added to keryx's group stays. */
function removeCalls(settings: Settings, calls: Call[]): void {
  for (const call of calls.toReversed()) {
    const group = groupKeys(call);
    if (asList(settings.get([...group, "hooks"])).length === 1) settings.remove(group);
    else {
      settings.remove(call.keys);
      settings.remove([...group, SENTINEL_KEY]);
    }
  }
}

function addGroup(
  settings: Settings,
  hook: Hook,
  event: string,
  matcher: string | undefined,
  hooks: object[],
): void {
  settings.append(["hooks", event], { matcher, hooks, [SENTINEL_KEY]: sentinel(hook) });
}

/** What the handler lets through. */
export function readRules(settings: Settings, call: Call): string[] {
  const rule = settings.get([...call.keys, "if"]);
  if (typeof rule === "string") return [rule];
  return String(settings.get([...groupKeys(call), "matcher"]) || "*").split("|");
}

/** Gives each event of `rules` the handlers for them, unless a person's own handler does the job there. */
export function writeFilters(
  settings: Settings,
  hook: ScopedHook,
  rules: Rules,
  command: string,
  recorded = command,
): void {
  const { filters, events } = hook.place;
  for (const [event, given] of Object.entries(rules)) {
    const calls = findCalls(settings, hook, recorded).filter((call) => call.event === event);
    const own = calls.filter(({ ours }) => ours);
    const wanted = own.length < calls.length ? [] : filters!.merge(given);
    const isCurrent = own.every((call) => call.command === command) &&
      own.flatMap((call) => readRules(settings, call)).sort().join() === wanted.toSorted().join();
    if (isCurrent) continue;
    removeCalls(settings, own);
    // One group for the tools that pass whole, and one with a handler for each pattern.
    const handler = { type: "command", command, timeout: events[event]!.timeout };
    const tools = wanted.filter((rule) => !rule.endsWith("*)"));
    const patterns = wanted.filter((rule) => rule.endsWith("*)"));
    if (tools.length > 0) addGroup(settings, hook, event, tools.join("|"), [handler]);
    if (patterns.length > 0) {
      const matcher = [...new Set(patterns.map((rule) => rule.split("(")[0]))].join("|");
      addGroup(settings, hook, event, matcher, patterns.map((rule) => ({ ...handler, if: rule })));
    }
  }
}

/** Leaves each event with one handler, or with those for its `rules`. True if a command was replaced. */
export function writeGroupedHooks(
  settings: Settings,
  hook: ScopedHook,
  rules: Rules,
  commands: HookCommands,
  recorded: string | undefined,
): boolean {
  const { events, windowsKey, listsSentinels } = hook.place;
  const isFiltered = (event: string) => Object.hasOwn(rules, event);
  const calls = findCalls(settings, hook, recorded).filter(({ event }) => !isFiltered(event));
  // A person's own handler is kept before keryx's.
  const findKept = (event: string) =>
    calls.find((call) => call.event === event && !call.ours) ?? calls.find((call) => call.event === event);
  let replaced = false;
  for (const [event, { matcher, timeout, async }] of Object.entries(events)) {
    if (isFiltered(event)) continue;
    const call = findKept(event);
    if (!call) addGroup(settings, hook, event, matcher, [{ type: "command", ...commands, timeout, async }]);
    if (!call?.ours) continue;
    const { keys, command } = call;
    for (const [key, line] of Object.entries(commands)) settings.set([...keys, key], line);
    if (async && settings.get([...keys, "async"]) === undefined) settings.set([...keys, "async"], async);
    if (windowsKey && !commands[windowsKey] && isSharedCommand(hook, command)) {
      settings.remove([...keys, windowsKey]);
    }
    replaced ||= command !== commands.command;
  }
  removeCalls(settings, calls.filter((call) => call.ours && call !== findKept(call.event)));
  writeFilters(settings, hook, rules, commands.command, recorded);
  if (listsSentinels && !asList(settings.get([SENTINEL_KEY])).includes(sentinel(hook))) {
    settings.append([SENTINEL_KEY], sentinel(hook));
  }
  return replaced;
}

export function removeGroupedHooks(settings: Settings, hook: Hook, own: Call[]): void {
  const at = asList(settings.get([SENTINEL_KEY])).indexOf(sentinel(hook));
  if (at >= 0) settings.remove([SENTINEL_KEY, at]);
  removeCalls(settings, own);
}
