import * as z from "zod";
import { readConfig } from "../../store/config.ts";
import type { Host } from "../../store/host.ts";
import { policyConfigPath } from "../../store/layout.ts";
import { Settings } from "../../store/settings.ts";
import { openEditable } from "../../text/editable.ts";

const OFF = { enabled: false, killSwitch: true } as const;

/** Forces both switches off and keeps every other byte. False if there was nothing to change. */
export function rollBack({ system, roots }: Host): boolean {
  const path = policyConfigPath(roots);
  if (!readConfig(system, path, { schema: z.looseObject({}) })) return false;
  const file = openEditable(system.readBytes(path));
  const settings = new Settings(file.text, path);
  for (const [key, value] of Object.entries(OFF)) settings.set([key], value);
  if (settings.text === file.text) return false;
  system.write(path, file.toBytes(settings.text));
  return true;
}
