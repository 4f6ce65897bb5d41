// The spending limit. It counts only ended turns, so it is a lower bound, and says how many had no price.
import { count } from "../../text/strings.ts";
import type { ProbeContext } from "../context.ts";
import type { Summary } from "./records.ts";

const BUCKETS = 24;

/** Sums of prices gather floating-point error, which must not decide whether a budget is reached. */
export const dollars = (amount: number): number => Math.round(amount * 1e9) / 1e9;

/** What the turns that ended after `from` add up to, and when the oldest of them ended. */
function sumSpend(runs: Iterable<Summary>, from: number, to: number) {
  const width = (to - from) / BUCKETS;
  const spend = {
    spent_usd: 0,
    unpriced_turns: 0,
    investigations: 0,
    ruled_useful: 0,
    ruled_useless: 0,
    input_tokens: 0,
    cache_read_tokens: 0,
    /** The window in equal parts, oldest first. */
    series: Array.from({ length: BUCKETS }, (_, at) => (
      { start: from + at * width, spent_usd: 0, turns: 0, unpriced_turns: 0 }
    )),
  };
  let oldest = Infinity;
  for (const run of runs) {
    let counted = false;
    for (const [at, cost, input, cached] of run.turns) {
      if (at <= from) continue;
      counted = true;
      oldest = Math.min(oldest, at);
      const bucket = spend.series[Math.min(BUCKETS - 1, Math.floor((at - from) / width))]!;
      bucket.turns++;
      for (const sum of [spend, bucket]) {
        if (cost === null) sum.unpriced_turns++;
        else sum.spent_usd = dollars(sum.spent_usd + cost);
      }
      spend.input_tokens += input;
      spend.cache_read_tokens += cached;
    }
    if (!counted || (run.failure === "budget" && run.turns.length === 1)) continue;
    spend.investigations++;
    if (run.ruling === "useful") spend.ruled_useful++;
    if (run.ruling === "useless") spend.ruled_useless++;
  }
  return { spend, oldest };
}

/** When the newest turn ended that, with those after it, still fills the budget. */
function findLastBlocking(runs: Iterable<Summary>, from: number, budgetUsd: number): number | undefined {
  const turns = [...runs].flatMap((run) => run.turns.filter(([at]) => at > from)).sort(([a], [b]) => b - a);
  let spent = 0;
  return turns.find(([, cost]) => (spent = dollars(spent + (cost ?? 0))) >= budgetUsd)?.[0];
}

export type BudgetReport = ReturnType<Budget["report"]>;

export class Budget {
  /** Cached: every event asks, and the sum changes only when a turn ends or leaves the window. */
  private known?: { spent: number; until: number };

  constructor(private readonly probe: ProbeContext, private readonly runs: ReadonlyMap<string, Summary>) {}

  /** Call when a turn that cost something has ended. */
  charged(): void {
    this.known = undefined;
  }

  exhausted(): boolean {
    const { budgetUsd } = this.probe.settings;
    if (budgetUsd === 0) return false;
    const { known } = this;
    const spent = known && this.probe.now() < known.until ? known.spent : this.spend().spent_usd;
    return spent >= budgetUsd;
  }

  report() {
    const { budgetUsd, budgetWindowHours } = this.probe.settings;
    const spend = this.spend();
    const tokens = spend.input_tokens + spend.cache_read_tokens;
    const window = budgetWindowHours * 3600;
    const exhausted = budgetUsd > 0 && spend.spent_usd >= budgetUsd;
    const blocking = exhausted && findLastBlocking(this.runs.values(), this.probe.now() - window, budgetUsd);
    const limit = {
      budget_usd: budgetUsd,
      remaining_usd: dollars(Math.max(0, budgetUsd - spend.spent_usd)),
      exhausted,
      /** When alerts are investigated again, if nothing more is spent. */
      resumes_at: blocking ? blocking + window : undefined,
    };
    return {
      enabled: budgetUsd > 0,
      window_hours: budgetWindowHours,
      ...budgetUsd > 0 ? limit : undefined,
      cache_hit_ratio: tokens ? spend.cache_read_tokens / tokens : null,
      worth: `${count(spend.investigations, "investigation")} for $${spend.spent_usd.toFixed(2)}: ` +
        `${spend.ruled_useful} ruled useful, ${spend.ruled_useless} not`,
      ...spend,
    };
  }

  private spend() {
    const now = this.probe.now();
    const window = this.probe.settings.budgetWindowHours * 3600;
    const { spend, oldest } = sumSpend(this.runs.values(), now - window, now);
    this.known = { spent: spend.spent_usd, until: oldest + window };
    return spend;
  }
}
