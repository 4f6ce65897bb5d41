import { recover } from "../../store/journal.ts";
import type { Undone } from "../../store/journal_undo.ts";
import { type Refusal, refusalsOf } from "../../refusal.ts";
import { displayPath, type Roots } from "../../store/roots.ts";
import type { Context } from "../command.ts";
import { printRefusals } from "./report.ts";

function linesOf(roots: Roots, { scope, what, kept }: Undone): string[] {
  return [
    `Undid ${what} in the ${scope} store, which was interrupted.`,
    ...kept.map(({ path, earlier }) =>
      `  Kept ${path}, which has changed since.${
        earlier ? ` Its earlier content is in ${displayPath(roots, earlier)}` : ""
      }`
    ),
  ];
}

export async function recoverStores(
  input: { quiet: boolean; json: boolean },
  context: Context,
): Promise<number> {
  const { out, roots } = context;
  const undone: Undone[] = [];
  const refusals: Refusal[] = [];
  for (const scope of ["project", "user"] as const) {
    // One store's damaged journal must not hold up the other's.
    await recover(context, scope).then(
      (it) => it && undone.push(it),
      (error) => refusals.push(...refusalsOf(error)),
    );
  }
  if (input.json) {
    out.json({ ok: refusals.length === 0, undone, refusals });
    return refusals.length > 0 ? 1 : 0;
  }
  for (const line of undone.flatMap((it) => linesOf(roots, it))) out[input.quiet ? "note" : "line"](line);
  if (!input.quiet && undone.length + refusals.length === 0) out.line("Nothing to recover.");
  return printRefusals(out, refusals);
}
