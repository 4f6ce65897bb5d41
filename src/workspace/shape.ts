// Checks of parsed JSON that need no library. See `schemas.ts` for why.
import { isObject } from "../text/strings.ts";

/** Returns the path of the first part that is wrong, from the value down; undefined if none is. */
export type Check = (value: unknown) => string[] | undefined;

export const holds = (test: (value: unknown) => boolean): Check => (value) => test(value) ? undefined : [];
export const text: Check = holds((value) => typeof value === "string");
export const oneOf = (values: readonly unknown[]): Check => holds((value) => values.includes(value));
export const optional = (check: Check): Check => (value) => value === undefined ? undefined : check(value);

function firstFault(parts: [string, Check][], whole: object): string[] | undefined {
  for (const [key, check] of parts) {
    const fault = check(Reflect.get(whole, key));
    if (fault) return [key, ...fault];
  }
}

export function fields(checks: Record<string, Check>): Check {
  const parts = Object.entries(checks);
  return (value) => isObject(value) ? firstFault(parts, value) : [];
}

/** Every item of a list, or with `isObject` every value of a map. */
export function each(check: Check, isWhole: (value: unknown) => value is object = Array.isArray): Check {
  return (value) => isWhole(value) ? firstFault(Object.keys(value).map((key) => [key, check]), value) : [];
}
