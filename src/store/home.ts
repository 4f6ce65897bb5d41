import { isAbsolute, normalize } from "pathe";
import { Refusal } from "../refusal.ts";
import { orAbsent } from "./runtime.ts";

/** Services, cron jobs and `env -i` run without `HOME`. */
function accountHome(): string | undefined {
  const accounts = orAbsent(() => Deno.readTextFileSync("/etc/passwd")) ?? "";
  return accounts.split("\n").map((line) => line.split(":")).find((fields) => fields[2] === `${Deno.uid()}`)
    ?.[5];
}

/** A relative `HOME` counts as unset, since it would put the user's store into whichever project is open. */
export function findHome(env: (name: string) => string | undefined): string {
  const absolute = (path: string | undefined) => path && isAbsolute(path) ? path : undefined;
  const home = absolute(env("HOME")) ?? absolute(env("USERPROFILE")) ?? absolute(accountHome()) ??
    absolute(env("KERYX_HOME"));
  if (home) return normalize(home).replace(/(?<=[^:])\/$/, "");
  throw new Refusal(
    "no-home",
    "HOME is not set to an absolute path, and this account has no home folder",
    "Set HOME or KERYX_HOME to the folder that should hold .keryx/.",
  );
}
