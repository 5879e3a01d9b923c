// The date and time, for a model, which has no clock. They go into the history, before a message:
// in the system prompt they would spoil the provider's cache and its thinking blocks. They are not
// labelled data, since a small model copies the "OK." that follows it in place of an answer.
import { stringifyJson } from "../../core/json.js";
import type { Message, UserInput } from "../../core/wire-types.js";
import { MOMENT_MS } from "../limits.js";

/** What `momentOf` writes, as a whole string in a history's JSON. */
const TOLD = /"\[Visitor's clock: today is \w+ (\S+), (\S+) \((\S+), ([^\s"]+)\)\]"/g;

export function localZone(): string {
  return new Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC";
}

function clockOf(now: number, timeZone: string): { time: string; offset: string } {
  const format = new Intl.DateTimeFormat("en", {
    timeZone,
    timeZoneName: "longOffset",
    weekday: "long",
    year: "numeric",
    month: "2-digit",
    day: "2-digit",
    hour: "2-digit",
    minute: "2-digit",
    hourCycle: "h23",
  });
  const parts = format.formatToParts(now).map(({ type, value }) => [type, value]);
  const { weekday, year, month, day, hour, minute, timeZoneName } = Object.fromEntries(parts);
  const offset = timeZoneName.slice("GMT".length) || "+00:00";
  return { time: `${weekday} ${year}-${month}-${day}, ${hour}:${minute}`, offset };
}

/** The visitor's offset from UTC, such as "+02:00". */
export function localOffset(now = Date.now(), timeZone = localZone()): string {
  return clockOf(now, timeZone).offset;
}

/** Throws if the zone is not known. */
export function momentOf(now: number, timeZone: string): { text: string } {
  const { time, offset } = clockOf(now, timeZone);
  return { text: `[Visitor's clock: today is ${time} (${offset}, ${timeZone})]` };
}

/**
 * `inputs` with the present moment before the visitor's words, unless `history` has one that is
 * recent, of today and in this zone.
 */
export function withMoment(history: Message[], inputs: UserInput[], timeZone: string): UserInput[] {
  const now = Date.now();
  const moment = momentOf(now, timeZone);
  const [, date, time, offset, zone] = [...stringifyJson(history).matchAll(TOLD)].at(-1) ?? [];
  const isRecent = Math.abs(now - Date.parse(`${date}T${time}${offset}`)) < MOMENT_MS;
  const isKnown = isRecent && zone === timeZone && moment.text.includes(`${date}`);
  const first = inputs.find((input) => "text" in input);
  return inputs.flatMap((input) => (input === first && !isKnown ? [moment, input] : input));
}
