// Turns a command's spec into a stricli application, which parses its words.
import { buildApplication, buildCommand, type CommandContext, run } from "@stricli/core";
import { UsageError } from "../refusal.ts";
import { type Flag, kebab, type Spec } from "./command.ts";

function wholeNumber(text: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new Error("expected a whole number");
}

function stricliFlag(flag: Flag, lenient: boolean): object {
  const { brief, kind, values, aliases = {} } = flag;
  if (kind === "boolean") return { kind, brief, optional: true, withNegated: false };
  const shared = {
    brief,
    placeholder: flag.placeholder,
    default: flag.default?.toString(),
    optional: lenient || !flag.required,
    variadic: kind === "list" ? "," : kind === "repeat",
  };
  if (values) return { ...shared, kind: "enum", values: [...values, ...Object.keys(aliases)] };
  const convert = kind === "number" ? wholeNumber : String;
  const parse = (text: string) => convert(text === "" ? flag.bare ?? text : text);
  return { ...shared, kind: "parsed", parse, inferEmpty: flag.bare !== undefined };
}

function stricliArguments(spec: Spec, lenient: boolean): object {
  const args = Object.entries(spec.args ?? {});
  const parameters = args.map(([name, { brief, optional }]) => (
    { brief, placeholder: kebab(name), parse: String, optional: lenient || optional }
  ));
  if (!args.at(-1)?.[1].variadic) return { kind: "tuple", parameters };
  const minimum = parameters.filter((parameter) => !parameter.optional).length;
  return { kind: "array", parameter: { ...parameters.at(-1), optional: false }, minimum };
}

function inputOf(spec: Spec, flags: Record<string, unknown>, words: unknown[]): Record<string, unknown> {
  const input = { ...flags };
  for (const [name, { kind, aliases }] of Object.entries(spec.flags ?? {})) {
    const given = input[name];
    const resolve = (word: unknown) => aliases?.[String(word)] ?? word;
    if (aliases) input[name] = Array.isArray(given) ? given.map(resolve) : resolve(given);
    if (kind === "list" || kind === "repeat") input[name] ??= [];
    else if (kind === "boolean") input[name] ??= false;
  }
  for (const [at, [name, { variadic }]] of Object.entries(spec.args ?? {}).entries()) {
    input[name] = variadic ? words.slice(at) : words[at];
  }
  return input;
}

/** The input, or undefined if the words ask for help. `lenient` lets required flags and arguments be missing, for `keryx permissions`. */
export async function parseWords(
  spec: Spec,
  words: readonly string[],
  lenient = false,
): Promise<Record<string, unknown> | undefined> {
  let input: Record<string, unknown> | undefined;
  const flags = Object.entries(spec.flags ?? {}).map(([name, flag]) => [name, stricliFlag(flag, lenient)]);
  const definition = {
    docs: { brief: spec.brief },
    parameters: { flags: Object.fromEntries(flags), positional: stricliArguments(spec, lenient) },
    func(flags: Record<string, unknown>, ...args: unknown[]) {
      input = inputOf(spec, flags, args);
    },
  };
  // stricli's types describe one literal command; `Input` in command.ts does that job here.
  const application = buildApplication<CommandContext>(buildCommand(definition as never), {
    name: `keryx ${spec.name}`,
    scanner: { caseStyle: "allow-kebab-for-camel", allowArgumentEscapeSequence: true },
    documentation: { disableAnsiColor: true },
  });
  let problem = "";
  await run(application, words, {
    process: { stdout: { write: () => {} }, stderr: { write: (text) => problem += text } },
  });
  if (problem) throw new UsageError(problem.trim(), `See \`keryx ${spec.name} --help\`.`);
  return input;
}
