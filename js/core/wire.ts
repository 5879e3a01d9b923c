// What goes to a provider. The core writes it; this checks the developer's side of each call.
import type { BoundGate } from "./bindings.js";
import type { Handle } from "./handle.js";
import { parseJson, stringifyJson } from "./json.js";
import { expect, refuseUnknownKeys } from "./options.js";
import type { Problem } from "./types.js";
import type {
  Answer,
  Declaration,
  DeclarationOptions,
  Format,
  Message,
  RequestOptions,
  RequestResult,
  UserInput,
} from "./wire-types.js";

export const FORMATS: readonly Format[] = [
  "openai-chat",
  "openai-responses",
  "anthropic",
  "gemini",
];

/** In the order of `wire::Vendor`. */
const VENDORS = [undefined, "openai", "mistral", "other"];

const DECLARATION_OPTIONS = { audience: "string", strict: "boolean" };
const REQUEST_OPTIONS = {
  ...DECLARATION_OPTIONS,
  model: "string",
  system: "string",
  maxTokens: "number",
  stream: "boolean",
  vendor: "string",
};

export function knownFormat(format: Format): Format {
  expect(FORMATS.includes(format), `one of the formats ${FORMATS.join(", ")}, got "${format}"`);
  return format;
}

function checkOptions(subject: string, options: object, types: Record<string, string>): void {
  refuseUnknownKeys(`the options of ${subject}`, options, Object.keys(types));
  for (const [key, value] of Object.entries(options)) {
    expect(value === undefined || typeof value === types[key], `"${key}" to be a ${types[key]}`);
  }
}

function askForMessages(
  { core }: Handle<BoundGate>,
  binding: "results" | "userMessages" | "portableHistory",
  format: Format,
  list: readonly unknown[],
  input?: UserInput,
): Message[] {
  expect(Array.isArray(list), `an array in ${binding}`);
  const inputs = [knownFormat(format), stringifyJson(list)] as const;
  const messages = core.ask<Message[] | null>((bindings) =>
    binding === "userMessages"
      ? bindings.userMessages(...inputs, stringifyJson(input))
      : bindings[binding](...inputs),
  );
  expect(messages !== null, `less deeply nested values in ${binding}`);
  return messages as Message[];
}

export function declare(
  gate: Handle<BoundGate>,
  format: Format,
  options: DeclarationOptions,
): { tools: Declaration[]; warnings: Problem[] } {
  checkOptions("declarations", options, DECLARATION_OPTIONS);
  const inputs = [knownFormat(format), JSON.stringify(options)] as const;
  // Not parseJson: a bigint, such as an int64's maximum, would make a provider's SDK throw.
  return JSON.parse(gate.run((owned) => owned.declarations(...inputs)));
}

export function results(
  gate: Handle<BoundGate>,
  format: Format,
  answers: readonly Answer[],
): Message[] {
  // Only what the model may see is handed over.
  const visible = answers.map(({ call, outcome }) => {
    const isWhole = [call?.id, call?.name, outcome?.status].every((key) => typeof key === "string");
    expect(isWhole, "each answer to be { call: { id, name }, outcome: { status } }");
    const { status, result, problems, edited, view } = outcome;
    return { id: call.id, name: call.name, status, result, problems, edited, view: view && true };
  });
  return askForMessages(gate, "results", format, visible);
}

export function userMessages(
  gate: Handle<BoundGate>,
  format: Format,
  history: readonly unknown[],
  input: UserInput,
): Message[] {
  const isText = typeof input === "object" && "text" in input;
  const words = isText ? input.text : input.label;
  expect(typeof words === "string", "{ text } or { label, data }, with a string");
  refuseUnknownKeys("the message", input, isText ? ["text"] : ["label", "data"]);
  return askForMessages(gate, "userMessages", format, history, input);
}

export function portableHistory(
  gate: Handle<BoundGate>,
  format: Format,
  history: readonly unknown[],
) {
  return askForMessages(gate, "portableHistory", format, history);
}

export function request(
  gate: Handle<BoundGate>,
  format: Format,
  options: RequestOptions,
): RequestResult {
  const { messages, ...settings } = options;
  checkOptions("request", settings, REQUEST_OPTIONS);
  const { maxTokens = 1, stream = true } = settings;
  const vendor = VENDORS.indexOf(settings.vendor);
  expect(vendor >= 0, '"vendor" to be "openai", "mistral" or "other"');
  expect(Number.isSafeInteger(maxTokens) && maxTokens > 0, '"maxTokens" to be a positive integer');

  let history: string;
  try {
    history = stringifyJson(messages);
  } catch (error) {
    // The history may be a page's, so what is wrong with it is an answer and not an exception.
    return {
      problems: [{ code: "history", path: "/messages", message: (error as Error).message }],
    };
  }
  const given = JSON.stringify({ ...settings, stream, vendor });
  const reply = gate.run((owned) => owned.request(knownFormat(format), given, history));
  return reply.startsWith("[") ? { problems: parseJson(reply) as Problem[] } : { body: reply };
}
