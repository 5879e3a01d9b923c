// A webhook's `body`: JSON whose strings hold placeholders, for a chat service such as Slack.
import { parseJson, stringifyJson } from "../../../../core/json.js";
import { describing, type Outline } from "../../../../core/outline.js";
import { isObject } from "../../../config/check.js";
import type { OutboxRow } from "../../../store/tables.js";
import { type Compose, lineOf, NOTICE_PARTS, wholeText } from "./notice.js";

const PLACEHOLDER = /\{\{|\}\}|\{([^{}]*)\}/g;

/** An address that staff can write to, unless its domain reads as a mention or starts a link. */
const EMAIL = [
  /(?<![\p{L}\p{N}.+'-])(?!www\.)[\p{L}\p{N}]+(?:[._+'-]+[\p{L}\p{N}]+)*/u,
  /@(?!(?:all|channel|here|everyone)\.)/,
  /(?:[\p{L}\p{N}-]+\.)+\p{L}{2,}(?![\p{L}\p{N}/-])/u,
];

/** The characters on which Slack, Teams or Mattermost would act. */
const MARKUP = [
  /[<>*`~#|[\]\\$@]/,
  /&(?=#?\w+;)/,
  /(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/u,
  /:(?=\/\/|[a-z_]+:)/,
  // Slack makes a link of any name that ends like a domain.
  /(?<=www)\.|(?<=[\p{L}\p{N}_-])\.(?=\p{L}{2})/u,
];

const EMAIL_OR_MARKUP = new RegExp(
  `(${EMAIL.map(({ source }) => source).join("")})|${MARKUP.map(({ source }) => source).join("|")}`,
  "giu",
);

/** Each service escapes in its own way, and none acts on the full-width form of a character. */
function quote(text: string): string {
  return text.replace(
    EMAIL_OR_MARKUP,
    (sign, email) => email ?? String.fromCharCode(sign.charCodeAt(0) + 0xfee0),
  );
}

/** Teams joins lines, as Markdown does, unless a blank line parts them. */
function spaced(text = ""): string {
  return text.replace(/\n+/g, "\n\n");
}

function fill(body: unknown, textFor: (name: string) => string): unknown {
  if (typeof body === "string") {
    return body.replace(PLACEHOLDER, (whole, name) =>
      name === undefined ? whole.charAt(0) : textFor(name),
    );
  }
  if (Array.isArray(body)) {
    return body.map((item) => fill(item, textFor));
  }
  return isObject(body)
    ? Object.fromEntries(Object.entries(body).map(([key, member]) => [key, fill(member, textFor)]))
    : body;
}

/** Throws if a placeholder is neither a part of the notice nor a property of one of `schemas`. */
export function templateOf(body: unknown, place: string, schemas: Outline[], compose: Compose) {
  const properties = describing(schemas).flatMap((schema) => [...schema.properties.keys()]);
  const parts = ["notice", ...NOTICE_PARTS.map((part) => `notice.${part}`)];
  fill(body, (name) => {
    if (!parts.includes(name) && !properties.includes(name)) {
      const known = parts.map((part) => `{${part}}`).join(", ");
      throw new TypeError(`${place} has {${name}}. Expected ${known} or an argument's name.`);
    }
    return "";
  });

  return async (row: OutboxRow): Promise<string> => {
    const notice = await compose(row, quote);
    const args = Object.entries(Object(parseJson(row.arguments)));
    const texts = new Map([
      ...args.map(([name, value]) => [name, quote(lineOf(value))] as const),
      ...NOTICE_PARTS.map((part) => [`notice.${part}`, notice[part]] as const),
      ["notice", wholeText(notice)],
    ]);
    return stringifyJson(fill(body, (name) => spaced(texts.get(name))));
  };
}
