import { zoneOffset } from "../core/zones.js";

/** When a day such as "2030-01-31", or one some days later, starts in a zone. NaN if it is no day. */
export function startOfDay(day: string, timeZone: string, daysLater = 0): number {
  const date = new Date(`${day}T00:00:00Z`);
  if (Number.isNaN(date.getTime()) || date.toISOString().slice(0, 10) !== day) {
    return Number.NaN;
  }
  const midnight = date.setUTCDate(date.getUTCDate() + daysLater);
  const offsetAt = (time: number) => (zoneOffset(timeZone, time) ?? 0) * 1000;
  // The clocks may change between midnight there and midnight in UTC.
  return midnight - offsetAt(midnight - offsetAt(midnight));
}
