import type { HooksPlace } from "../../clients/client.ts";
import {
  hookWords,
  isSharedCommand,
  localCommands,
  sharedCommands,
  USER_FLAG,
} from "../../clients/hook_command.ts";
import { isObject } from "../../text/strings.ts";
import type { Settings } from "../../store/settings.ts";
import type { Handler, InstallPlan, Target } from "../plan.ts";

const SENTINEL_KEY = "_keryxManaged";

type Hooks = Target<HooksPlace>;

const hookSentinel = ({ surface }: Hooks) =>
  surface === "observe" ? "learning-observer-hooks" : `${surface}-hooks`;
const asList = (value: unknown): unknown[] => Array.isArray(value) ? value : [];

/** One handler in the settings that calls this surface's hook. */
interface Call {
  event: string;
  group: number;
  index: number;
  command: string;
  /** False for one that a person wrote. */
  ours: boolean;
}

function callsIn(settings: Settings, plan: InstallPlan, target: Hooks): Call[] {
  const events = settings.get(["hooks"]);
  const recorded = plan.findRecord(target)?.command;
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
function removeCalls(settings: Settings, calls: Call[]): void {
  for (const { event, group, index } of calls.toReversed()) {
    const keys = ["hooks", event, group];
    if (asList(settings.get([...keys, "hooks"])).length === 1) settings.remove(keys);
    else {
      settings.remove([...keys, "hooks", index]);
      settings.remove([...keys, SENTINEL_KEY]);
    }
  }
}

export const hooks: Handler<HooksPlace> = {
  find(plan, target) {
    const calls = callsIn(plan.settings(target.path), plan, target);
    const call = calls.find(({ ours }) => ours);
    // Where a person's own hooks did the job already, install added none.
    if (!call) return calls.length > 0 ? plan.findRecord(target)?.scope : undefined;
    return isSharedCommand(target, call.command) ? "shared" : "local";
  },

  apply(plan, target, record) {
    const commands = target.scope === "shared"
      ? sharedCommands(target)
      : localCommands(target, plan.host.self);
    const { events, trust, windowsKey } = target.place;
    const sentinel = hookSentinel(target);
    plan.editSettings(target.path, (settings) => {
      const calls = callsIn(settings, plan, target);
      const keeper = (event: string) =>
        calls.find((call) => call.event === event && !call.ours) ??
          calls.find((call) => call.event === event);
      for (const [event, { matcher, timeout, async }] of Object.entries(events)) {
        const call = keeper(event);
        if (call?.ours) {
          const handler = ["hooks", event, call.group, "hooks", call.index];
          for (const [key, line] of Object.entries(commands)) settings.set([...handler, key], line);
          if (async && settings.get([...handler, "async"]) === undefined) {
            settings.set([...handler, "async"], async);
          }
          if (windowsKey && !commands[windowsKey] && isSharedCommand(target, call.command)) {
            settings.remove([...handler, windowsKey]);
          }
          if (trust && target.place.note && call.command !== commands.command) {
            plan.notes.add(target.place.note);
          }
        }
        if (call) continue;
        const group = {
          matcher,
          hooks: [{ type: "command", ...commands, timeout, async }],
          [SENTINEL_KEY]: sentinel,
        };
        settings.append(["hooks", event], group);
      }
      removeCalls(settings, calls.filter((call) => call.ours && call !== keeper(call.event)));
      const listed = asList(settings.get([SENTINEL_KEY])).includes(sentinel);
      if (target.place.listsSentinels && !listed) settings.append([SENTINEL_KEY], sentinel);
    });
    record.command = commands.command;
  },

  remove(plan, target) {
    plan.editSettings(target.path, (settings) => {
      const at = asList(settings.get([SENTINEL_KEY])).indexOf(hookSentinel(target));
      if (at >= 0) settings.remove([SENTINEL_KEY, at]);
      const calls = callsIn(settings, plan, target);
      removeCalls(settings, calls.filter(({ ours }) => ours));
      if (calls.some(({ ours }) => !ours)) {
        plan.notes.add(
          `${plan.name(target.path)} still has a hook for \`${hookWords(target)}\` that keryx did not write.`,
        );
      }
    });
  },
};
