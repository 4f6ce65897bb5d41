// Apart from trust.ts, which needs zod: the shell's first prompt waits for this.
import { join } from "pathe";
import { sha256 } from "../../store/digest.ts";
import type { Host } from "../../store/host.ts";
import { trustPath } from "../../store/layout.ts";

/** Whether the person may have to be asked for trust. It only decides when to ask: `projectHooks` decides what runs. */
export function hooksUndecided({ system, roots }: Host): boolean {
  const text = system.readText(join(roots.meta, "hooks.json"), 1 << 20) ?? "";
  return text.includes("argv") && !system.readText(trustPath(roots))?.includes(sha256(text));
}
