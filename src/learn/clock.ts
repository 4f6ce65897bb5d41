// Deleting events, decay and expiry cannot be undone, so they do not follow a clock that has just jumped ahead.
// A wrong clock and a long pause look alike at first; only the pause still holds a day later.
import { DAY_MS } from "../store/days.ts";
import type { Host } from "../store/host.ts";
import { parseFields } from "../store/jsonl.ts";
import { clockJumpPath, extractMarkPath, lessonsDir, observationsDir } from "../store/layout.ts";
import { SCOPES } from "../store/roots.ts";

const JUMP_DAYS = 90;

/** The time of the last use, if `now` lies implausibly far after it. Use in the last day shares `now`'s clock. */
function findJump(uses: readonly number[], now: number): number | undefined {
  const last = uses.filter((time) => time <= now - DAY_MS).reduce((a, b) => Math.max(a, b), -Infinity);
  return Number.isFinite(last) && now - last > JUMP_DAYS * DAY_MS ? last : undefined;
}

/** When events and lessons were written, and when the last extract ran. */
function listUses({ system, roots }: Host): number[] {
  const mark = parseFields(system.readText(extractMarkPath(roots)));
  const dirs = [observationsDir(roots), ...SCOPES.map((scope) => lessonsDir(roots, scope))];
  const written = dirs.flatMap((dir) =>
    system.list(dir).filter(({ kind }) => kind === "file")
      .flatMap(({ name }) => system.stat(`${dir}/${name}`)?.mtime?.getTime() ?? [])
  );
  return [...written, Date.parse(String(mark.at))];
}

interface AgingTime {
  /** What ages are measured against. */
  agedAt: Date;
  /** Set while that is the last use, and not now. */
  agingHeld?: string;
}

/** Needs read access to both learning folders and, unless `dryRun`, write access to the project's. */
export function settleAgingTime(host: Host, { dryRun = false } = {}): AgingTime {
  const { system, roots } = host;
  const now = host.now().getTime();
  // Both sides of the jump that an earlier run noted. A time in the future shows that its clock was wrong.
  const noted = system.readText(clockJumpPath(roots))?.trim().split("\n").map(Date.parse) ?? [];
  const past = noted.every((time) => time <= now) ? noted : [];
  const last = findJump([...listUses(host), ...past], now);
  if (last === undefined) {
    if (!dryRun && past.length < noted.length) system.remove(clockJumpPath(roots));
    return { agedAt: new Date(now) };
  }
  if (!dryRun && !past.some((time) => time > last)) {
    const sides = [last, now].map((time) => `${new Date(time).toISOString()}\n`);
    system.write(clockJumpPath(roots), sides.join(""));
  }
  const days = Math.floor((now - last) / DAY_MS);
  return {
    agedAt: new Date(last),
    agingHeld: `The clock is ${days} days past the last use of keryx here. In case it is wrong, ` +
      "events and lessons do not age by those days until tomorrow.",
  };
}
