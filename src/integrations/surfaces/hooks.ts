import type { HooksPlace } from "../../clients/client.ts";
import { hookWords, isSharedCommand, localCommands, sharedCommands } from "../../clients/hook_command.ts";
import type { Settings } from "../../store/settings.ts";
import type { Handler, InstallPlan, Target } from "../plan.ts";
import { asList, type Call, findCalls, hookSentinel, removeCalls, SENTINEL_KEY } from "./hook_calls.ts";
import { writeFilters } from "./hook_filters.ts";

function callsIn(settings: Settings, plan: InstallPlan, target: Target<HooksPlace>): Call[] {
  return findCalls(settings, target, plan.findRecord(target)?.command);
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
    const { events, filters, trust, windowsKey } = target.place;
    const sentinel = hookSentinel(target);
    const conditions = target.scope === "local" && filters && plan.sources.conditions?.();
    const rules = conditions ? filters.rules(conditions) : {};
    plan.editSettings(target.path, (settings) => {
      const filtered = Object.keys(rules);
      const calls = callsIn(settings, plan, target).filter(({ event }) => !filtered.includes(event));
      const keeper = (event: string) =>
        calls.find((call) => call.event === event && !call.ours) ??
          calls.find((call) => call.event === event);
      for (const [event, { matcher, timeout, async }] of Object.entries(events)) {
        if (filtered.includes(event)) continue;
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
      writeFilters(settings, target, rules, commands.command, plan.findRecord(target)?.command);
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
