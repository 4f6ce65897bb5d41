export const DAY_MS = 86_400_000;

/** The UTC day, `days` after the given time. */
export function utcDay(time: Date, days = 0): string {
  return new Date(time.getTime() + days * DAY_MS).toISOString().slice(0, 10);
}
