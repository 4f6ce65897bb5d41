import { type ResolvedGrant, resolveGrant } from "../sandbox/resolve.ts";
import type { Env } from "../store/host.ts";
import { findRoots, type Roots } from "../store/roots.ts";
import type { Invocation } from "./route.ts";

/** Where a command would run, and with what grant. Running it and `keryx permissions` both ask here. */
export function planRun(
  { command, input }: Invocation,
  env: Env,
): { roots: Roots; grant: ResolvedGrant; needsProject?: boolean } {
  const { from = Deno.cwd(), withinCheckout } = command.findProject?.(input) ?? {};
  const roots = findRoots(from, (name) => env[name], { withinCheckout });
  const grant = command.grant({ roots, env, input });
  return { roots, grant: resolveGrant(grant, roots, env), needsProject: grant.needsProject };
}
