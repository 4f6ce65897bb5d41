import type { ProjectIdentity } from "./identity.ts";
import type { Roots } from "./roots.ts";
import type { System } from "./system.ts";

export type Env = Readonly<Record<string, string | undefined>>;

/** What the launcher found out before it narrowed the grants. Plain values, so they cross to the worker. */
export interface Machine {
  roots: Roots;
  project: ProjectIdentity;
  /** Only the variables in the command's grant. */
  env: Env;
  /** The programs in the command's grant that are installed, by name, as absolute paths. */
  programs: Readonly<Record<string, string>>;
  /** Those of the programs and paths in the grant's `find` that exist. */
  found?: readonly string[];
  /** Whether standard input and standard output are both a terminal. */
  terminal: boolean;
  /** Who a decision is recorded for: `KERYX_ACTOR`, else git's `user.email`, else `unknown`. */
  actor: string;
  uid: number | null;
  /** The argument list that starts this same keryx. */
  self: readonly string[];
}

/** Everything a feature may use of the outside world. */
export interface Host extends Machine {
  system: System;
  now(): Date;
}

/** For code that needs only files. */
export type Store = Pick<Host, "system" | "roots">;

/** Reports what a long task is doing. Call it freely: the display limits how often it updates. */
export type Progress = (text: string) => void;

/** Calls `report` with each item's index before it hands that item on. */
export function* withProgress<T>(items: Iterable<T>, report: (at: number) => void): Generator<T> {
  let at = 0;
  for (const item of items) {
    report(at++);
    yield item;
  }
}
