// A client runs the hooks of every scope. So that one acts, a shared hook gives way to a local one, and a user
// hook to both. A local hook has no `--installed`, and looks at nothing. Where one client runs another's hooks,
// they give way to its own.
import { HOOK_FILES, HOOK_GUESTS } from "../clients/hook_tables.ts";
import { findProgram } from "../sandbox/resolve.ts";
import { peekStat, peekText } from "../store/peek.ts";
import type { Roots } from "../store/roots.ts";
import { hookCaller, hookClient, startFolder } from "./project.ts";

/** Whether the file has a hook with these words whose program is there. */
function hasLiveHook(path: string, words: string, roots: Roots): boolean {
  return [...(peekText(path) ?? "").matchAll(/"command"\s*:\s*"((?:[^"\\]|\\.)*)"/g)].some(
    ([, line = ""]) => {
      if (!line.includes(words) || line.includes("--installed user")) return false;
      if (line.includes("command -v keryx")) {
        return findProgram("keryx", { PATH: Deno.env.get("PATH") }, roots.cwd);
      }
      const program = /^\/[^\s'"]+(?= )/.exec(line)?.[0];
      return !program || peekStat(program);
    },
  );
}

/** `verb` is the word after `learn`. Call it before the hook gives up its permissions. */
export function givesWay(verb: string, args: readonly string[], roots: Roots): boolean {
  const scope = /--installed[= ](\w+)/.exec(args.join(" "))?.[1];
  const client = hookClient(args);
  const caller = hookCaller(args);
  if (caller !== client) {
    const own = `${startFolder(caller, roots)}/${HOOK_FILES[caller]!.path}`;
    if (hasLiveHook(own, `learn ${verb} --hook ${caller}`, roots)) return true;
  }
  if (!scope || !Object.hasOwn(HOOK_FILES, client)) return false;
  const { path, localPath, fromMainCheckout, trustFile } = HOOK_FILES[client]!;
  const start = startFolder(client, roots);
  const isLive = (file: string) => hasLiveHook(file, `learn ${verb} --hook ${client}`, roots);
  // In a worktree or a subfolder, the client reads the local settings at the top of the main checkout too.
  if (localPath && [start, roots.git?.mainRoot].some((dir) => dir && isLive(`${dir}/${localPath}`))) {
    return true;
  }
  if (scope !== "user") return false;
  for (const [host, { guests }] of Object.entries(HOOK_GUESTS)) {
    const files = guests.includes(client) ? [HOOK_FILES[host]!.path, HOOK_FILES[host]!.localPath] : [];
    if (files.some((it) => it && hasLiveHook(`${start}/${it}`, `learn ${verb} --hook ${host}`, roots))) {
      return true;
    }
  }
  const file = `${fromMainCheckout ? roots.mainProject : start}/${path}`;
  if (!isLive(file)) return false;
  if (fromMainCheckout && !peekStat(`${start}/${path.split("/")[0]}`)) return false;
  // A client that lists trusted hooks skips the project's until they are on the list.
  const trusted = trustFile && peekText(roots.home + trustFile.slice(1));
  return !trusted || !trusted.includes(`${path}:`) || trusted.includes(`${file}:`);
}
