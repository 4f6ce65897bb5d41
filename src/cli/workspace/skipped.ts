import type { Skipped } from "../../workspace/ports.ts";
import type { Context } from "../command.ts";
import { yellow } from "../../terminal/output.ts";

export function noteSkipped({ out }: Context, skipped: readonly Skipped[]): void {
  for (const { id, message, hint } of skipped) {
    out.note(`${yellow(`Skipped ${id}:`)} ${message}${hint ? `\n  ${hint}` : ""}`);
  }
}
