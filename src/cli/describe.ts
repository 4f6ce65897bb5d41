// A command's arguments and flags in words, for `--help` and the command reference.
import { type Argument, type Flag, kebab, type Spec } from "./command.ts";

function argumentName(key: string, { variadic, optional }: Argument): string {
  const name = `<${kebab(key)}${variadic ? "..." : ""}>`;
  return optional ? `[${name}]` : name;
}

function flagName(key: string, { kind, placeholder, bare }: Flag): string {
  if (kind === "boolean") return `--${kebab(key)}`;
  const value = `<${
    placeholder ?? (kind === "number" ? "n" : kind === "list" ? "a,b" : kebab(key).split("-").at(-1))
  }>`;
  return `--${kebab(key)} ${bare === undefined ? value : `[${value}]`}`;
}

function flagMeaning({ brief, kind, values, default: fallback }: Flag): string {
  const notes = [
    values && `${kind === "list" ? "Any" : "One"} of: ${values.join(", ")}`,
    kind === "repeat" && "May be repeated",
    fallback !== undefined && `Default: ${fallback}`,
  ];
  return [brief, ...notes].filter(Boolean).join(". ");
}

export function usageLine({ name, args = {}, flags = {} }: Spec): string {
  const required = Object.entries(flags).filter(([, flag]) => flag.required);
  return [
    `keryx ${name}`,
    ...Object.entries(args).map(([key, argument]) => argumentName(key, argument)),
    ...required.map(([key, flag]) => flagName(key, flag)),
    ...Object.keys(flags).length > required.length ? ["[flags]"] : [],
  ].join(" ");
}

/** A name and its meaning for each argument, then for each flag. */
export function describeParameters({ args = {}, flags = {} }: Spec): [string, string][] {
  return [
    ...Object.entries(args).map((
      [key, argument],
    ): [string, string] => [argumentName(key, argument), argument.brief]),
    ...Object.entries(flags).map(([key, flag]): [string, string] => [flagName(key, flag), flagMeaning(flag)]),
  ];
}
