import type { Host } from "../../store/host.ts";
import type { Scope } from "../../store/roots.ts";
import { readTallies } from "./ledger.ts";
import type { GuardCount } from "./stops.ts";
import { type Count, sumCounts } from "./tally.ts";

/** With fewer sessions than this on either side, no comparison is made. */
export const MIN_SESSIONS = 3;
const SIGNIFICANCE = 0.05;

type Verdict = "fewer" | "more" | "unchanged" | "too-little-data" | "not-measurable";
export type PeriodCount = Count & { perSession: number | null };

export interface Impact {
  id: string;
  scope: Scope;
  trigger: string;
  action: string;
  acceptedAt: string;
  verdict: Verdict;
  before?: PeriodCount;
  after?: PeriodCount;
  /** Whether a difference this large in the sessions with the mistake could well arise by luck. */
  couldBeChance?: boolean;
  /** Absent if the guard has not acted on it lately. */
  guard?: GuardCount;
}

function countPeriod(days: Record<string, Count>): PeriodCount {
  const count = sumCounts(Object.values(days));
  return { ...count, perSession: count.sessions > 0 ? count.mistakes / count.sessions : null };
}

function logChoose(n: number, k: number): number {
  let total = 0;
  for (let i = 1; i <= k; i++) total += Math.log((n - k + i) / i);
  return total;
}

/** Fisher's exact test: the chance that the `better` side gets so few of the sessions with the mistake. */
function pValue(better: Count, worse: Count): number {
  const hits = better.sessionsWithMistake + worse.sessionsWithMistake;
  let chance = 0;
  for (let k = Math.max(0, hits - worse.sessions); k <= better.sessionsWithMistake; k++) {
    chance += Math.exp(
      logChoose(better.sessions, k) + logChoose(worse.sessions, hits - k) -
        logChoose(better.sessions + worse.sessions, hits),
    );
  }
  return chance;
}

function compare(before: PeriodCount, after: PeriodCount): Pick<Impact, "verdict" | "couldBeChance"> {
  if (Math.min(before.sessions, after.sessions) < MIN_SESSIONS) return { verdict: "too-little-data" };
  if (after.perSession === before.perSession) return { verdict: "unchanged" };
  const fewer = after.perSession! < before.perSession!;
  const chance = fewer ? pValue(after, before) : pValue(before, after);
  return { verdict: fewer ? "fewer" : "more", couldBeChance: chance > SIGNIFICANCE + 1e-9 };
}

/** How often each accepted lesson's mistake was made per session, before and after it was accepted. */
export function measureImpact(host: Host): Impact[] {
  return readTallies(host).map(({ lesson: { id, scope, trigger, action, acceptedAt }, tally, guard }) => {
    const lesson = { id, scope, trigger, action, acceptedAt, guard };
    if (!tally) return { ...lesson, verdict: "not-measurable" };
    const [before, after] = [countPeriod(tally.before), countPeriod(tally.after)];
    return { ...lesson, ...compare(before, after), before, after };
  });
}
