// The lines of a preview or a view, in a person's language and formats.
import type { Item, Preview, PreviewLine } from "../core/types.js";
import { chooseText, type LocalText, localeOf, tagsOf } from "./local-text.js";

export interface Reader {
  /** A language tag, whose region decides the formats: "en-GB" and "en-US" differ. */
  language: string;
  /** An IANA name. Default: this machine's zone. */
  timeZone?: string | undefined;
}

/** Where lines are shown, which decides the addresses that they may keep. */
export interface Site {
  /** The page's own origin. Without one, paths and pictures are left out. */
  origin?: string | undefined;
  /** The manifest's `links`. */
  links?: readonly string[] | undefined;
}

/** An item whose every member is text to show, or an address that is safe to use. */
export type WordedItem = { text: string } & { [Key in keyof Item]?: string };

export interface WordedLine {
  label: string;
  /** One text, or one for each item of a list. */
  values: string[];
  /** The same values in their parts, if any of them is an item. */
  items?: WordedItem[];
  /** The last amount that stands alone on its line, which is the sum. */
  isTotal?: true;
}

const DATE: Intl.DateTimeFormatOptions = {
  weekday: "short",
  day: "numeric",
  month: "short",
  year: "numeric",
};
const TIME: Intl.DateTimeFormatOptions = {
  hour: "numeric",
  minute: "2-digit",
  timeZoneName: "short",
};
const TIMESTAMP = /^\d{4}-\d\d-\d\d(T.+)?$/i;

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
  const [timestamp, time] = (type && TIMESTAMP.exec(value)) || [];
  const moment = new Date(timestamp ?? Number.NaN);
  // A date alone is read as midnight in UTC, and is the same day everywhere.
  const options = time ? { ...DATE, ...TIME, timeZone } : { ...DATE, timeZone: "UTC" };
  return Number.isNaN(moment.getTime()) ? value : moment.toLocaleString(locale, options);
}

function formatItem(item: Item, line: PreviewLine, reader: Reader & Site): WordedItem {
  const { origin, links = [] } = reader;
  const words = (text: LocalText) =>
    formatValue(chooseText(text, reader.language), { type: line.type }, reader);
  const [url, image] = [item.url, item.image].map((address) =>
    address && URL.canParse(address, origin) ? new URL(address, origin) : undefined,
  );
  const isLink = url && (url.protocol === "https:" || url.origin === origin);
  // Unlike a link, a picture is fetched without a click.
  const isPicture = image && origin && [origin, ...links].includes(image.origin);
  return {
    text: words(item.text),
    ...(item.detail && { detail: words(item.detail) }),
    ...(item.amount !== undefined && { amount: formatValue(item.amount, line, reader) }),
    ...(isLink && { url: url.href }),
    ...(isPicture && { image: image.href }),
  };
}

function itemText({ text, detail, amount }: WordedItem): string {
  return [text, detail && `(${detail})`, amount && `– ${amount}`].filter(Boolean).join(" ");
}

export function formatPreview(
  { lines }: Pick<Preview, "lines">,
  reader: Reader & Site,
): WordedLine[] {
  const total = lines.findLast(({ value, currency }) => currency && typeof value !== "object");
  return lines.flatMap((line) => {
    const values = [line.value].flat();
    const items = values.map((value) =>
      typeof value === "object"
        ? formatItem(value, line, reader)
        : { text: formatValue(value, line, reader) },
    );
    const worded: WordedLine = {
      label: chooseText(line.label, reader.language),
      values: items.map(itemText),
      ...(values.some((value) => typeof value === "object") && { items }),
      ...(line === total && { isTotal: true }),
    };
    return items.length > 0 ? worded : [];
  });
}

/** As plain text, one line each. A record's own line break cannot pass for another line. */
export function previewText(preview: Pick<Preview, "lines">, reader: Reader): string {
  const colon = tagsOf(reader.language).includes("fr") ? "\u00a0: " : ": ";
  return formatPreview(preview, reader)
    .map(({ label, values }) => label + colon + values.join("; "))
    .map((line) => line.replace(/[\p{Cc}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]+/gu, " "))
    .join("\n");
}
