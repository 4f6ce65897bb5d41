// Hooks in a client's settings, in either of their two layouts.
import type { HooksPlace } from "../../clients/client.ts";
import { hookCommands, hookWords, isSharedCommand } from "../../clients/hook_command.ts";
import type { Handler, InstallPlan, Target } from "../plan.ts";
import { findFlatCalls, removeFlatHooks, writeFlatHooks } from "./flat_hooks.ts";
import { type Call, findCalls, removeGroupedHooks, writeGroupedHooks } from "./grouped_hooks.ts";

function listCalls(plan: InstallPlan, target: Target<HooksPlace>): Call[] {
  const settings = plan.settings(target.path);
  if (target.place.flat) return findFlatCalls(settings, target);
  return findCalls(settings, target, plan.findRecord(target)?.command);
}

export const hooks: Handler<HooksPlace> = {
  find(plan, target) {
    const calls = listCalls(plan, target);
    const call = calls.find(({ ours }) => ours);
    // Where a person's own hooks did the job already, install added none.
    if (!call) return calls.length > 0 ? plan.findRecord(target)?.scope : undefined;
    return isSharedCommand(target, call.command) ? "shared" : "local";
  },

  apply(plan, target, record) {
    const { flat, filters, trust, note } = target.place;
    const commands = hookCommands(target, target.scope, plan.host.self);
    const conditions = target.scope === "local" && filters && plan.sources.conditions?.();
    const rules = conditions ? filters.rules(conditions) : {};
    plan.editSettings(target.path, (settings) => {
      if (flat) return writeFlatHooks(settings, target, commands.command);
      const replaced = writeGroupedHooks(settings, target, rules, commands, record.command);
      // A changed hook has to be trusted again.
      if (replaced && trust && note) plan.notes.add(note);
    });
    record.command = commands.command;
  },

  remove(plan, target) {
    const { path, place } = target;
    const calls = listCalls(plan, target);
    const own = calls.filter(({ ours }) => ours);
    plan.editSettings(
      path,
      (settings) => place.flat ? removeFlatHooks(settings, own) : removeGroupedHooks(settings, target, own),
    );
    if (own.length < calls.length) {
      plan.notes.add(
        `${plan.name(path)} still has a hook for \`${hookWords(target)}\` that keryx did not write.`,
      );
    }
  },
};
