import type { FetchRequest, FetchResults } from "../bundle/sources/request.ts";
import type { Call, Grant } from "../sandbox/grant.ts";
import type { Ending } from "../sandbox/spawn.ts";
import type { Host } from "../store/host.ts";
import type { Roots } from "../store/roots.ts";
import type { Output } from "../terminal/output.ts";

/** What a command's body gets: the host, and somewhere to print. */
export interface Context extends Host {
  out: Output;
  /** The absolute form of a path that the user typed. */
  path(given: string): string;
  /** Asks the launcher to run one of the spec's `offers` afterwards, under that command's own grant. */
  runNext(words: readonly string[]): void;
  /** Leaves a result for the `Driver` that started this run. */
  handBack(result: unknown): void;
  /** What came of the command's `fetches`. */
  fetched: FetchResults;
  /** With `fetchesOnDemand`: asks the launcher to fetch these, and then to run the body again. */
  requestFetch(names: readonly string[]): void;
  /** Every command that keryx has. */
  listCommands(): Promise<Spec[]>;
}

/** A flag is optional and takes text, unless it says otherwise. Keys are camelCase, typed as kebab-case. */
export interface Flag {
  brief: string;
  /** `list` repeats and splits at commas; `repeat` only repeats; `number` is a whole number from 0. */
  kind?: "boolean" | "text" | "number" | "list" | "repeat";
  values?: readonly string[];
  /** Other spellings of `values`. The command gets the value that one stands for. */
  aliases?: Readonly<Record<string, string>>;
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
  /** More for `--help` and the command reference. It is wrapped, so break a line only between sentences. */
  details?: string;
  /** Whole command lines. The sandbox test runs the first, so it should use the widest grant. */
  examples: readonly [string, ...string[]];
  args?: Readonly<Record<string, Argument>>;
  flags?: Readonly<Record<string, Flag>>;
  /** The commands that this one may hand over to, so that it needs none of their grants itself. */
  offers?: readonly string[];
  /** Never undo an interrupted change first. For commands that promise to write nothing. */
  skipsRecovery?: boolean;
  /** The project is registered in the user's store even though it has no `.metaproject/` yet. */
  createsProject?: boolean;
}

type Word<F> = F extends { values: readonly (infer V)[] } ? V : string;
type Given<F, T, Missing> = F extends { default: string | number } ? T
  : F extends { required: true } ? T | Missing
  : T | undefined;
type FlagValue<F, Missing> = F extends { kind: "boolean" } ? boolean
  : F extends { kind: "list" | "repeat" } ? Word<F>[]
  : Given<F, F extends { kind: "number" } ? number : Word<F>, Missing>;
type ArgumentValue<A, Missing> = A extends { variadic: true } ? string[]
  : A extends { optional: true } ? string | undefined
  : string | Missing;

/** A command's arguments and flags in one object. `Missing` is the value of a required one that was left out. */
type Input<Args, Flags, Missing = never> =
  & { [K in keyof Flags]: FlagValue<Flags[K], Missing> }
  & { [K in keyof Args]: ArgumentValue<Args[K], Missing> };

/** Returns the exit code, or nothing for 0. A thrown `Refusal` is printed and exits 1. */
export type Body<I> = (input: I, context: Context) => number | void | Promise<number | void>;

export type ParsedInput = Readonly<Record<string, unknown>>;

export interface Launcher {
  roots: Roots;
  out: Output;
  /** Runs the command's body, with the grant that it declares for this input in the project at `folder`. */
  run(input: ParsedInput, folder?: string): Promise<Ending>;
}

/** Runs in the launcher in place of the body, to start that several times. Returns the exit code. */
export type Driver<I> = (input: I, launcher: Launcher) => Promise<number>;

/** `GrantInput` may lack required words, since `keryx permissions` does not ask for them. */
export interface Command<BodyInput = ParsedInput, GrantInput = ParsedInput> extends Spec {
  /** Where to look for the project, if not from the working folder upwards. */
  findProject?: (input: GrantInput) => { from?: string; withinCheckout?: boolean };
  /** What the command may touch. Runs in the launcher, so it may read a setting that the grant depends on. */
  grant: (call: Call<GrantInput>) => Grant | Promise<Grant>;
  /** The sources to bring into the cache first, each under a grant of its own. Runs in the launcher. */
  fetches?: (call: Call<GrantInput>) => Promise<FetchRequest[]>;
  /** The body runs first, with nothing fetched, and names the sources that it needs. */
  fetchesOnDemand?: boolean;
  /** The body loads on demand, and only in the worker. */
  load: () => Promise<Body<BodyInput>>;
  /** For an input that spans several projects. */
  loadDriver?: (input: BodyInput) => Promise<Driver<BodyInput> | undefined>;
}

/** Checks the input types of the grant and the body against the declared arguments and flags. */
export function command<
  const Args extends Spec["args"] = Record<never, never>,
  const Flags extends Spec["flags"] = Record<never, never>,
>(
  definition:
    & { args?: Args; flags?: Flags }
    & Omit<NoInfer<Command<Input<Args, Flags>, Input<Args, Flags, undefined>>>, "args" | "flags">,
): Command {
  // Safe to forget the types: the input is always parsed by this same definition.
  return definition as unknown as Command;
}

export const json = { kind: "boolean", brief: "Print the result as JSON" } as const;
export const dryRun = { kind: "boolean", brief: "Show what would change, and write nothing" } as const;
export const installed = {
  brief: "Set by install. The hook then does nothing where a more local one is installed",
  values: ["shared", "user"],
} as const;

export function kebab(key: string): string {
  return key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}
