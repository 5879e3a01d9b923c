// A preview as a person reads it: on the card, in the console, or in an MCP client's question.
import type { Preview, PreviewLine } from "../core/types.js";
import { chooseText, localeOf, tagsOf } from "./local-text.js";

export interface Reader {
  /** A language tag, whose region decides the formats: "en-GB" and "en-US" differ. */
  language: string;
  /** An IANA name. Default: this machine's zone. */
  timeZone?: string | undefined;
}

export interface WordedLine {
  label: string;
  /** One text, or one for each item of a list. */
  values: string[];
}

const MOMENT: Intl.DateTimeFormatOptions = {
  weekday: "short",
  day: "numeric",
  month: "short",
  year: "numeric",
  hour: "numeric",
  minute: "2-digit",
  timeZoneName: "short",
};

/** One value of a line. No digit is rounded away, and a moment names its zone. */
export function formatValue(
  value: string | number | bigint,
  { currency, type }: Pick<PreviewLine, "currency" | "type">,
  { language, timeZone }: Reader,
): string {
  const locale = localeOf(language);
  if (typeof value !== "string") {
    // "min2" leaves a year or a flight number without a thousands separator.
    const style = currency ? { style: "currency", currency } : { useGrouping: "min2" };
    const options = { ...style, maximumFractionDigits: 20 } as Intl.NumberFormatOptions;
    return new Intl.NumberFormat(locale, options).format(value);
  }
  const moment = new Date(type === "timestamp" ? value : Number.NaN);
  return Number.isNaN(moment.getTime())
    ? value
    : moment.toLocaleString(locale, { ...MOMENT, timeZone });
}

export function formatPreview({ lines }: Pick<Preview, "lines">, reader: Reader): WordedLine[] {
  return lines.map((line) => ({
    label: chooseText(line.label, reader.language),
    values: [line.value].flat().map((value) => formatValue(value, line, reader)),
  }));
}

/** As plain text, one line each. A record's own line break cannot pass for another line. */
export function previewText(preview: Pick<Preview, "lines">, reader: Reader): string {
  const colon = tagsOf(reader.language).includes("fr") ? "\u00a0: " : ": ";
  return formatPreview(preview, reader)
    .map(({ label, values }) => label + colon + values.join("; "))
    .map((line) => line.replace(/[\p{Cc}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]+/gu, " "))
    .join("\n");
}
