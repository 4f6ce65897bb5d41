export const DAY_MS = 86_400_000;

/** The UTC day, `days` after the given time. */
export function utcDay(time: Date, days = 0): string {
  return new Date(time.getTime() + days * DAY_MS).toISOString().slice(0, 10);
}

/** Whether the text is a day of the calendar, as YYYY-MM-DD. February 30 parses, but rolls over into March. */
export function isCalendarDay(day: string): boolean {
  return new Date(`${day}T00:00:00Z`).toJSON()?.slice(0, 10) === day;
}

/** Whether a record can hold this time: from 1970 on, with a year of four digits. False for `NaN`. */
export function isStorableTime(ms: number): boolean {
  return ms >= 0 && ms < Date.UTC(10_000, 0);
}
