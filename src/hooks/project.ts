import { resolve } from "pathe";
import { DEFAULT_CLIENT, findClient } from "../clients/registry.ts";
import { findRoots, type Roots } from "../store/roots.ts";

/** The value of `--hook`. */
export function hookClient(args: readonly string[]): string {
  return /--hook[= ](\S*)/.exec(args.join(" "))?.[1] ?? "";
}

/** The project that the client names, if it is one; else the one around the working directory. */
export function locateProject(client: string): { roots: Roots; alias?: string } {
  const env = (name: string) => Deno.env.get(name);
  const variable = (findClient(client) ?? DEFAULT_CLIENT).hooks?.projectVariable;
  const named = variable && env(variable);
  const roots = named ? findRoots(named, env) : undefined;
  if (roots?.initialised && roots.project === roots.cwd) return { roots, alias: resolve(roots.cwd, named!) };
  return { roots: findRoots(Deno.cwd(), env) };
}
