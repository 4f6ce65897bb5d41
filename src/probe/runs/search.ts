// Finds runs by the words of their alerts. Those are in the case files, so that summaries stay small.
import { attempt } from "../../store/peek.ts";
import { pause } from "../../store/timers.ts";
import type { Summary, TurnRecord } from "./records.ts";
import type { Runs } from "./store.ts";

/** Between these many case files, the webhooks get their turn. */
const READ_AT_ONCE = 20;

/** A changed run gets a new summary, so an entry is never out of date. */
const cache = new WeakMap<Summary, string>();

/** `host=pg-2` and `host: pg-2` are two words, since the alert's fields spell them as JSON. */
function splitWords(text: string): string[] {
  return text.normalize("NFKC").toLowerCase().split(/[\s=:"“”'‘’,{}]+/).filter(Boolean);
}

/** What the alert or the person said. Release 1.0.0 kept an alert only as a paragraph of the brief. */
function askedText({ alert, message }: Pick<TurnRecord, "alert" | "message">): string {
  if (alert) return `${alert.level} ${alert.body} ${alert.fields}`;
  const briefed = message.split("\n\n").find((paragraph) => paragraph.startsWith("Source: "));
  return briefed?.replace(/^\w+:/gm, "") ?? message;
}

function readWords(runs: Runs, key: string): string {
  const job = runs.ledger.jobs.get(key);
  // A run whose file is damaged or gone is still found by its summary.
  const turns = attempt(() => runs.get(key).turns) ?? [];
  const asked = [{ alert: job?.alert, message: job?.message ?? "" }, ...turns].map(askedText);
  return [...new Set(splitWords(asked.join(" ")))].join(" ");
}

/** The runs that hold every word of the query, in any order and letter case. Oldest first. */
export async function searchRuns(
  runs: Runs,
  query: string,
  shownStatus: (run: Summary) => string,
): Promise<Summary[]> {
  const all = [...runs.ledger.runs.values()];
  const words = splitWords(query);
  if (words.length === 0) return all;
  const joined = Map.groupBy(runs.ledger.receipts.values(), ({ session_key }) => session_key);
  const found = [];
  let read = 0;
  for (const run of all) {
    const { session_key: key, title, level, source, status } = run;
    if (!cache.has(run)) {
      if (++read % READ_AT_ONCE === 0) await pause(0);
      cache.set(run, readWords(runs, key));
    }
    const fields = joined.get(key)?.map((receipt) => receipt.fields) ?? [];
    const shown = [source || "operator", shownStatus(run), run.refired_at ? "fired again" : ""];
    const summary = [title, key, level, status, ...shown, ...fields].join(" ");
    const text = `${summary.normalize("NFKC").toLowerCase()} ${cache.get(run)}`;
    if (words.every((word) => text.includes(word))) found.push(run);
  }
  return found;
}
