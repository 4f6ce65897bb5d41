import { join } from "pathe";
import { readGitConfig } from "../store/git.ts";
import type { Env, Machine } from "../store/host.ts";
import { identifyProject } from "../store/identity.ts";
import type { Roots } from "../store/roots.ts";
import { selfCommand } from "../store/runtime.ts";
import type { ResolvedGrant } from "./resolve.ts";

function gitEmail(roots: Roots, env: Env): string | undefined {
  const configs = [
    ...(roots.git ? [join(roots.git.commonDir, "config")] : []),
    join(roots.home, ".gitconfig"),
    join(env.XDG_CONFIG_HOME || join(roots.home, ".config"), "git/config"),
  ];
  for (const path of configs) {
    try {
      const email = readGitConfig(path).get("user.email");
      if (email) return email;
    } catch {
      // An unreadable config only costs the name in the log.
    }
  }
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
    actor: env.KERYX_ACTOR || gitEmail(roots, env) || "unknown",
    uid: Deno.uid(),
    self: selfCommand(),
  };
}
