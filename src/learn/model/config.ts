// The gate of the model extractor. Light enough for a row: no zod.
import { parseLooseJson } from "../../store/config.ts";
import { checkVersion, corruptRecord } from "../../store/records.ts";
import type { Roots } from "../../store/roots.ts";
import type { System } from "../../store/system.ts";
import { isObject } from "../../text/strings.ts";

export const learningConfigPath = (roots: Roots): string => `${roots.meta}/learning.config.json`;

/** Only a literal `true` turns it on. Refuses a file that says neither `true` nor `false`. */
export function readModelGate(system: System, roots: Roots): boolean {
  const path = learningConfigPath(roots);
  const { value = {}, error } = parseLooseJson(system.readText(path, 1 << 16) ?? "");
  if (error) throw corruptRecord({}, path, error);
  checkVersion(value, 1, path);
  const capabilities = isObject(value) && (value.schemaVersion ?? 1) === 1 && (value.capabilities ?? {});
  const gate = isObject(capabilities) ? capabilities.modelExtractor ?? false : undefined;
  if (typeof gate === "boolean") return gate;
  throw corruptRecord(
    {},
    path,
    'expected {"schemaVersion": 1, "capabilities": {"modelExtractor": true or false}}',
  );
}

/** A file that is absent, unreadable or malformed leaves it off. */
export function modelExtractorEnabled(system: System, roots: Roots): boolean {
  try {
    return readModelGate(system, roots);
  } catch {
    return false;
  }
}
