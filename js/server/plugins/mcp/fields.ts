// The fields of an MCP form, which are flat and have few keywords. They come from the core's
// outline of the schema. The answer is checked against the whole schema afterwards.
import type { Gate } from "../../../core/gate.js";
import { parseJson, stringifyJson } from "../../../core/json.js";
import { describing, type Outline } from "../../../core/outline.js";
import type { Choices, Outcome } from "../../../core/types.js";
import { chooseText } from "../../../wording/local-text.js";
import { choicesOf } from "../../calls/typed.js";

/** MCP does not say which language the person reads. */
export const LANGUAGE = "en";

const FORMATS: unknown[] = ["email", "uri", "date", "date-time"];

type Options = Choices[string];

export interface Field {
  name: string;
  schema: object;
  isRequired: boolean;
  options: Options | undefined;
}

function isNull({ kinds, choices }: Outline): boolean {
  return String(choices ?? kinds) === "null";
}

function branchesOf({ anyOf, oneOf }: Outline): Outline[] {
  return [...anyOf, ...oneOf].filter((branch) => !isNull(branch));
}

/** The schemas that every value but null must meet, nearest first. */
function mandatory(schemas: Outline[]): Outline[] {
  const found = new Set(schemas);
  for (const schema of found) {
    const branches = branchesOf(schema);
    for (const part of [...schema.parts, ...(branches.length === 1 ? branches : [])]) {
      found.add(part);
    }
  }
  return [...found];
}

/** The values of an `enum`, or of a union whose every branch lists its values. */
function listedIn(schemas: Outline[]): Options | undefined {
  const withChoices = (each: Outline[]) => mandatory(each).find(({ choices }) => choices);
  const own = withChoices(schemas);
  const lists = own ? [own] : schemas.flatMap(branchesOf).map((branch) => withChoices([branch]));
  if (lists.length === 0 || lists.includes(undefined)) {
    return undefined;
  }
  return (lists as Outline[]).flatMap(({ choices, keywords }) => {
    const label = !own && choices?.length === 1 ? (keywords.title as string) : undefined;
    return (choices ?? []).map((text) => ({ value: parseJson(text), label }));
  });
}

/** A form's list holds only text. */
function optionText(value: unknown): string {
  return typeof value === "string" ? value : stringifyJson(value);
}

function listInput(options: Options, current: unknown): object {
  const texts = options.map(({ value }) => optionText(value));
  return {
    type: "string",
    enum: texts,
    enumNames: options.map(({ label }, at) => (label ? chooseText(label, LANGUAGE) : texts[at])),
    default: current === undefined ? undefined : texts.find((text) => text === optionText(current)),
  };
}

function plainInput(schemas: Outline[], keywords: Outline["keywords"]): object {
  const typed = describing(schemas).filter(({ kinds }) => kinds.length > 0);
  const kinds = typed.flatMap((schema) => schema.kinds);
  if (!kinds.includes("string") && kinds.includes("number")) {
    const isInteger = schemas.some(({ integer }) => integer);
    const inside = (bound: unknown, step: number) =>
      typeof bound === "number" ? bound + (isInteger ? step : 0) : undefined;
    return {
      type: isInteger ? "integer" : "number",
      minimum: keywords.minimum ?? inside(keywords.exclusiveMinimum, 1),
      maximum: keywords.maximum ?? inside(keywords.exclusiveMaximum, -1),
    };
  }
  if (!kinds.includes("string") && kinds.includes("boolean")) {
    return { type: "boolean" };
  }
  const { format, minLength, maxLength } = keywords;
  return {
    type: "string",
    format: FORMATS.includes(format) ? format : undefined,
    minLength,
    maxLength,
  };
}

/** What a waiting call asks of the person: its `askVisitor` values, and those that have choices. */
export function fieldsOf(gate: Gate, card: Outcome): Field[] {
  const tool = gate.tool(card.tool);
  if (!tool) {
    return [];
  }
  const outline = gate.outline(tool.name);
  const objects = describing([outline]);
  const required = mandatory([outline]).flatMap((schema) => schema.required);
  const args = parseJson(card.arguments ?? "{}") as Record<string, unknown>;
  const declared = objects.flatMap(({ properties }) => [...properties.keys()]);

  return [...new Set([...tool.askVisitor, ...declared])].flatMap((name) => {
    const isAsked = tool.askVisitor.includes(name);
    const choices = choicesOf(card, name);
    if (!isAsked && !choices?.length) {
      return [];
    }
    const schemas = mandatory(objects.flatMap(({ properties }) => properties.get(name) ?? []));
    const keywords = Object.assign({}, ...schemas.map((each) => each.keywords).reverse());
    const options = choices?.length ? choices : listedIn(schemas);
    const input = options ? listInput(options, args[name]) : plainInput(schemas, keywords);
    const schema = { ...input, title: keywords.title, description: keywords.description };
    return { name, schema, options, isRequired: isAsked && required.includes(name) };
  });
}

/** The arguments that a form's answer stands for, less any optional field that was left empty. */
export function valuesOf(fields: Field[], content: Record<string, unknown>): object {
  const values = fields.flatMap(({ name, options, isRequired }) => {
    const given = content[name];
    const picked = options?.find(({ value }) => optionText(value) === given);
    const isLeftOut = !Object.hasOwn(content, name) || (given === "" && !picked && !isRequired);
    return isLeftOut ? [] : [[name, picked ? picked.value : given]];
  });
  return Object.fromEntries(values);
}
