// YAML 1.2 as JSON text. What YAML would silently read as something else than was meant is refused.
import {
  type Document,
  type ErrorCode,
  isAlias,
  isScalar,
  type Node,
  parseDocument,
  visit,
} from "yaml";
import { sourceText } from "../../../core/json.js";

/** What is wrong, at an offset into the text. */
export interface Fault {
  offset: number;
  message: string;
}

/** Aliases may repeat a part this many times, which stops one that doubles at every level. */
const MAX_ALIASES = 10_000;

const LEADING_ZERO = /^[+-]?0\d/;

const NO_BREAK_SPACE =
  "This line has a no-break space, as in text copied from a page. Type a plain one.";

const STRAYS: [RegExp, string][] = [
  [/^```/m, "Remove the Markdown fence (```) around the text."],
  [/^[ -]*([\w$]+:)?\u00a0/m, NO_BREAK_SPACE],
  [/^ *\t/m, "Tabs cannot indent YAML. Use spaces."],
];

/** By the parser's code, where its own message would not tell the owner what to change. */
const PLAINER: Partial<Record<ErrorCode, string>> = {
  MULTIPLE_DOCS: 'Expected one document, with no "---" in it',
  BLOCK_AS_IMPLICIT_KEY:
    'YAML reads ": " as the end of a key. Put this text in quotes, or check how the next line is indented',
};

/** JSON is YAML too, so this also gives the places of a JSON file's values. */
export function parseYaml(text: string): Document {
  return parseDocument(text, {
    schema: "core",
    merge: true,
    intAsBigInt: true,
    stringKeys: true,
    prettyErrors: false,
  });
}

function faultOf(node: Node, anchors: Set<string | undefined>): string | undefined {
  if (isAlias(node) && !anchors.has(node.source)) {
    return `YAML reads *${node.source} as an alias, but no anchor &${node.source} comes before it.`;
  }
  // As a tag, the "!" of `require: ! args.blocked` would vanish and turn the rule around.
  if (node.tag && node.tag !== "tag:yaml.org,2002:str") {
    return 'YAML reads a leading "!" as a tag. Put the text in quotes.';
  }
  if (isScalar(node) && node.type === "PLAIN" && /^-?\u00a0/.test(node.source ?? "")) {
    return NO_BREAK_SPACE;
  }
  if (!isScalar(node) || (typeof node.value !== "number" && typeof node.value !== "bigint")) {
    return undefined;
  }
  if (LEADING_ZERO.test(node.source ?? "")) {
    return `YAML reads ${node.source} as the number ${node.value}. Put it in quotes, or drop the zero.`;
  }
  if (typeof node.value === "number" && !Number.isFinite(node.value)) {
    return `YAML reads ${node.source} as ${node.value}, which JSON does not have.`;
  }
  return undefined;
}

/** A cause that the parser's own message would not name. */
function strayText(text: string): Fault | undefined {
  const faults = STRAYS.map(([pattern, message]) => ({ offset: text.search(pattern), message }));
  return faults.find(({ offset }) => offset >= 0);
}

export function yamlFaults(tree: Document, text: string): Fault[] {
  const faults: Fault[] = [];
  const anchors = new Set<string | undefined>();
  visit(tree, {
    Node(_key, node) {
      const message = faultOf(node, anchors);
      anchors.add(node.anchor);
      if (message) {
        faults.push({ offset: node.range?.[0] ?? 0, message });
      }
    },
  });
  // The parser's later errors mostly follow from its first.
  const [error] = tree.errors;
  if (error) {
    const message = PLAINER[error.code] ?? error.message;
    const [offset] = error.pos;
    const lineEnd = `${text}\n`.indexOf("\n", offset);
    faults.push(strayText(text.slice(0, lineEnd)) ?? { offset, message: `${message}.` });
  }
  return faults;
}

/** Throws a ReferenceError if aliases repeat a part too often. */
export function yamlToJson(tree: Document): string {
  const value = tree.toJS({ maxAliasCount: MAX_ALIASES });
  return typeof value === "string" ? JSON.stringify(value) : sourceText(value);
}
