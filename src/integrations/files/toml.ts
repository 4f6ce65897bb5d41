import { parse, TomlError } from "smol-toml";
import { errorMessage } from "../../refusal.ts";
import { invalidSettings } from "../../store/settings.ts";

export function parseToml(text: string, name: string): Record<string, unknown> {
  try {
    return parse(text.replace(/^\ufeff/, ""), { integersAsBigInt: "asNeeded" });
  } catch (error) {
    const cause = errorMessage(error).split("\n")[0]!.replace(/^Invalid TOML document: /, "");
    throw invalidSettings(name, error instanceof TomlError ? `${cause} at line ${error.line}` : cause);
  }
}
