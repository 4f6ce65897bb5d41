import { isAbsolute, normalize } from "pathe";
import { findGitSetting } from "../store/git_settings.ts";
import type { Env, Machine } from "../store/host.ts";
import { identifyProject } from "../store/identity.ts";
import { tryRealPath } from "../store/paths.ts";
import { peekStat } from "../store/peek.ts";
import type { Roots } from "../store/roots.ts";
import { selfCommand } from "../store/runtime.ts";
import { programPaths, type ResolvedGrant } from "./resolve.ts";

/**
 * The runtime knows the binary by its real path, which with a package manager holds the version and is gone after
 * an upgrade. A link that leads there lasts: one on PATH, or else the one that the shell started.
 */
function stableSelfCommand(env: Env): string[] {
  const [program = "", ...args] = selfCommand().map((word) => isAbsolute(word) ? normalize(word) : word);
  const real = tryRealPath(program);
  const link = [...programPaths("keryx", env), env._ ?? ""].filter(isAbsolute).map(normalize)
    .find((path) => path !== real && peekStat(path) && tryRealPath(path) === real);
  return [link ?? program, ...args];
}

/** Gathers what a command may know but, under its own grant, could not find out. */
export function describeMachine(roots: Roots, env: Env, grant: ResolvedGrant): Machine {
  return {
    roots,
    project: identifyProject(roots),
    env: grant.env,
    programs: grant.programs,
    found: grant.found,
    terminal: Deno.stdin.isTerminal() && Deno.stdout.isTerminal(),
    actor: env.KERYX_ACTOR || findGitSetting("user.email", roots, env) || "unknown",
    uid: Deno.uid(),
    self: stableSelfCommand(env),
  };
}
