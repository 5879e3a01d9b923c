// JSON in JavaScript without losing digits. The core does the strict reading; this only converts.

/** Up to 15 digits survive a double, so only text that matches this can hold a bigint. */
const MAY_LOSE_DIGITS = /[\d.]{16}|\d[eE]\+?\d{3}/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const NUMBER_PARTS = /^(-?\d+)(?:\.(\d+))?(?:[eE]([+-]?\d+))?$/;

/** The core refuses longer integers, and converting them would take more than linear time. */
const MAX_DIGITS = 1000;

type Container = Record<string, unknown>;

/** The integer that a JSON number stands for, unless it is a fraction or absurdly long. */
function wholeValue(number: string): bigint | undefined {
  const [, whole = "", fraction = "", exponent = "0"] = NUMBER_PARTS.exec(number) ?? [];
  const shift = Number(exponent) - fraction.length;
  if (!whole || number.length > MAX_DIGITS || Math.abs(shift) > MAX_DIGITS) {
    return undefined;
  }
  const digits = BigInt(whole + fraction);
  const scale = 10n ** BigInt(Math.abs(shift));
  if (shift >= 0) {
    return digits * scale;
  }
  return digits % scale === 0n ? digits / scale : undefined;
}

/** Writes a number that must be a bigint as a string of its digits, and leaves other tokens. */
function quoteIfBig(token: string): string {
  const rounded = Number(token);
  if (!(Math.abs(rounded) > Number.MAX_SAFE_INTEGER)) {
    return token;
  }
  const exact = wholeValue(token);
  const isFaithfulFloat = /[.eE]/.test(token) && exact === wholeValue(String(rounded));
  return exact === undefined || isFaithfulFloat ? token : `"${exact}"`;
}

/**
 * `JSON.parse`, except that an integer beyond 2^53 is a bigint. One written as a float, such as
 * `6.02e23`, stays a number if that loses none of its digits. `__proto__` is an ordinary key.
 */
export function parseJson(text: string): unknown {
  const value: unknown = JSON.parse(text);
  if (!MAY_LOSE_DIGITS.test(text)) {
    return value;
  }
  // The two readings differ exactly where a big integer stands, so no marker is needed.
  const root = { value };
  const quoted = { value: JSON.parse(text.replace(STRING_OR_NUMBER, quoteIfBig)) };
  const pending: [Container, Container][] = [[root, quoted]];
  for (const [target, twin] of pending) {
    for (const [key, content] of Object.entries(target)) {
      if (typeof content === "number" && typeof twin[key] === "string") {
        target[key] = BigInt(twin[key]);
      } else if (typeof content === "object" && content !== null) {
        pending.push([content as Container, twin[key] as Container]);
      }
    }
  }
  return root.value;
}

/** What JSON makes of a value: undefined if it is left out. */
export function jsonView(value: unknown, key: string): unknown {
  if (typeof value !== "object" || value === null) {
    return typeof value === "function" || typeof value === "symbol" ? undefined : value;
  }
  if ("toJSON" in value && typeof value.toJSON === "function") {
    return value.toJSON(key);
  }
  if (value instanceof Map) {
    return Object.fromEntries(value);
  }
  if (value instanceof String || value instanceof Number || value instanceof Boolean) {
    return value.valueOf();
  }
  return value instanceof Set ? [...value] : value;
}

/** Writes until the text is longer than `maxLength` or nested deeper than `maxDepth`. */
export class Writer {
  text = "";
  stopped = false;
  /** The containers around the value being written, by depth. */
  private readonly open: object[] = [];

  constructor(
    private readonly maxLength: number,
    private readonly maxDepth: number,
    private readonly writeNumber: (value: number) => string,
    private readonly viewOf = jsonView,
  ) {}

  write(view: unknown, depth: number): void {
    if (typeof view === "object" && view !== null) {
      const isArray = Array.isArray(view);
      this.text += isArray ? "[" : "{";
      this.stopped = depth >= this.maxDepth;
      this.open[depth] = view;
      if (this.open.indexOf(view) < depth) {
        // A cycle is endlessly deep. Following it would write its content again at every level.
        this.text += `${isArray ? "" : '"":'}${"[".repeat(this.maxDepth)}`;
        this.stopped = true;
      }
      if (isArray) {
        this.writeItems(view, depth + 1);
      } else {
        this.writeMembers(view as Container, depth + 1);
      }
    } else if (typeof view === "string") {
      this.text += JSON.stringify(view.slice(0, this.maxLength));
    } else {
      this.text += typeof view === "number" ? this.writeNumber(view) : String(view ?? null);
    }
    this.stopped ||= this.text.length > this.maxLength;
  }

  private writeItems(items: unknown[], depth: number): void {
    for (let index = 0; index < items.length && !this.stopped; index++) {
      this.text += index > 0 ? "," : "";
      this.write(this.viewOf(items[index], String(index)), depth);
    }
    this.text += this.stopped ? "" : "]";
  }

  private writeMembers(members: Container, depth: number): void {
    let separator = "";
    for (const key of Object.keys(members)) {
      const view = this.stopped ? undefined : this.viewOf(members[key], key);
      if (view !== undefined) {
        this.text += `${separator}${JSON.stringify(key)}:`;
        separator = ",";
        this.write(view, depth);
      }
    }
    this.text += this.stopped ? "" : "}";
  }
}

/** Far beyond any real value, and well short of what would exhaust the stack or the heap. */
const MAX_LENGTH = 2 ** 27;
const MAX_DEPTH = 1000;

/**
 * `JSON.stringify`, except that a bigint is written as a number, a Map as an object, a Set as an
 * array and `undefined` alone as `null`. Throws a TypeError on a value that contains itself.
 */
export function stringifyJson(value: unknown): string {
  const writer = new Writer(MAX_LENGTH, MAX_DEPTH, JSON.stringify);
  writer.write(jsonView(value, ""), 0);
  if (writer.stopped) {
    throw new TypeError("The value cannot be written as JSON: it is circular or far too large.");
  }
  return writer.text;
}

/** Below MAX_DEPTH, so that it also bounds nesting and ends a cycle. */
const MAX_PLAIN_VALUES = 500;

/**
 * `room`, less the values in `value`. It is negative if there are too many, or if one is of a kind
 * that `JSON.stringify`, which is much faster than a Writer, would write otherwise.
 */
function roomAfter(value: unknown, room: number): number {
  if (typeof value !== "object" || value === null) {
    const type = typeof value;
    return type === "bigint" || type === "function" || type === "symbol" ? -1 : room - 1;
  }
  if (!Array.isArray(value) && Object.getPrototypeOf(value) !== Object.prototype) {
    return -1;
  }
  let left = room - 1;
  for (const content of Array.isArray(value) ? value : Object.values(value)) {
    if (left < 0) {
      break;
    }
    left = roomAfter(content, left);
  }
  return left;
}

/** `stringifyJson`, but faster for a small plain value such as a user. It reads the value twice. */
export function stringifySmall(value: unknown): string {
  const isPlain = value !== undefined && roomAfter(value, MAX_PLAIN_VALUES) >= 0;
  return isPlain ? JSON.stringify(value) : stringifyJson(value);
}

/**
 * Text for the core to judge: a string as it is, anything else as JSON. What JSON cannot hold is
 * left for the core to refuse, with its place: NaN is written out, and a circular or huge value
 * stops just past the given limit.
 */
export function sourceText(value: unknown, maxLength = MAX_LENGTH, maxDepth = MAX_DEPTH): string {
  if (typeof value === "string") {
    return value;
  }
  const writer = new Writer(maxLength, maxDepth, String);
  writer.write(jsonView(value, ""), 0);
  return writer.text;
}
