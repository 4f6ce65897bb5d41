import { projectHooks } from "../../agent/hooks/trust.ts";
import { switchHook } from "../../knowledge/hook_switch.ts";
import {
  builtinEnabled,
  type Hook,
  hooksPath,
  LEARNING_OBSERVER,
  OBSERVED_EVENTS,
  readHooks,
} from "../../knowledge/hooks.ts";
import { matchId } from "../../store/ids.ts";
import { Refusal } from "../../refusal.ts";
import { displayPath, type Scope, selectScopes } from "../../store/roots.ts";
import { oneLine, shellQuote } from "../../text/strings.ts";
import type { Context } from "../command.ts";
import { columns, dim, green } from "../../terminal/output.ts";

const OTHER_OBSERVERS =
  "This is for `keryx shell`. To stop another client's hooks too, set KERYX_LEARNING=off\n" +
  "or run `keryx integrations uninstall --runtime all --surface observe`.";

function configured(context: Context, scope?: Scope): Hook[] {
  return selectScopes(context.roots, scope).flatMap((scope) => readHooks(context, scope));
}

export function list(input: { json: boolean }, context: Context): void {
  const { out, env } = context;
  const all = configured(context);
  const observer = {
    id: LEARNING_OBSERVER,
    scope: "built-in",
    events: OBSERVED_EVENTS,
    class: "observe",
    enabled: builtinEnabled(LEARNING_OBSERVER, all) && env.KERYX_LEARNING !== "off",
    trusted: true,
    command: undefined,
  };
  const trusted = !context.roots.initialised || projectHooks(context).trusted;
  const own = all.filter(({ command }) => command).map(({ event, ...hook }) => ({
    ...hook,
    events: [event],
    trusted: trusted || hook.scope === "user",
  }));
  const hooks = [observer, ...own];
  if (input.json) return out.json({ hooks });
  out.line(columns(hooks.map(({ id, enabled, trusted, scope, events, command }) => [
    id,
    !enabled ? "disabled" : trusted ? green("enabled") : "untrusted",
    dim(scope),
    command
      ? `${events[0]}: ${oneLine(command.argv.map(shellQuote).join(" "), 40)}`
      : "session and tool events",
  ])));
  if (own.some((hook) => hook.enabled && !hook.trusted)) {
    out.note("The project's hooks run only after `keryx hooks trust`.");
  }
  if (env.KERYX_LEARNING === "off") out.note("KERYX_LEARNING=off disables the observer in this shell.");
}

function switching(on: boolean) {
  return (input: { id: string; scope?: Scope; json: boolean }, context: Context): void => {
    const { roots, out } = context;
    const hooks = configured(context, input.scope);
    const id = matchId(input.id, [LEARNING_OBSERVER, ...hooks.map((hook) => hook.id)]);
    if (!id) throw new Refusal("hook-not-found", `No hook is named ${input.id}`, "See `keryx hooks list`.");
    const named = [...new Set(hooks.filter((hook) => hook.id === id).map((hook) => hook.scope))];
    // One entry turns a built-in off, so it goes in the nearest scope; turning it on must clear them all.
    const scopes = id === LEARNING_OBSERVER && !on ? selectScopes(roots, input.scope).slice(0, 1) : named;
    const changed = scopes.filter((scope) => switchHook(context, scope, id, on))
      .map((scope) => displayPath(roots, hooksPath(roots, scope)));
    const state = on ? "enabled" : "disabled";
    if (input.json) return out.json({ ok: true, id, enabled: on, changed });
    out.line(
      changed.length ? `${id} is now ${state} (${changed.join(", ")}).` : `${id} is already ${state}.`,
    );
    if (id === LEARNING_OBSERVER && !on) out.note(OTHER_OBSERVERS);
  };
}

export const enable = switching(true);
export const disable = switching(false);
