// Between RFC 3339 and what date and time inputs hold, which is the visitor's wall clock.

const twoDigits = (number: number) => String(number).padStart(2, "0");

/** The visitor's offset at that moment, such as "+02:00". It changes with summer time. */
export function offsetAt(moment: Date): string {
  const minutes = -Math.round(moment.getTimezoneOffset());
  const size = Math.abs(minutes);
  return `${minutes < 0 ? "-" : "+"}${twoDigits(Math.floor(size / 60))}:${twoDigits(size % 60)}`;
}

/** What a datetime-local input shows for `text`, or undefined if it could not show all of it. */
export function toWallClock(text: string): string | undefined {
  const moment = new Date(text);
  const isPlain = /^\d{4}-\d\d-\d\dT\d\d:\d\d:[0-5]\d(\.0+)?(Z|[+-]\d\d:\d\d)$/i.test(text);
  if (!isPlain || Number.isNaN(moment.getTime())) {
    return undefined;
  }
  const shifted = new Date(moment.getTime() - moment.getTimezoneOffset() * 60_000);
  return shifted.toISOString().replace(/(:00)?\.000Z$/, "");
}

/** Inputs leave out zero seconds, which RFC 3339 requires. */
export function withSeconds(clock: string): string {
  return /(^|T)\d\d:\d\d$/.test(clock) ? `${clock}:00` : clock;
}

/** Whether the visitor's clocks jump over that time, as summer time begins. */
export function isSkipped(clock: string): boolean {
  return !clock.includes(`T${new Date(clock).toTimeString().slice(0, 5)}`);
}

export function fromWallClock(clock: string): string {
  return withSeconds(clock) + offsetAt(new Date(clock));
}
