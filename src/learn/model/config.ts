// The switch of the model extractor.
import * as z from "zod";
import { parseConfig } from "../../store/config.ts";
import { learningConfigPath } from "../../store/layout.ts";
import type { Roots } from "../../store/roots.ts";
import type { System } from "../../store/system.ts";

export const learningConfigSchema = z.looseObject({
  schemaVersion: z.literal(1).optional(),
  capabilities: z.looseObject({ modelExtractor: z.boolean().optional() }).optional(),
});

/** Only a literal `true` turns it on. Refuses a file that says neither `true` nor `false`. */
export function readModelGate(system: System, roots: Roots): boolean {
  const path = learningConfigPath(roots);
  const config = parseConfig(system.readText(path, 1 << 16) ?? "", path, { schema: learningConfigSchema });
  return config?.capabilities?.modelExtractor ?? false;
}

/** A file that is absent, unreadable or malformed leaves it off. */
export function modelExtractorEnabled(system: System, roots: Roots): boolean {
  try {
    return readModelGate(system, roots);
  } catch {
    return false;
  }
}
