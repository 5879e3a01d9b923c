// Named time zones. The core has no database of them, and every JavaScript runtime does.

const OFFSET = /([+-])(\d\d):(\d\d)(?::(\d\d))?$/;

/** Making a format takes far longer than using it, and a site has few zones. */
const MAX_FORMATS = 64;
const formats = new Map<string, Intl.DateTimeFormat>();

/** The seconds that `zone` is ahead of UTC at an instant, or null if there is no such zone. */
export function zoneOffset(zone: string, at: number): number | null {
  let format = formats.get(zone);
  try {
    format ??= new Intl.DateTimeFormat("en-US", { timeZone: zone, timeZoneName: "longOffset" });
  } catch {
    return null;
  }
  if (formats.size < MAX_FORMATS) {
    formats.set(zone, format);
  }
  // UTC itself may be written as a bare "GMT".
  const [, sign, hours = 0, minutes = 0, seconds = 0] = OFFSET.exec(format.format(at)) ?? [];
  return (sign === "-" ? -1 : 1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
}
