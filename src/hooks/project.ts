import { resolve } from "pathe";
import { DEFAULT_PROJECT_VARIABLE, HOOK_GUESTS, PROJECT_VARIABLES } from "../clients/hook_tables.ts";
import { tryRealPath } from "../store/paths.ts";
import { findRoots, type Roots } from "../store/roots.ts";

/** The value of `--hook`. */
export function hookClient(args: readonly string[]): string {
  return /--hook[= ](\S*)/.exec(args.join(" "))?.[1]?.toLowerCase() ?? "";
}

/** The client that started the hook. Some run another's hooks, and have their own payloads and answers even then. */
export function hookCaller(args: readonly string[]): string {
  const client = hookClient(args);
  if (!Object.hasOwn(HOOK_GUESTS, client)) return client;
  const { guests, markers } = HOOK_GUESTS[client]!;
  const guest = guests.find((name) => Deno.env.get(PROJECT_VARIABLES[name]!));
  return guest && !markers.some((name) => Deno.env.get(name)) ? guest : client;
}

/** The project that the client names, if it is one; else the one around the working directory. */
export function locateProject(client: string): { roots: Roots; alias?: string } {
  const env = (name: string) => Deno.env.get(name);
  const variable = Object.hasOwn(PROJECT_VARIABLES, client)
    ? PROJECT_VARIABLES[client]
    : DEFAULT_PROJECT_VARIABLE;
  const named = variable && env(variable);
  const roots = named ? findRoots(named, env) : undefined;
  if (roots?.initialised && roots.project === roots.cwd) return { roots, alias: resolve(roots.cwd, named!) };
  return { roots: findRoots(Deno.cwd(), env) };
}

/** Where the client looks for a project's settings: the folder that it names, or else the project's top. */
export function startFolder(client: string, roots: Roots): string {
  const variable = PROJECT_VARIABLES[client];
  return variable ? tryRealPath(resolve(roots.cwd, Deno.env.get(variable) ?? "")) : roots.project;
}
