// What a search looks for, in two steps: the database narrows the rows down, and the text decides.
import { type RawBuilder, sql } from "kysely";

export interface Needle {
  /** A condition that every stored value with the text meets, JSON-escaped or not, and few others. */
  narrow(column: string): RawBuilder<boolean>;
  isIn(text: string): boolean;
}

const PHONE = /^[\s(]*\+?[\d\s()./\p{Pd}]+$/u;
const EMAIL = /^[^\s@]+@[^\s@]+$/;

/** What the digits of a phone number may have between them. */
const SPACING = "[\\s().\\/\\p{Pd}]{0,3}";

/** The most characters of an excerpt. */
const EXCERPT_LENGTH = 100;

/** What JSON escapes, and what has a case that SQLite does not know. */
const UNCERTAIN = /(?:["\\]|[^ -~])+/g;

function like(column: string, pieces: string[]): RawBuilder<boolean> {
  const literals = pieces.map((piece) => piece.replace(/[!%_]/g, "!$&").replace(UNCERTAIN, "%"));
  const pattern = `%${literals.join("%")}%`;
  return sql`lower(cast(${sql.ref(column)} as text)) like lower(${pattern}) escape '!'`;
}

/** A word in another script is all wildcards to `like`, so its first letter is asked for too. */
function narrowText(column: string, text: string): RawBuilder<boolean> {
  const [letter] = /(?![ -~])\p{L}/u.exec(text) ?? [];
  if (letter === undefined) {
    return like(column, [text]);
  }
  const cases = new Set([letter, letter.toUpperCase(), letter.toLowerCase()]);
  const holds = [...cases].map((form) => sql`${sql.ref(column)} like ${`%${form}%`}`);
  return sql`(${sql.join(holds, sql` or `)}) and ${like(column, [text])}`;
}

/** The digits that a phone number has however it is dialled: the last, without country or zero. */
function phoneDigits(text: string): string[] | undefined {
  const digits = PHONE.test(text) ? (text.match(/\d/g) ?? []) : [];
  if (digits.length < 8 || digits.length > 17) {
    return undefined;
  }
  const hasPrefix = text.includes("+") || digits[0] === "0";
  return hasPrefix
    ? digits.slice(-Math.min(9, digits.length - (digits[0] === "0" ? 1 : 2)))
    : digits;
}

function phoneNeedle(digits: string[]): Needle {
  const pattern = new RegExp(`${digits.join(SPACING)}(?!\\d)`, "u");
  return { narrow: (column) => like(column, digits), isIn: (text) => pattern.test(text) };
}

/** A piece of text in any case. A phone number is also found when it is spelt another way. */
export function textNeedle(text: string): Needle {
  const digits = phoneDigits(text);
  const phone = digits && phoneNeedle(digits);
  const lowered = text.toLowerCase();
  return {
    narrow: phone?.narrow ?? ((column) => narrowText(column, text)),
    isIn: (shown) => shown.toLowerCase().includes(lowered) || (phone?.isIn(shown) ?? false),
  };
}

/** A whole email address, which is not found inside a longer one, or a phone number. */
export function addressNeedle(address: string): Needle | undefined {
  if (!EMAIL.test(address)) {
    const digits = phoneDigits(address);
    return digits && phoneNeedle(digits);
  }
  // An exception may quote a URL, and some writers of JSON escape these two signs.
  const pieces = address.split(/[@+]/);
  const spelling = address
    .replace(/[\\^$.*?()[\]{}|/]/g, "\\$&")
    .replaceAll("+", "(?:\\+|%2b|\\\\+u002b)")
    .replace("@", "(?:@|%40|\\\\+u0040)");
  const start = "(?<=^|[^\\p{L}\\p{N}._+-]|\\\\[nrt]|%20)";
  const end = "(?![\\p{L}\\p{N}]|[.-][\\p{L}\\p{N}])";
  const pattern = new RegExp(start + spelling + end, "iu");
  return { narrow: (column) => like(column, pieces), isIn: (text) => pattern.test(text) };
}

/** The part of a long text around what `needle` finds, or else its start. */
export function excerptOf(text: string, needle?: Needle): string {
  let start = 0;
  const isFoundFrom = (at: number) => needle?.isIn(text.slice(at, at + EXCERPT_LENGTH)) ?? true;
  while (start + EXCERPT_LENGTH < text.length && !isFoundFrom(start)) {
    start += EXCERPT_LENGTH / 4;
  }
  const end = start + EXCERPT_LENGTH;
  const excerpt = text.slice(start, end).toWellFormed();
  return `${start > 0 ? "…" : ""}${excerpt}${end < text.length ? "…" : ""}`;
}

export function isEmail(text: string): boolean {
  return EMAIL.test(text);
}
