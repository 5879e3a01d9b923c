// Checks the `model` option, so that a mistake stops the start and not a visitor's message.
import { refuseUnknownKeys } from "../../../core/options.js";
import { FORMATS } from "../../../core/wire.js";
import { expectOption, isObject } from "../../config/check.js";
import type { ModelOptions } from "../../config/options.js";
import { type Model, needsKey, usualFormat } from "./address.js";

const MODEL_KEYS = [
  "format",
  "url",
  "name",
  "apiKey",
  "system",
  "maxTokens",
  "strict",
  "vendor",
  "body",
  "headers",
  "fetch",
] satisfies (keyof ModelOptions)[];

/** The members of a request, in any format, that hold the conversation, the prompt or the tools. */
const RESERVED = [
  "messages",
  "input",
  "contents",
  "system",
  "instructions",
  "systemInstruction",
  "tools",
  "functions",
];

export function checkModel(model: ModelOptions): Model {
  refuseUnknownKeys(
    "`model` (a provider's own settings, such as temperature, go in `model.body`)",
    model,
    MODEL_KEYS,
  );
  const { url, name, apiKey = "", system = "", maxTokens = 1, strict = false } = model;
  const { format = usualFormat(url) } = model;
  expectOption(FORMATS.includes(format), "model.format", `one of ${FORMATS.join(", ")}`);
  expectOption(typeof name === "string" && name !== "", "model.name", "the model's name");
  const isUrl = URL.canParse(url ?? "") && /^https?:\/\/[^@/]+(\/|$)/i.test(String(url));
  expectOption(url === undefined || isUrl, "model.url", "an http(s) URL with no password");
  // Checked here because the message of a refused header would quote the key.
  const isKey = typeof apiKey === "string" && /^[ -~]*$/.test(apiKey.trim());
  expectOption(isKey, "model.apiKey", "one line of ASCII");
  const hasKey = apiKey !== "" || !needsKey(model);
  expectOption(hasKey, "model.apiKey", "set, for the provider's own API");
  const isSystem = typeof system === "string" || typeof system === "function";
  expectOption(isSystem, "model.system", "text or a function");
  expectOption(Number.isInteger(maxTokens) && maxTokens > 0, "model.maxTokens", "a positive count");
  expectOption(typeof strict === "boolean", "model.strict", "true or false");
  expectOption(typeof (model.fetch ?? fetch) === "function", "model.fetch", "a function");

  const { vendor = "other", body = {} } = model;
  const vendors = ["openai", "mistral", "other"];
  expectOption(vendors.includes(vendor), "model.vendor", `one of ${vendors.join(", ")}`);
  expectOption(isObject(body), "model.body", "an object");
  const reserved = RESERVED.find((key) => key in body);
  const what = `without "${reserved}": it cannot replace the messages, the prompt or the tools`;
  expectOption(reserved === undefined, "model.body", what);
  return { ...model, format };
}
