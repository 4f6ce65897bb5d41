// Follows a value through a few lines of code, by the names that it is given.
import { type Pattern } from "./pattern.ts";

const MAX_NAMES = 8;
/** `cmd = "curl …"` holds a command, and not what it downloads. */
const COMMAND_TEXT = /^(?: ?(?:\[ ?)?f?["']| `)(?:curl|wget)\b(?!.*(?:[|;].|&&|\$\())/;

/** Whether the variable is assigned from `source`, directly or by way of other variables. */
export function comesFrom(source: Pattern, variable: string, code: string): boolean {
  const names = new Set([variable]);
  for (const name of names) {
    const value = new RegExp(String.raw`\b${name} ?=(?!=)([^\n]*)`).exec(code)?.[1] ?? "";
    if (name === variable && COMMAND_TEXT.test(value)) return false;
    if (source.test(value)) return true;
    for (const [other] of value.matchAll(/(?<![\w."'])[a-z_]\w{0,40}/g)) {
      if (names.size < MAX_NAMES) names.add(other);
    }
  }
  return false;
}
