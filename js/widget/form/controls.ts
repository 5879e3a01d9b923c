// The input that fits one value, and how to read it back as JSON text.

import type { Problem } from "../../core/types.js";
import type { Language } from "../../wording/language.js";
import { readNumber, writeNumber } from "../../wording/number.js";
import type { Wording } from "../../wording/tool.js";
import { appendAll, element } from "../dom.js";
import type { Piece } from "./piece.js";
import { type Choice, plainText, type Shape } from "./shape.js";
import { fromWallClock, isSkipped, offsetAt, toWallClock, withSeconds } from "./time.js";

/** A problem that the core never sees: the input holds text that cannot be read as a value. */
export type Mistake = Pick<Problem, "code" | "expected">;

export interface Control {
  node: HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;
  /** The JSON text of what it holds now, or undefined when it is empty. */
  read(): string | undefined;
  mistake?(): Mistake | undefined;
  /** A line under the input, which may depend on what it holds. */
  hint?(): string;
}

export interface ControlOptions {
  name: string;
  shape: Shape;
  value: Piece | undefined;
  required: boolean;
  wording: Wording;
}

/** Longer text gets an input that wraps. */
const ONE_LINE_LENGTH = 32;

/** Text that may be longer than this is prose, which may need line breaks. */
const PROSE_LENGTH = 255;

/** The `autocomplete` and `type` of an input, by its property's name. */
const PURPOSES: [RegExp, { autocomplete: string; type?: string }][] = [
  [/e_?mail(_?address)?$/i, { autocomplete: "email", type: "email" }],
  [/(phone|^mobile|^tel)(_?number)?$/i, { autocomplete: "tel", type: "tel" }],
  [/^(full_?)?name$/i, { autocomplete: "name" }],
  [/^first_?name$/i, { autocomplete: "given-name" }],
  [/^last_?name$/i, { autocomplete: "family-name" }],
  [/^company$/i, { autocomplete: "organization" }],
  [/^(zip|post(al)?)_?code$/i, { autocomplete: "postal-code" }],
];

const INPUT_TYPES = new Map<unknown, string>([
  ["email", "email"],
  ["uri", "url"],
  ["date", "date"],
]);

export function createControl(options: ControlOptions): Control {
  const { shape, value, required, wording } = options;
  const declared = shape.kinds.find((kind) => kind !== "null");
  const kind = value && value.kind !== "null" ? value.kind : (declared ?? "string");

  if (shape.choices) {
    return choiceControl(shape.choices, options);
  }
  // What was typed for a number and is not one comes back as text, when the card is drawn again.
  const isMistyped = kind === "string" && declared === "number" && !shape.kinds.includes("string");
  switch (isMistyped ? "number" : kind) {
    case "boolean":
      // A checkbox cannot show "not answered".
      return !takesNull(options) && (value?.kind === "boolean" || (required && !value))
        ? checkboxControl(value)
        : choiceControl([{ text: "true" }, { text: "false" }], options);
    case "number":
      return numberControl(shape, value, wording.language);
    case "string":
      return stringControl(options);
    default:
      return jsonControl(value);
  }
}

/** An optional value is emptied by leaving it out, so only a required one needs a null to choose. */
const takesNull = ({ shape, required }: ControlOptions) => required && shape.kinds.includes("null");

/** For a value too large or too deep to lay out. */
export function jsonControl(value: Piece | undefined): Control {
  const node = element("textarea", { class: "json", rows: "4", spellcheck: "false" }, value?.text);
  return {
    node,
    read() {
      const text = node.value.trim();
      try {
        JSON.parse(text);
        return text;
      } catch {
        // Text that is not JSON is sent as one string, so that it cannot alter other members.
        return text ? JSON.stringify(text) : undefined;
      }
    },
  };
}

function checkboxControl(value: Piece | undefined): Control {
  const node = element("input", { type: "checkbox", checked: value?.text === "true" });
  return { node, read: () => String(node.checked) };
}

const CHOICE_WORDS = new Map([
  ["true", "card.yes"],
  ["false", "card.no"],
  ["null", "card.none"],
  ['""', "card.empty"],
]);

export function unquoted({ text }: Choice): string {
  return text.startsWith('"') && text !== '""' ? JSON.parse(text) : text;
}

export function choiceLabel(choice: Choice, wording: Wording): string {
  const plain = unquoted(choice);
  const word = wording.language.find(CHOICE_WORDS.get(choice.text) ?? "");
  return choice.title ?? wording.choice(plain) ?? word ?? plain;
}

function choiceControl(listed: Choice[], given: ControlOptions): Control {
  const { value, required, wording } = given;
  const { language } = wording;
  const lacksNull = takesNull(given) && listed.every((choice) => choice.text !== "null");
  const declared = lacksNull ? [...listed, { text: "null" }] : listed;
  const current = value && plainText(value);
  const isListed = !current || declared.some((choice) => choice.text === current);
  const choices = isListed ? declared : [{ text: current }, ...declared];

  const hasBlank = !required || !value;
  const blank = element(
    "option",
    { value: "" },
    language.say(required ? "card.choose" : "card.unset"),
  );
  const options = choices.map((choice) =>
    element(
      "option",
      { value: unquoted(choice), selected: choice.text === current },
      choiceLabel(choice, wording),
    ),
  );

  const node = appendAll(element("select", {}, hasBlank && blank), options);
  return { node, read: () => choices[node.selectedIndex - (hasBlank ? 1 : 0)]?.text };
}

/** Not a number input, which rounds beyond 2^53 and drops a comma: "2,5" would be 25. */
function numberControl(shape: Shape, value: Piece | undefined, { locale }: Language): Control {
  const mistyped: string = value?.kind === "string" ? JSON.parse(value.text) : "";
  const text = value?.kind === "number" ? writeNumber(value.text, locale) : mistyped;
  const isPositive = Number(shape.keywords.minimum ?? shape.keywords.exclusiveMinimum) >= 0;
  const node = element("input", {
    type: "text",
    // The numeric keypads of phones have no minus sign.
    inputmode: isPositive && (shape.integer ? "numeric" : "decimal"),
    value: text,
  });
  const number = () => readNumber(node.value, locale, shape.integer);
  const isEmpty = () => node.value.trim() === "";
  const isGiven = () => value?.kind === "number" && node.value === text;

  return {
    node,
    // What is not a number stays as text, so that it is still there when the card is drawn again.
    read: () => (isEmpty() ? undefined : (number() ?? JSON.stringify(node.value))),
    // The core would take the text "1.500" for a number.
    mistake: () =>
      isEmpty() || isGiven() || number()
        ? undefined
        : { code: "type", expected: shape.integer ? "integer" : "number" },
  };
}

function stringControl({ name, shape, value, wording }: ControlOptions): Control {
  const { language } = wording;
  const text: string = value?.kind === "string" ? JSON.parse(value.text) : "";
  const { format, maxLength } = shape.keywords;
  const timed =
    (format === "date-time" && dateTimeControl(text, language)) ||
    (format === "time" && timeControl(text, language));
  if (timed) {
    return timed;
  }

  const purpose = PURPOSES.find(([pattern]) => pattern.test(name))?.[1];
  const type = INPUT_TYPES.get(format) ?? purpose?.type ?? "text";
  const shared = { autocomplete: purpose?.autocomplete, dir: "auto" };
  const input = element("input", { type, ...shared, value: text });

  // An input quietly drops what it cannot hold: line breaks, or the spaces around an address.
  const isProse =
    type === "text" && (Number(maxLength) > PROSE_LENGTH || text.length > ONE_LINE_LENGTH);
  const fits = input.value === text && !isProse;
  const inputmode = type !== "date" && type;
  // For browsers that cannot size a text area by its content.
  const rows = Math.ceil(text.length / ONE_LINE_LENGTH) + text.split("\n").length - 1 || 2;
  const node = fits
    ? input
    : element("textarea", { ...shared, inputmode, rows: String(rows) }, text);
  const read = () => (node.value.trim() ? JSON.stringify(node.value.trim()) : undefined);
  const hint = () => (hasDate(node) ? language.date(new Date(`${node.value}T12:00`)) : "");
  return node.type === "date"
    ? { node, read, hint, mistake: () => unfinished(node, "date") }
    : { node, read };
}

/** An input also takes a year of five or six digits, which `Date` does not read. */
const hasDate = ({ value }: Control["node"]) => /^\d{4}-/.test(value);

/** A date or time that is half filled in reads as empty, and would be left out without a word. */
function unfinished(node: Control["node"], format: string): Mistake | undefined {
  return node.validity.badInput ? { code: "format", expected: format } : undefined;
}

function dateTimeControl(text: string, language: Language): Control | undefined {
  const clock = text && toWallClock(text);
  if (clock === undefined) {
    return undefined;
  }
  const node = element("input", { type: "datetime-local", value: clock });
  return {
    node,
    read: () => (node.value ? JSON.stringify(fromWallClock(node.value)) : undefined),
    mistake: () =>
      node.value && isSkipped(node.value)
        ? { code: "format", expected: "date-time" }
        : unfinished(node, "date-time"),
    hint() {
      const moment = new Date(node.value);
      const zone = language.say("card.zone", {
        offset: offsetAt(hasDate(node) ? moment : new Date()),
      });
      return hasDate(node) ? `${language.date(moment, "short")}, ${zone}` : zone;
    },
  };
}

/** A time has no date to convert it by, so it keeps the offset it came with. */
function timeControl(text: string, language: Language): Control | undefined {
  const local = offsetAt(new Date());
  const parts = /^(\d\d:\d\d)(?::00|(:[0-5]\d))(Z|[+-]\d\d:\d\d)$/.exec(text);
  if (text && !parts) {
    return undefined;
  }
  const [, minutes = "", seconds = "", offset = local] = parts ?? [];
  const node = element("input", { type: "time", value: minutes + seconds });
  return {
    node,
    read: () => (node.value ? JSON.stringify(withSeconds(node.value) + offset) : undefined),
    mistake: () => unfinished(node, "time"),
    hint: () =>
      offset === local ? language.say("card.zone", { offset }) : `UTC${offset.replace("Z", "")}`,
  };
}
