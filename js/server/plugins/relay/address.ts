// Where a model request goes, and with which headers.
import { FORMATS } from "../../../core/wire.js";
import type { Format, RequestOptions } from "../../../core/wire-types.js";
import type { ModelOptions } from "../../config/options.js";

interface Api {
  origin: string;
  version: string;
  route(model: string): string;
  /** Matches a path that has the route already. */
  ending: RegExp;
  credentials(key: string): Record<string, string>;
  headers?: Record<string, string>;
}

const OPENAI = {
  origin: "https://api.openai.com",
  version: "v1",
  credentials: (key: string) => ({ authorization: `Bearer ${key}` }),
};

const APIS: Record<Format, Api> = {
  "openai-chat": { ...OPENAI, route: () => "chat/completions", ending: /\/chat\/completions$/ },
  "openai-responses": { ...OPENAI, route: () => "responses", ending: /\/responses$/ },
  anthropic: {
    origin: "https://api.anthropic.com",
    version: "v1",
    route: () => "messages",
    ending: /\/messages$/,
    credentials: (key) => ({ "x-api-key": key }),
    headers: { "anthropic-version": "2023-06-01" },
  },
  gemini: {
    origin: "https://generativelanguage.googleapis.com",
    version: "v1beta",
    route: (model) =>
      `models/${encodeURIComponent(model.replace(/^models\//, ""))}:streamGenerateContent`,
    ending: /:(streamG|g)enerateContent$/,
    credentials: (key) => ({ "x-goog-api-key": key }),
  },
};

const ROUTE = /\/(chat\/completions|responses|messages)$|:\w+$/;
const VERSION = /\/v\d+((alpha|beta)\d*)?(\/openai)?$/;
const DEPLOYMENT = /\/deployments\/[^/]+$/;
/** Where gateways mount a provider's API, short of its version. */
const MOUNT = /^$|\/(anthropic|openai|gemini)$/;
const AZURE = /\.(openai|services\.ai|cognitiveservices)\.azure\.com$/;
/** Azure wants a version in a deployment's URL. This is its last dated release. */
const AZURE_API_VERSION = "2024-10-21";

/** The `model` option, once checked. */
export type Model = ModelOptions & { format: Format };

export interface Address {
  /** The likeliest first. Each of the others is for when those before it are not found. */
  urls: URL[];
  headers: Headers;
  vendor: RequestOptions["vendor"];
}

function originOf(url: string | undefined): string | undefined {
  return url && URL.canParse(url) ? new URL(url).origin : url;
}

/** Whether requests go to a provider's own API, with nothing but `apiKey` to carry a credential. */
export function needsKey({ url, fetch, headers }: Partial<ModelOptions>): boolean {
  const isOwnApi = Object.values(APIS).some(({ origin }) => origin === originOf(url));
  return (url === undefined || isOwnApi) && !fetch && !headers;
}

/**
 * The format to use where none is named: that of the route in `url`, if it has one. OpenAI's
 * current models take tools only in Responses.
 */
export function usualFormat(url: string | undefined): Format {
  const path = url && URL.canParse(url) ? new URL(url).pathname.replace(/\/+$/, "") : "";
  const named = FORMATS.find((format) => APIS[format].ending.test(path));
  const isOpenAi = (originOf(url) ?? OPENAI.origin) === OPENAI.origin;
  return named ?? (isOpenAi ? "openai-responses" : "openai-chat");
}

/** The paths that `url` may stand for, since each provider's SDK takes a base of another length. */
function pathsOf({ hostname, pathname }: URL, { format, name }: Model): string[] {
  const { version, route } = APIS[format];
  const base = pathname.replace(/\/+$/, "");
  const short = `${base}/${route(name)}`;
  const long = `${base}/${version}/${route(name)}`;
  if (ROUTE.test(base)) {
    return [pathname];
  }
  if (VERSION.test(base) || DEPLOYMENT.test(base)) {
    return [short];
  }
  if (base === "" && AZURE.test(hostname)) {
    return [`/${format === "anthropic" ? "anthropic" : "openai"}${long}`];
  }
  return MOUNT.test(base) ? [long, short, pathname] : [pathname, short, long];
}

function vendorOf({ hostname }: URL, model: string): RequestOptions["vendor"] {
  if (hostname === "api.mistral.ai") {
    return "mistral";
  }
  // A deployment has any name that its owner likes, and most are of OpenAI's models.
  const isAzureOpenAi = AZURE.test(hostname) && !/[sx]tral/i.test(model);
  return hostname === "api.openai.com" || isAzureOpenAi ? "openai" : undefined;
}

export function addressOf(model: Model): Address {
  const api = APIS[model.format];
  const given = new URL(model.url ?? `${api.origin}/${api.version}`);
  const isDeployment = given.pathname.includes("/openai/deployments/");
  const urls = pathsOf(given, model).map((pathname) => {
    const url = Object.assign(new URL(given), { pathname });
    if (pathname.endsWith(":streamGenerateContent")) {
      url.searchParams.set("alt", "sse");
    }
    if (isDeployment && !url.searchParams.has("api-version")) {
      url.searchParams.set("api-version", AZURE_API_VERSION);
    }
    return url;
  });

  const key = model.apiKey?.trim();
  const headers = new Headers({
    "content-type": "application/json",
    ...api.headers,
    ...(key && api.credentials(key)),
    // A deployment takes a key here, and as a bearer a sign-in token, which has dots.
    ...(key && isDeployment && !key.includes(".") && { "api-key": key }),
  });
  for (const [name, value] of new Headers(model.headers)) {
    headers.set(name, value);
  }
  return { urls, headers, vendor: model.vendor ?? vendorOf(given, model.name) };
}
