import { readConfig } from "../store/config.ts";
import type { Store } from "../store/host.ts";
import type { Scope } from "../store/roots.ts";
import { Settings } from "../store/settings.ts";
import { openEditable } from "../text/editable.ts";
import { HOOK_EVENTS, HOOKS_FORMAT, hooksPath } from "./hooks.ts";

/**
 * Switches every entry with this id in one scope's `hooks.json`, and says whether the file changed.
 * Disabling an id that has no entry adds one, which is how a built-in hook is turned off; enabling removes it.
 */
export function switchHook({ system, roots }: Store, scope: Scope, id: string, on: boolean): boolean {
  const path = hooksPath(roots, scope);
  const config = readConfig(system, path, HOOKS_FORMAT);
  const file = openEditable(system.readBytes(path));
  const places = HOOK_EVENTS.flatMap((event) =>
    (config?.hooks?.[event] ?? []).flatMap((hook, at) =>
      hook.id === id ? [{ hook, keys: ["hooks", event, at] }] : []
    )
  );
  // `hooks` stays, even when its last entry goes.
  const settings = new Settings(file.text, path, { '["hooks"]': "" });
  if (places.length === 0 && !on) {
    if (!config) settings.set(["schemaVersion"], "1.0.0");
    settings.append(["hooks", HOOK_EVENTS[0]], { id, enabled: false });
  }
  for (const { hook, keys } of places.toReversed()) {
    if ((hook.enabled ?? true) === on) continue;
    if (on && Object.keys(hook).length === 2) settings.remove(keys);
    else settings.set([...keys, "enabled"], on);
  }
  if (settings.text !== file.text) system.write(path, file.toBytes(settings.text));
  return settings.text !== file.text;
}
