import { resolve } from "pathe";
import type { Env } from "../store/host.ts";
import type { Roots } from "../store/roots.ts";

/** What one command may do. Paths are absolute. What is left out is denied by the runtime. */
export interface Grant {
  /** Refuse with `no-metaproject` outside a project. */
  needsProject?: boolean;
  /** Folders or files to read. */
  read?: readonly string[];
  /** Folders to read and write. */
  write?: readonly string[];
  /** Single files to read and replace. */
  writeFiles?: readonly string[];
  /** Paths that the user named. Unlike the others, they are granted wherever their links lead. */
  named?: { read?: readonly string[]; write?: readonly string[]; writeFiles?: readonly string[] };
  /** `host:port` pairs. */
  net?: readonly string[];
  /** Programs, by name or path. A child process has no limits, so this undoes the sandbox. */
  run?: readonly string[];
  /** Programs or absolute paths that the launcher only looks for, and reports in `found`. Grants nothing. */
  find?: readonly string[];
  /** Variables handed over as values. `NAME_*` takes a family. */
  env?: readonly string[];
}

/** What a grant is worked out from. */
export interface Call<Input = unknown> {
  roots: Roots;
  /** The launcher's whole environment. */
  env: Env;
  /** The parsed flags and arguments. */
  input: Input;
}

/** What any of the grants allows. */
export function combineGrants(...grants: Grant[]): Grant {
  const all = (pick: (grant: Grant) => readonly string[] | undefined) =>
    grants.flatMap((grant) => pick(grant) ?? []);
  return {
    needsProject: grants.some((grant) => grant.needsProject),
    read: all((grant) => grant.read),
    write: all((grant) => grant.write),
    writeFiles: all((grant) => grant.writeFiles),
    named: {
      read: all((grant) => grant.named?.read),
      write: all((grant) => grant.named?.write),
      writeFiles: all((grant) => grant.named?.writeFiles),
    },
    net: all((grant) => grant.net),
    run: all((grant) => grant.run),
    find: all((grant) => grant.find),
    env: all((grant) => grant.env),
  };
}

/** Both knowledge stores, with the data that worktrees share. */
export function stores(roots: Roots): string[] {
  return [roots.meta, roots.data, roots.user];
}

/** The absolute paths given for these flags or arguments. `-` means standard input and names none. */
export function namedPaths<Input>({ roots, input }: Call<Input>, ...names: (keyof Input)[]): string[] {
  return names.flatMap((name): unknown => input[name])
    .filter((value): value is string => typeof value === "string" && value !== "-")
    .map((path) => resolve(roots.cwd, path));
}

/** The `host:port` of a URL, as a `net` grant. Nothing for what is not an HTTP URL: the command says why. */
export function endpoint(url: string | undefined): string[] {
  if (!url || !URL.canParse(url)) return [];
  const { protocol, hostname, port } = new URL(url);
  return /^https?:$/.test(protocol) ? [`${hostname}:${port || (protocol === "https:" ? 443 : 80)}`] : [];
}
