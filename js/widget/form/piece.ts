// JSON read without loss: every value keeps its own text, so what the visitor leaves alone is sent
// with the digits it came with, however many.

export type Kind = "object" | "array" | "string" | "number" | "boolean" | "null";

export interface Piece {
  kind: Kind;
  text: string;
  /** An object's members by name, or an array's items by index. */
  children: Map<string, Piece>;
  /** How many values it holds, itself included. */
  size: number;
}

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]]|[^\s"{}[\],:]+/g;

const KINDS: Record<string, Kind> = {
  "{": "object",
  "[": "array",
  '"': "string",
  t: "boolean",
  f: "boolean",
  n: "null",
};

/** Reads text that the core has checked, and so has no repeated key and a bounded depth. */
export function readPiece(source: string): Piece {
  JSON.parse(source);
  const tokens = source.matchAll(TOKEN);
  const next = () => tokens.next().value as RegExpExecArray;

  function read(first: RegExpExecArray): Piece {
    const kind = KINDS[first[0].charAt(0)] ?? "number";
    const piece: Piece = { kind, text: first[0], children: new Map(), size: 1 };
    if (kind !== "object" && kind !== "array") {
      return piece;
    }

    let token = next();
    while (token[0] !== "}" && token[0] !== "]") {
      const name = kind === "object" ? JSON.parse(token[0]) : String(piece.children.size);
      const child = read(kind === "object" ? next() : token);
      piece.children.set(name, child);
      piece.size += child.size;
      token = next();
    }
    piece.text = source.slice(first.index, token.index + 1);
    return piece;
  }

  return read(next());
}
