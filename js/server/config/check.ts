// Checks the options of createEndpoint, so that a mistake stops the start and not a request.
import { refuseUnknownKeys } from "../../core/options.js";
import { DEFAULT_LIMITS, type ServerLimits } from "./limits.js";
import type { NotifyOptions } from "./notify.js";
import { type EndpointOptions, OPTION_KEYS } from "./options.js";

/** The longest delay that a timer takes. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

export function expectOption(holds: boolean, name: string, what: string): void {
  if (!holds) {
    throw new TypeError(`Expected \`${name}\` to be ${what}.`);
  }
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function checkRetention(days: unknown): void {
  expectOption(typeof days === "number" && days > 0, "retentionDays", "a positive number");
}

function isOrigin(origin: unknown): boolean {
  return typeof origin === "string" && URL.canParse(origin) && new URL(origin).origin === origin;
}

function checkNotify(notify: NotifyOptions): void {
  refuseUnknownKeys("`notify`", notify, ["consoleUrl", "language", "email", "webhook"]);
  const { consoleUrl, language = "en" } = notify;
  expectOption(language === "en" || language === "fr", "notify.language", '"en" or "fr"');
  expectOption(
    consoleUrl === undefined ||
      typeof consoleUrl === "function" ||
      /^https?:\/\/[^\s?#]+$/.test(consoleUrl),
    "notify.consoleUrl",
    'an address such as "https://example.com/console"',
  );
}

export function checkOptions(options: EndpointOptions): void {
  expectOption(isObject(options), "options", "an object");
  refuseUnknownKeys("the options of createEndpoint", options, OPTION_KEYS);
  if (options.manifest === undefined && options.tools === undefined) {
    throw new TypeError("createEndpoint needs a `manifest`, `tools`, or both.");
  }

  const { manifest } = options;
  const isPath = typeof manifest === "string" && /^[^{\n]*\.(json|ya?ml)$/i.test(manifest);
  const isFile = isPath || manifest instanceof URL || ArrayBuffer.isView(manifest);
  const what = "an object or JSON text. For a file, use `await readManifest(path)`";
  expectOption(!isFile && !(manifest instanceof Promise), "manifest", what);

  const { basePath = "", allowedOrigins = [], trustProxy = 0, retentionDays = 1 } = options;
  for (const name of ["handlers", "secrets", "limits", "model", "notify"] as const) {
    expectOption(options[name] === undefined || isObject(options[name]), name, "an object");
  }
  for (const name of ["identify", "onError", "waitUntil"] as const) {
    const value = options[name];
    expectOption(value === undefined || typeof value === "function", name, "a function");
  }
  for (const name of ["mcp", "transcripts"] as const) {
    expectOption(typeof (options[name] ?? false) === "boolean", name, "true or false");
  }
  expectOption(Array.isArray(options.tools ?? []), "tools", "an array");
  expectOption(/^(\/[\w.~-]+)*\/?$/.test(basePath), "basePath", 'a path such as "/api/assistant"');
  expectOption(Number.isInteger(trustProxy) && trustProxy >= 0, "trustProxy", "a count of proxies");
  checkRetention(retentionDays);
  if (options.notify) {
    checkNotify(options.notify);
  }

  expectOption(Array.isArray(allowedOrigins), "allowedOrigins", "an array");
  for (const [index, origin] of allowedOrigins.entries()) {
    expectOption(
      origin === "*" || isOrigin(origin),
      `allowedOrigins[${index}]`,
      `"*" or an origin such as "https://example.com", with no path, not ${JSON.stringify(origin)}`,
    );
  }
}

export function resolveLimits(given: Partial<ServerLimits> = {}): ServerLimits {
  refuseUnknownKeys("the endpoint's `limits`", given, Object.keys(DEFAULT_LIMITS));
  const limits = { ...DEFAULT_LIMITS };
  for (const name of Object.keys(given) as (keyof ServerLimits)[]) {
    const value = given[name] ?? limits[name];
    // The bound keeps a duration within what a timer or a Date can hold.
    const most = /^model\w+Ms$/.test(name) ? LONGEST_TIMER_MS : 1e12;
    const isValid = Number.isInteger(value) && value > 0 && value <= most;
    expectOption(isValid, `limits.${name}`, `a whole number from 1 to ${most}`);
    limits[name] = value;
  }
  return limits;
}
