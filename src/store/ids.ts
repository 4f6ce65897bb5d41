import { Refusal } from "../refusal.ts";

/** The id that `given` is, or is the only prefix of. Undefined if none; several are refused. */
export function matchId(given: string, ids: Iterable<string>): string | undefined {
  const matches = [...new Set(ids)].filter((id) => given !== "" && id.startsWith(given)).sort();
  if (matches.includes(given)) return given;
  if (matches.length <= 1) return matches[0];
  const shown = matches.slice(0, 5).join(", ") + (matches.length > 5 ? ", …" : "");
  throw new Refusal(
    "ambiguous-id",
    `${given} begins ${matches.length} ids: ${shown}`,
    "Type more of the id.",
  );
}
