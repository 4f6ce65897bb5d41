// The switch of the model extractor.
import * as z from "zod";
import { parseConfig } from "../../store/config.ts";
import { learningConfigPath } from "../../store/layout.ts";
import type { Roots } from "../../store/roots.ts";
import type { System } from "../../store/system.ts";
import type { Store } from "../../store/host.ts";
import { findUntrustedFiles, type Untrusted } from "../../store/trust.ts";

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

/** The switch, if it is on and a repository or an archive brought it. */
export function findUntrustedModelGate(store: Store): Untrusted[] {
  if (!readModelGate(store.system, store.roots)) return [];
  const description = "Send excerpts of your sessions to your model, to look for lessons";
  return findUntrustedFiles(store, "model", [learningConfigPath(store.roots)], description);
}

/** A file that is absent, unreadable, malformed or not the user's own leaves it off. */
export function modelExtractorEnabled(system: System, roots: Roots): boolean {
  try {
    return readModelGate(system, roots) && findUntrustedModelGate({ system, roots }).length === 0;
  } catch {
    return false;
  }
}
