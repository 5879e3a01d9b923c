// Reads a number as a person types it. Text that could mean two numbers is not read at all.

/** "1.500" or "1,500": one and a half in some places, fifteen hundred in others. */
const AMBIGUOUS = /^[1-9]\d{0,2}[.,]\d{3}$/;

const PARTS = /^([+-]?)([\d., ']*?)(?:([.,])(\d+))?(e[+-]?\d+)?$/i;

function marksOf(locale: string): { group: string; decimal: string } {
  const written = (12345.6).toLocaleString(locale, { numberingSystem: "latn" });
  return { group: written.charAt(2), decimal: written.at(-2) === "," ? "," : "." };
}

/** A JSON number's own digits, with the locale's decimal mark. */
export function writeNumber(text: string, locale: string): string {
  return text.replace(".", marksOf(locale).decimal);
}

/** The digits of "1 234 567" or India's "12,34,567", or undefined if it is grouped otherwise. */
function ungroup(whole: string, group: string): string | undefined {
  const mark = /\D/.exec(whole)?.[0];
  if (!mark) {
    return whole;
  }
  const isGrouped = /^[1-9]\d{0,2}(_\d{3})+$|^[1-9]\d?(_\d\d)+_\d{3}$/.test(
    whole.replaceAll(mark, "_"),
  );
  return isGrouped && [group, " ", "'"].includes(mark) ? whole.replaceAll(mark, "") : undefined;
}

/** JSON text with the digits that were typed, or undefined. */
export function readNumber(typed: string, locale: string, isInteger: boolean): string | undefined {
  const { group, decimal } = marksOf(locale);
  const text = typed
    .trim()
    .replace(/\s/g, " ")
    .replace(/[\uff0b-\uff19]/g, (wide) => wide.normalize("NFKC"))
    .replace("\u2212", "-")
    .replaceAll("’", "'")
    // Arabic and Persian digits, whose code points end in their value.
    .replace(/[\u0660-\u0669\u06f0-\u06f9]/g, (digit) => String(digit.charCodeAt(0) % 16));
  const [, sign, whole = "", mark = "", fraction = "", exponent = ""] = PARTS.exec(text) ?? [];
  const unsigned = whole + mark + fraction;

  let digits = ungroup(unsigned, group);
  if (digits === undefined && mark && !whole.includes(mark)) {
    // A phone's keypad may offer only the other mark, so that is read where it cannot mislead.
    const isClear = mark === decimal && !isInteger ? true : !AMBIGUOUS.test(unsigned);
    const units = ungroup(whole, group);
    digits = isClear && units !== undefined ? `${units || 0}.${fraction}` : undefined;
  }
  return digits
    ? (sign === "-" ? "-" : "") + digits.replace(/^0+(?=\d)/, "") + exponent
    : undefined;
}
