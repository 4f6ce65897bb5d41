// Reads a command's options against a list of the known ones.

export const words = (text: string) => text.trim().split(/\s+/);

export interface Arguments {
  /** Each option by itself, also if it was bundled. A switch has an empty value. */
  options: [name: string, value: string][];
  operands: string[];
}

/** Undefined unless every option is one of `switches`, or one of `valued` with its value. */
export function parseOptions(args: readonly string[], switches: string, valued = ""): Arguments | undefined {
  const parsed: Arguments = { options: [], operands: [] };
  const rest = [...args];
  for (let arg; (arg = rest.shift()) !== undefined;) {
    if (!/^-./s.test(arg)) {
      parsed.operands.push(arg);
      continue;
    }
    const isLong = arg.startsWith("--");
    const name = isLong ? arg.split("=")[0]! : arg.slice(0, 2);
    const attached = arg.slice(name.length);
    if (words(valued).includes(name)) {
      parsed.options.push([name, attached ? attached.slice(isLong ? 1 : 0) : rest.shift() ?? ""]);
    } else if (words(switches).includes(isLong ? arg : name) && !attached.startsWith("-")) {
      parsed.options.push([name, ""]);
      if (attached) rest.unshift(`-${attached}`);
    } else return undefined;
  }
  return parsed;
}
