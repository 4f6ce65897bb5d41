import { UsageError } from "../../refusal.ts";
import { isCalendarDay } from "../../store/days.ts";

/** Checks the value of `--since`. */
export function checkDay(day: string | undefined): void {
  if (day === undefined || isCalendarDay(day)) return;
  throw new UsageError(
    `--since ${day} is not a valid date`,
    "Write it as YYYY-MM-DD, such as 2026-01-31.",
  );
}
