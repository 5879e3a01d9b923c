// The date and time, for a model, which has no clock. They go into the history, before a message:
// in the system prompt they would spoil the provider's cache and its thinking blocks. They are
// plain text, since labelled data is followed by an "OK." that a small model would copy.
import { parseJson, stringifyJson } from "../../core/json.js";
import type { Message, UserInput } from "../../core/wire-types.js";
import { MOMENT_MS } from "../limits.js";

/** What `momentOf` writes, as a whole string in a history's JSON. */
const CLOCK_LINE = /"\[Visitor's clock: [^"]* It is now (\S+) \(([^\s"]+)\)\]"/g;

export function localZone(): string {
  return new Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC";
}

/** The time in RFC 3339, to the minute. */
function clockOf(now: number, timeZone: string): string {
  const format = new Intl.DateTimeFormat("en", {
    timeZone,
    timeZoneName: "longOffset",
    year: "numeric",
    month: "2-digit",
    day: "2-digit",
    hour: "2-digit",
    minute: "2-digit",
    hourCycle: "h23",
  });
  const parts = format.formatToParts(now).map(({ type, value }) => [type, value]);
  const { year, month, day, hour, minute, timeZoneName } = Object.fromEntries(parts);
  const offset = timeZoneName.slice("GMT".length) || "+00:00";
  return `${year}-${month}-${day}T${hour}:${minute}:00${offset}`;
}

/** The visitor's offset from UTC, such as "+02:00". */
export function localOffset(now = Date.now(), timeZone = localZone()): string {
  return clockOf(now, timeZone).slice(-6);
}

/**
 * The line that tells the model the time. It includes tomorrow's date and an RFC 3339 time, since a
 * small model can copy those but not work them out. Throws if the zone is not known.
 */
export function momentOf(now: number, timeZone: string): { text: string } {
  const clock = clockOf(now, timeZone);
  const [today, tomorrow] = [0, 1].map((ahead) => {
    const day = new Date(clock.slice(0, 10));
    day.setUTCDate(day.getUTCDate() + ahead);
    const weekday = day.toLocaleDateString("en", { weekday: "long", timeZone: "UTC" });
    return `${weekday} ${day.toISOString().slice(0, 10)}`;
  });
  const days = `today is ${today} and tomorrow is ${tomorrow}`;
  return { text: `[Visitor's clock: ${days}. It is now ${clock} (${timeZone})]` };
}

/** `history` as it would be had the visitor's clock shown another time, for a trial of the model. */
export function atMoment(history: Message[], now: number, timeZone: string): Message[] {
  const moment = stringifyJson(momentOf(now, timeZone).text);
  return parseJson(stringifyJson(history).replace(CLOCK_LINE, () => moment)) as Message[];
}

/**
 * `inputs` with the present moment before the visitor's words, unless `history` has one that is
 * recent, of today and in this zone.
 */
export function withMoment(history: Message[], inputs: UserInput[], timeZone: string): UserInput[] {
  const now = Date.now();
  const [, lastClock = "", zone] = [...stringifyJson(history).matchAll(CLOCK_LINE)].at(-1) ?? [];
  const isRecent = Math.abs(now - Date.parse(lastClock)) < MOMENT_MS;
  const isToday = lastClock.startsWith(clockOf(now, timeZone).slice(0, 10));
  const isKnown = isRecent && isToday && zone === timeZone;
  const first = inputs.find((input) => "text" in input);
  return inputs.flatMap((input) =>
    input === first && !isKnown ? [momentOf(now, timeZone), input] : input,
  );
}
