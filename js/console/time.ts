function offsetAt(time: number, timeZone: string): number {
  const text = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" }).format(time);
  const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(text) ?? [];
  return (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
}

/** When a day such as "2030-01-31", or one some days later, starts in a zone. NaN if it is no day. */
export function startOfDay(day: string, timeZone: string, daysLater = 0): number {
  const date = new Date(`${day}T00:00:00Z`);
  if (Number.isNaN(date.getTime()) || date.toISOString().slice(0, 10) !== day) {
    return Number.NaN;
  }
  const midnight = date.setUTCDate(date.getUTCDate() + daysLater);
  // The clocks may change between midnight there and midnight in UTC.
  return midnight - offsetAt(midnight - offsetAt(midnight, timeZone), timeZone);
}
