import { join } from "pathe";
import { HISTORY_VARIABLES, historySigns } from "../../clients/history.ts";
import { CLIENTS } from "../../clients/registry.ts";
import { ignoreFiles } from "../../knowledge/ignore.ts";
import type { Call, Grant } from "../../sandbox/grant.ts";
import { type Roots, type Scope, scopeRoot, selectScopes } from "../../store/roots.ts";

export function ignorePaths(roots: Roots): string[] {
  return ignoreFiles(roots).map(({ path }) => path);
}

export function hooksFiles(roots: Roots, only?: Scope): string[] {
  return selectScopes(roots, only).map((scope) => join(scopeRoot(roots, scope), "hooks.json"));
}

export function hookSwitchGrant(call: Call<{ scope: Scope | undefined }>): Grant {
  return {
    needsProject: call.input.scope === "project",
    writeFiles: hooksFiles(call.roots, call.input.scope),
  };
}

export function historyGrant({ roots, env }: Call): Grant {
  return {
    find: CLIENTS.flatMap(({ history }) => historySigns(history, roots, env)),
    env: HISTORY_VARIABLES,
  };
}
