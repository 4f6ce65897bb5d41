// Keeps the guard's filters right after a decision, in every checkout that `filtersAccess` found. Each file is
// replaced whole, and a running client reads it again by itself.
import { type Hook, isHookCommand } from "../clients/hook_command.ts";
import { type Refusal, toRefusals } from "../refusal.ts";
import type { Host } from "../store/host.ts";
import { displayPath } from "../store/roots.ts";
import { Settings } from "../store/settings.ts";
import { Changes } from "./files/changes.ts";
import { FILTERED_HOOKS } from "./filter_access.ts";
import type { Sources } from "./plan.ts";
import { findCalls, readRules, writeFilters } from "./surfaces/grouped_hooks.ts";

/** True if the file changed. */
function renewFile(host: Host, sources: Required<Sources>, hook: Hook, path: string): boolean {
  const { system, roots, found = [] } = host;
  const target = { ...hook, scope: "local" } as const;
  const files = new Changes(system);
  const settings = new Settings(files.text(path), displayPath(roots, path));
  const command = findCalls(settings, target, undefined)
    .find(({ ours, command }) => ours || isHookCommand(command, []))?.command;
  if (!command) return false;

  const isOwn = found.includes(path.slice(0, -hook.place.localPath!.length - 1));
  const rules = hook.place.filters!.rules(sources.conditions(isOwn ? undefined : ["user"]));
  // Another project's lessons are not read, so its filters only widen.
  for (const call of isOwn ? [] : findCalls(settings, target, command)) {
    rules[call.event]?.push(...readRules(settings, call));
  }
  writeFilters(settings, target, rules, command);
  if (settings.text === files.text(path)) return false;
  files.setText(path, settings.text);
  system.write(files.real(path), files.bytes(path)!);
  return true;
}

export function renewFilters(
  host: Host,
  sources: Required<Sources>,
): { updated: string[]; problems: Refusal[] } {
  const updated: string[] = [];
  const problems: Refusal[] = [];
  for (const hook of FILTERED_HOOKS) {
    for (const path of new Set(host.found?.filter((it) => it.endsWith(`/${hook.place.localPath}`)))) {
      try {
        if (renewFile(host, sources, hook, path)) updated.push(displayPath(host.roots, path));
      } catch (error) {
        problems.push(...toRefusals(error));
      }
    }
  }
  return { updated, problems };
}
