/** Whether a record can hold this time: from 1970 on, with a year of four digits. False for `NaN`. */
export function isStorableTime(ms: number): boolean {
  return ms >= 0 && ms < Date.UTC(10_000, 0);
}
