// Where a model request goes, and with which headers.
import { refuseUnknownKeys } from "../../../core/options.js";
import type { Format, RequestOptions } from "../../../core/wire-types.js";
import { expectOption } from "../../config/check.js";
import type { ModelOptions } from "../../config/options.js";

interface Api {
  base: string;
  path(model: string): string;
  credentials(key: string): Record<string, string>;
  headers?: Record<string, string>;
}

const bearer = (key: string) => ({ authorization: `Bearer ${key}` });

const APIS: Record<Format, Api> = {
  "openai-chat": {
    base: "https://api.openai.com/v1",
    path: () => "chat/completions",
    credentials: bearer,
  },
  "openai-responses": {
    base: "https://api.openai.com/v1",
    path: () => "responses",
    credentials: bearer,
  },
  anthropic: {
    base: "https://api.anthropic.com/v1",
    path: () => "messages",
    credentials: (key) => ({ "x-api-key": key }),
    headers: { "anthropic-version": "2023-06-01" },
  },
  gemini: {
    base: "https://generativelanguage.googleapis.com/v1beta",
    path: (model) =>
      `models/${encodeURIComponent(model.replace(/^models\//, ""))}:streamGenerateContent`,
    credentials: (key) => ({ "x-goog-api-key": key }),
  },
};

const MODEL_KEYS = [
  "format",
  "url",
  "name",
  "apiKey",
  "system",
  "maxTokens",
  "strict",
  "headers",
  "fetch",
] satisfies (keyof ModelOptions)[];

/** A path that ends in an API's version, as providers' SDKs take it. */
const BASE_PATH = /\/v\d+(beta\d*)?(\/openai)?\/?$/;

export interface Provider {
  url: URL;
  headers: Headers;
  vendor: RequestOptions["vendor"];
}

/** Whether requests go to a provider's own API, with nothing but `apiKey` to carry a credential. */
export function needsKey({ url, fetch, headers }: Partial<ModelOptions>): boolean {
  const origin = url && URL.canParse(url) && new URL(url).origin;
  const isOwnApi = Object.values(APIS).some(({ base }) => new URL(base).origin === origin);
  return (url === undefined || isOwnApi) && !fetch && !headers;
}

function checkModel(model: ModelOptions): void {
  refuseUnknownKeys("`model`", model, MODEL_KEYS);
  const { format, url, name, apiKey = "", system = "", maxTokens = 1, strict = false } = model;
  const formats = Object.keys(APIS);
  expectOption(formats.includes(format), "model.format", `one of ${formats.join(", ")}`);
  expectOption(typeof name === "string" && name !== "", "model.name", "the model's name");
  const isUrl = URL.canParse(url ?? "") && /^https?:\/\/[^@/]+(\/|$)/i.test(String(url));
  expectOption(url === undefined || isUrl, "model.url", "an http(s) URL with no password");
  // Checked here because the message of a refused header would quote the key.
  const isKey = typeof apiKey === "string" && /^[ -~]*$/.test(apiKey.trim());
  expectOption(isKey, "model.apiKey", "one line of ASCII");
  expectOption(
    apiKey !== "" || !needsKey(model),
    "model.apiKey",
    "set, for the provider's own API",
  );
  expectOption(
    ["string", "function"].includes(typeof system),
    "model.system",
    "text or a function",
  );
  expectOption(Number.isInteger(maxTokens) && maxTokens > 0, "model.maxTokens", "a positive count");
  expectOption(typeof strict === "boolean", "model.strict", "true or false");
  expectOption(typeof (model.fetch ?? fetch) === "function", "model.fetch", "a function");
}

function vendorOf({ hostname }: URL): RequestOptions["vendor"] {
  if (hostname === "api.openai.com" || hostname.endsWith(".openai.azure.com")) {
    return "openai";
  }
  return hostname === "api.mistral.ai" ? "mistral" : undefined;
}

export function providerOf(model: ModelOptions): Provider {
  checkModel(model);
  const api = APIS[model.format];
  const url = new URL(model.url ?? api.base);
  if (BASE_PATH.test(url.pathname)) {
    url.pathname = `${url.pathname.replace(/\/$/, "")}/${api.path(model.name)}`;
  }
  if (url.pathname.endsWith(":streamGenerateContent")) {
    url.searchParams.set("alt", "sse");
  }

  const headers = new Headers({
    "content-type": "application/json",
    ...api.headers,
    ...(model.apiKey && api.credentials(model.apiKey.trim())),
  });
  for (const [name, value] of new Headers(model.headers)) {
    headers.set(name, value);
  }
  return { url, headers, vendor: vendorOf(url) };
}
