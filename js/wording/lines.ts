// The markup of a preview or a view, for the card, the chat, a receipt and the console alike.
// lines.css styles it. The caller says how an element is made: as a DOM node, or as escaped HTML.
import type { WordedItem, WordedLine } from "./preview.js";

export type Attributes = Record<string, string | boolean | undefined>;

/** Leaves out an attribute or a child that is `false` or undefined. A string is only ever text. */
export type MakeElement<Node> = (
  tag:
    | "a"
    | "bdi"
    | "dd"
    | "del"
    | "div"
    | "dl"
    | "dt"
    | "img"
    | "ins"
    | "li"
    | "small"
    | "span"
    | "ul",
  attributes: Attributes,
  ...children: (Node | string | false | undefined)[]
) => Node;

/** The lines as they read before a change, with the words that tell a screen reader which is which. */
export interface Comparison {
  lines: WordedLine[];
  before: string;
  now: string;
}

const isSame = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);

const itemsOf = (line: WordedLine | undefined): WordedItem[] =>
  line?.items ?? line?.values.map((text) => ({ text })) ?? [];

const isList = (line: WordedLine | undefined) => line?.items || Number(line?.values.length) > 1;

/** Removes the first value that `matches` from `pool`, and returns it. */
function take<Value>(pool: Value[], matches: (value: Value) => boolean): Value | undefined {
  const at = pool.findIndex(matches);
  return at < 0 ? undefined : pool.splice(at, 1)[0];
}

/** A `<dl class="lines">`. Given `comparison`, it marks each value that has gone or come. */
export function renderLines<Node>(
  element: MakeElement<Node>,
  lines: WordedLine[],
  comparison?: Comparison,
): Node {
  function itemParts({ text, detail, amount, url, image }: WordedItem) {
    const name = element("bdi", {}, text);
    const link = { href: url, target: "_blank", rel: "noopener noreferrer" };
    return [
      image && element("img", { src: image, alt: "", referrerpolicy: "no-referrer" }),
      element(
        "span",
        { class: "name" },
        url ? element("a", link, name) : name,
        detail && element("small", { dir: "auto" }, detail),
      ),
      amount && element("bdi", { class: "amount" }, amount),
    ];
  }

  function row(line: WordedLine | undefined, old: WordedLine | undefined): Node {
    const { label, isTotal } = (line ?? old) as WordedLine;
    const asList = isList(line) || isList(old);
    const gone = [...itemsOf(old)];
    const present = itemsOf(line).map((item) => {
      const isKept = take(gone, (other) => isSame(item, other));
      return [isKept ? "div" : "ins", item] as const;
    });
    const values = [...gone.map((item) => ["del", item] as const), ...present].map(
      ([tag, item]) => {
        // Screen readers pass over <del> and <ins> in silence.
        const said = { del: comparison?.before, ins: comparison?.now, div: undefined }[tag];
        const parts = asList ? itemParts(item) : [element("bdi", {}, item.text)];
        return element(
          asList ? "li" : "div",
          {},
          said && element("span", { class: "unseen" }, said),
          element(tag, { class: "value" }, ...parts),
        );
      },
    );
    return element(
      "div",
      { class: asList ? "list" : isTotal && "total" },
      element("dt", { dir: "auto" }, label),
      element("dd", {}, ...(asList ? [element("ul", {}, ...values)] : values)),
    );
  }

  const unmatched = [...(comparison?.lines ?? lines)];
  const rows = lines.map((line) =>
    row(
      line,
      take(unmatched, ({ label }) => label === line.label),
    ),
  );
  return element("dl", { class: "lines" }, ...rows, ...unmatched.map((old) => row(undefined, old)));
}
