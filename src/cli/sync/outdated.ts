import { type LockedSource, readLock, requirePinned } from "../../bundle/lock/lock.ts";
import { fetchResult } from "../../bundle/sources/fetched.ts";
import { type FetchResult, problemRefusal, repinCommand } from "../../bundle/sources/request.ts";
import { pinId } from "../../bundle/sources/source.ts";
import { bold, columns, green, type Output, red, yellow } from "../../terminal/output.ts";
import { shellQuote } from "../../text/strings.ts";
import { printJson, printRefusals } from "../bundle/report.ts";
import type { Context } from "../command.ts";

function compare(name: string, entry: LockedSource, { pin, newerTag, problem }: FetchResult) {
  const [pinned, latest] = [pinId(entry), pin && pinId(pin)];
  const change = latest === pinned ? undefined : entry.commit ? "branch-moved" : "files-changed";
  const status = problem?.reason ?? change ?? (newerTag ? "newer-tag" : "current");
  return {
    name,
    source: entry.source,
    ref: entry.ref,
    version: entry.version,
    status,
    pinned,
    latest,
    newerTag,
  };
}

type Row = ReturnType<typeof compare>;

function upgradeCommand({ name, source: location, status, newerTag }: Row): string | undefined {
  if (status === "branch-moved" || status === "files-changed") {
    return `keryx sync --upgrade ${shellQuote(name)}`;
  }
  return status === "newer-tag" ? repinCommand({ name, source: { location, ref: newerTag } }) : undefined;
}

function printRows(out: Output, rows: readonly Row[]): void {
  out.line(columns([
    ["NAME", "REF", "PINNED", "LATEST", "STATUS"].map(bold),
    ...rows.map((row) => [
      row.name,
      row.ref?.slice(0, 30) ?? "",
      row.pinned.slice(0, 12),
      (row.status === "newer-tag" ? row.newerTag : row.latest?.slice(0, 12)) ?? "",
      (row.status === "current" ? green : upgradeCommand(row) ? yellow : red)(row.status),
    ]),
  ]));
  const commands = rows.flatMap((row) => upgradeCommand(row) ?? []);
  if (commands.length === 0) return;
  out.note(["\nTo upgrade, or with --dry-run to see what would change:", ...commands].join("\n    "));
}

export async function outdated(
  { names, json }: { names: string[]; json: boolean },
  context: Context,
): Promise<number> {
  const { out } = context;
  const lock = await readLock(context);
  requirePinned(lock, names);
  const asked = [...lock.sources].filter(([name]) => names.length === 0 || names.includes(name));
  if (asked.length > 0 && context.fetched.size === 0) {
    context.requestFetch(asked.map(([name]) => name));
    return 0;
  }
  const sources = asked.map(([name, entry]) => compare(name, entry, fetchResult(context, name)));
  const refusals = [...context.fetched.values()].flatMap(({ problem }) =>
    problem ? problemRefusal(problem) : []
  );
  if (json) return printJson(out, { sources, refusals });
  if (sources.length > 0) printRows(out, sources);
  else out.line("No source is pinned. Add one with `keryx add <source>`.");
  return printRefusals(out, refusals);
}
