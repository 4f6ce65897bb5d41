import { parse, TomlError } from "smol-toml";
import { errorMessage } from "../../refusal.ts";
import { invalidSettings } from "../../store/settings.ts";
import { isTooDeep, MAX_DEPTH, TOO_DEEP } from "../../text/limits.ts";

export function parseToml(text: string, name: string): Record<string, unknown> {
  try {
    const value = parse(text.replace(/^\ufeff/, ""), { integersAsBigInt: "asNeeded", maxDepth: MAX_DEPTH });
    // `maxDepth` counts brackets, but not the parts of a dotted key.
    if (isTooDeep(value)) throw new RangeError(TOO_DEEP);
    return value;
  } catch (error) {
    const cause = errorMessage(error).split("\n")[0]!.replace(/^Invalid TOML document: /, "");
    throw invalidSettings(name, error instanceof TomlError ? `${cause} at line ${error.line}` : cause);
  }
}
