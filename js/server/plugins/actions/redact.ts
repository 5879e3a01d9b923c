// Services echo what they were sent, in debug output and error pages above all. Whatever comes back
// from one passes through here before anything else reads it.

const REDACTED = "[secret]";

/** A piece of a secret shorter than this would match ordinary text. A whole secret always counts. */
const SHORTEST_PIECE = 6;

export interface Redactor {
  text(text: string): string;
  /** Covers the keys, strings and numbers of parsed JSON. */
  value(value: unknown): unknown;
}

/** Blanks each secret as it is, and as a URL, a page, JSON or Base64 would spell it. */
export function createRedactor(secrets: Iterable<string>): Redactor {
  const patterns = [...secrets]
    .flatMap((secret) => [secret, ...piecesOf(secret)])
    .sort((left, right) => right.length - left.length)
    .map((form) => [...form].map(spellings).join(""));
  if (patterns.length === 0) {
    return { text: (text) => text, value: (value) => value };
  }

  const anySecret = new RegExp(patterns.join("|"), "gi");
  const text = (source: string) => source.replace(anySecret, REDACTED);
  const value = (source: unknown): unknown => {
    if (Array.isArray(source)) {
      return source.map(value);
    }
    if (typeof source === "object" && source !== null) {
      return Object.fromEntries(
        Object.entries(source).map(([key, member]) => [text(key), value(member)]),
      );
    }
    const redacted = text(String(source));
    return redacted === String(source) ? source : redacted;
  };
  return { text, value };
}

/** What gives a secret away without being all of it: the token after "Bearer", a Basic password. */
function piecesOf(secret: string): string[] {
  const [, scheme, token = secret] = /^(\w+) +(\S+)$/.exec(secret) ?? [];
  const pieces = [token, ...base64Forms(token)];
  if (scheme?.toLowerCase() === "basic") {
    const pair = Buffer.from(token, "base64").toString();
    const colon = pair.indexOf(":");
    // Some services take their key as the user name, with an empty password.
    pieces.push(pair, pair.slice(colon + 1) || pair.slice(0, colon));
  }
  return pieces.filter((piece) => piece.length >= SHORTEST_PIECE);
}

/** The characters that stand for the text inside longer Base64, at each of its three alignments. */
function base64Forms(text: string): string[] {
  return [0, 1, 2].flatMap((offset) => {
    const bytes = Buffer.from(" ".repeat(offset) + text);
    const [start, end] = [Math.ceil((offset * 4) / 3), Math.floor((bytes.length * 4) / 3)];
    return [bytes.toString("base64"), bytes.toString("base64url")].map((encoded) =>
      encoded.slice(start, end),
    );
  });
}

const OTHER_SPELLINGS = new Map([
  [" ", "|\\+"],
  ["&", "|&amp;"],
  ["<", "|&lt;"],
  [">", "|&gt;"],
  ['"', "|&quot;"],
  ["'", "|&apos;"],
]);

/** A pattern for one character. Encoders differ in what they escape, so each may be either way. */
function spellings(character: string): string {
  if (/[a-z0-9]/i.test(character)) {
    return character;
  }
  const code = character.charCodeAt(0);
  const hex = code.toString(16);
  const percent = Buffer.from(character).toString("hex").replace(/../g, "%$&");
  const escaped = `${percent}|\\\\u${hex.padStart(4, "0")}|&#x0*${hex};|&#0*${code};`;
  const literal = character.replace(/[\\^$.*+?()[\]{}|/]/, "\\$&");
  return `(?:${escaped}${OTHER_SPELLINGS.get(character) ?? ""}|\\\\?${literal})`;
}
