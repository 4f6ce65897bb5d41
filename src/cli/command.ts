import type { Host } from "../store/host.ts";
import type { Output } from "../terminal/output.ts";

/** What a command's body gets: the host, and somewhere to print. */
export interface Context extends Host {
  out: Output;
  /** The absolute form of a path that the user typed. */
  path(given: string): string;
  /** Asks the launcher to run one of the spec's `offers` afterwards, under that command's own grant. */
  runNext(words: readonly string[]): void;
}

/** A flag is optional and takes text, unless it says otherwise. Keys are camelCase, typed as kebab-case. */
export interface Flag {
  brief: string;
  /** `list` repeats and splits at commas; `repeat` only repeats; `number` is a whole number from 0. */
  kind?: "boolean" | "text" | "number" | "list" | "repeat";
  values?: readonly string[];
  /** Words to complete, where the command itself checks the value. */
  suggests?: readonly string[];
  placeholder?: string;
  required?: boolean;
  default?: string | number;
  /** The value that the flag takes when it is given without one. */
  bare?: string;
}

export interface Argument {
  brief: string;
  /** Words to complete in place of file names. */
  suggests?: readonly string[];
  optional?: boolean;
  /** Takes every remaining word. Only the last argument can. */
  variadic?: boolean;
}

export interface Spec {
  /** The words after `keryx`. */
  name: string;
  brief: string;
  /** More for `--help` and the command reference. */
  details?: string;
  /** Whole command lines. The sandbox test runs the first, so it should use the widest grant. */
  examples: readonly [string, ...string[]];
  args?: Readonly<Record<string, Argument>>;
  flags?: Readonly<Record<string, Flag>>;
  /** The commands that this one may hand over to, so that it needs none of their grants itself. */
  offers?: readonly string[];
}

type Word<F> = F extends { values: readonly (infer V)[] } ? V : string;
type Given<F, T> = F extends { required: true } | { default: string | number } ? T : T | undefined;
type FlagValue<F> = F extends { kind: "boolean" } ? boolean
  : F extends { kind: "list" | "repeat" } ? Word<F>[]
  : Given<F, F extends { kind: "number" } ? number : Word<F>>;
type ArgumentValue<A> = A extends { variadic: true } ? string[]
  : A extends { optional: true } ? string | undefined
  : string;

/** The flags and arguments of a spec, in one object. */
export type Input<S extends Spec> =
  & { [K in keyof S["flags"]]: FlagValue<S["flags"][K]> }
  & { [K in keyof S["args"]]: ArgumentValue<S["args"][K]> };

/** Returns the exit code, or nothing for 0. A thrown `Refusal` is printed and exits 1. */
export type Body<I> = (input: I, context: Context) => number | void | Promise<number | void>;

export interface Command extends Spec {
  load(): Promise<Body<never>>;
}

/** The body loads on demand, and only in the worker. Its input type is checked against the spec. */
export function command<const S extends Spec>(spec: S, load: () => Promise<Body<Input<S>>>): Command {
  return { ...spec, load };
}

export const json = { kind: "boolean", brief: "Print the result as JSON" } as const;
export const dryRun = { kind: "boolean", brief: "Show what would change, and write nothing" } as const;

export function kebab(key: string): string {
  return key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}
