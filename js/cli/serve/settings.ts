// The endpoint's options, from flags, the environment and the owner's modules.
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parse as parseEnvironment } from "dotenv";
import { FORMATS } from "../../core/wire.js";
import { isObject } from "../../server/config/check.js";
import { readText } from "../../server/config/files/text.js";
import type { NotifyOptions } from "../../server/config/notify.js";
import type { EndpointOptions, Handler, ModelOptions } from "../../server/config/options.js";
import { needsKey } from "../../server/plugins/relay/address.js";
import { checkModel } from "../../server/plugins/relay/options.js";
import { jsonObject, oneOf, PROMPT_FILE, wholeNumber } from "../flags.js";

/** A variable that is already set keeps its value. */
export async function loadEnvironment(file: string): Promise<void> {
  for (const [name, value] of Object.entries(parseEnvironment(await readText(file)))) {
    process.env[name] ??= value;
  }
}

/** A module's default export if that is an object, or else its named exports. */
export async function importObject(file: string): Promise<Record<string, unknown>> {
  if (!existsSync(file)) {
    throw new Error(`There is no module at ${file}.`);
  }
  const { default: main, ...named } = await import(pathToFileURL(resolve(file)).href).catch(
    (cause) => {
      throw new Error(`${file} failed to load: ${cause}`, { cause });
    },
  );
  if (main !== undefined && !isObject(main)) {
    throw new Error(`Expected the default export of ${file} to be an object.`);
  }
  // Recent versions of Node give CommonJS modules this name too.
  delete named["module.exports"];
  return { ...named, ...main };
}

export async function importHandlers(file?: string): Promise<Record<string, Handler>> {
  return file === undefined ? {} : ((await importObject(file)) as Record<string, Handler>);
}

export async function importOptions(file?: string): Promise<EndpointOptions> {
  const options = file === undefined ? {} : await importObject(file);
  if ("manifest" in options) {
    throw new Error(`${file} cannot set "manifest": the command line names it.`);
  }
  return options;
}

/** A variable that turns something on or off. Undefined if it is not set. */
export function switchOf(name: string): boolean | undefined {
  const given = process.env[name]?.trim().toLowerCase();
  return given
    ? ["true", "1"].includes(oneOf(name, given, ["true", "false", "1", "0"]))
    : undefined;
}

const MODEL_VARIABLES: Record<string, string> = {
  format: "CALLGATE_MODEL_FORMAT",
  url: "CALLGATE_MODEL_URL",
  name: "CALLGATE_MODEL_NAME",
  apiKey: "CALLGATE_MODEL_KEY",
  maxTokens: "CALLGATE_MODEL_MAX_TOKENS",
  vendor: "CALLGATE_MODEL_VENDOR",
  body: "CALLGATE_MODEL_BODY",
};

/** Replaces `model.KEY` in a message by its environment variable, if that is set or `evenUnset`. */
export function withVariables(text: string, evenUnset = false): string {
  return text.replace(/`model\.(\w+)`/g, (option, key: string) => {
    const variable = MODEL_VARIABLES[key];
    return variable && (evenUnset || process.env[variable]) ? variable : option;
  });
}

/** Tells the owner which variables `model` still needs, and where. Undefined if it needs none. */
export function missingSettings(
  model: Partial<ModelOptions>,
  envFile?: string,
): string | undefined {
  const lacksKey = !model.apiKey && needsKey(model);
  const missing = [
    ...(model.name ? [] : ["CALLGATE_MODEL_NAME to a model that can call tools"]),
    ...(lacksKey ? ["CALLGATE_MODEL_KEY to your API key"] : []),
  ];
  if (missing.length === 0) {
    return undefined;
  }
  const other = lacksKey ? " For a server of your own, with no key, set CALLGATE_MODEL_URL." : "";
  return `In ${envFile ?? "the environment"}, set ${missing.join(" and ")}.${other}`;
}

/** `configured`, with what the environment sets. Undefined if neither names a model. */
export function modelOf(configured?: ModelOptions, envFile?: string): ModelOptions | undefined {
  const read = (option: string) => process.env[MODEL_VARIABLES[option] as string] || undefined;
  const [format, cap, body] = ["format", "maxTokens", "body"].map(read);
  const variables = {
    ...Object.fromEntries(Object.keys(MODEL_VARIABLES).map((option) => [option, read(option)])),
    format: format && oneOf("CALLGATE_MODEL_FORMAT", format, FORMATS),
    maxTokens: cap && wholeNumber("CALLGATE_MODEL_MAX_TOKENS", cap),
    body: jsonObject("CALLGATE_MODEL_BODY", body),
    system: process.env.CALLGATE_MODEL_SYSTEM || undefined,
  };
  const given = Object.entries(variables).filter(([, value]) => value !== undefined);
  if (given.length === 0) {
    return configured;
  }
  const model = { ...configured, ...Object.fromEntries(given) } as ModelOptions;
  const missing = missingSettings(model, envFile);
  if (missing) {
    throw new Error(missing);
  }
  try {
    checkModel(model);
  } catch (cause) {
    throw new Error(withVariables((cause as Error).message), { cause });
  }
  return model;
}

/** The folder that the flag, the environment or the options name, or else the usual one. */
export function documentsOf(
  { documents }: EndpointOptions,
  manifest: string,
  given = process.env.CALLGATE_DOCUMENTS,
): EndpointOptions["documents"] {
  const url = process.env.CALLGATE_DOCUMENTS_URL || undefined;
  return (!given && documents) || { folder: given || join(dirname(manifest), "documents"), url };
}

const NOTIFY_VARIABLES: Record<string, string> = {
  consoleUrl: "CALLGATE_CONSOLE_URL",
  language: "CALLGATE_NOTIFY_LANGUAGE",
  "email.smtp": "CALLGATE_SMTP_URL",
  "email.to": "CALLGATE_MAIL_TO",
  "email.from": "CALLGATE_MAIL_FROM",
  "webhook.url": "CALLGATE_WEBHOOK_URL",
  "webhook.body": "CALLGATE_WEBHOOK_BODY",
};

/** `configured`, with what the environment sets. `ownConsole` gives the default `consoleUrl`. */
export function notifyOf(
  configured: Partial<NotifyOptions> = {},
  ownConsole: () => string | undefined,
): NotifyOptions {
  const read = (option: string) =>
    process.env[NOTIFY_VARIABLES[option] as string]?.trim() || undefined;
  const [smtp, to, from, url] = ["email.smtp", "email.to", "email.from", "webhook.url"].map(read);
  if (to && !smtp) {
    throw new Error("CALLGATE_MAIL_TO is set, so set CALLGATE_SMTP_URL too.");
  }
  const body = jsonObject("CALLGATE_WEBHOOK_BODY", read("webhook.body"));
  return {
    ...configured,
    consoleUrl: read("consoleUrl") ?? configured.consoleUrl ?? ownConsole,
    language: (read("language") as NotifyOptions["language"]) ?? configured.language,
    email: smtp ? { smtp, to, from } : configured.email,
    webhook: url ? { url, body } : configured.webhook,
  };
}

/** A message about `notify`, with the variable that sets each option that it names. */
export function withNotifyVariables(text: string): string {
  return text.replace(/`notify\.([\w.]+)`/g, (option, key: string) =>
    NOTIFY_VARIABLES[key] ? `${NOTIFY_VARIABLES[key]} (${option})` : option,
  );
}

/** `model` with the system prompt in the file `given` or, if it has none, in the usual file. */
export async function withPrompt(
  model: ModelOptions | undefined,
  manifest: string,
  given?: string,
): Promise<ModelOptions | undefined> {
  const usual = join(dirname(manifest), PROMPT_FILE);
  const file = given ?? (model?.system === undefined && existsSync(usual) ? usual : undefined);
  if (!model || file === undefined) {
    return model;
  }
  const system = (await readText(file)).trim();
  return { ...model, system: system || undefined };
}
