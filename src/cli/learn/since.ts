import { UsageError } from "../../refusal.ts";

/** Checks the value of `--since`. */
export function checkDay(day: string | undefined): void {
  // A date such as February 30 parses, but rolls over into the next month.
  if (day === undefined || new Date(`${day}T00:00:00Z`).toJSON()?.slice(0, 10) === day) return;
  throw new UsageError(
    `--since ${day} is not a valid date`,
    "Write it as YYYY-MM-DD, such as 2026-01-31.",
  );
}
