// callgate serve: builds the options, listens, and stops on a signal.
import { existsSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { createConsole } from "../../console/index.js";
import { readManifest } from "../../server/config/files/manifest.js";
import { leaksOf } from "../../server/config/leaks.js";
import type { EndpointOptions } from "../../server/config/options.js";
import { openEndpoint } from "../../server/endpoint.js";
import { internalsOf } from "../../server/internals.js";
import type { Endpoint } from "../../server/types.js";
import { UsageError } from "../command.js";
import { databaseOf, wholeNumber } from "../flags.js";
import { createFiles, refuseExposure, WIDGET_PATH } from "./files.js";
import type { ServeValues } from "./flags.js";
import { createLog, errorDetails, type Log } from "./log.js";
import { listen } from "./server.js";
import {
  documentsOf,
  importHandlers,
  importOptions,
  loadEnvironment,
  missingSettings,
  modelOf,
  notifyOf,
  switchOf,
  withNotifyVariables,
  withPrompt,
} from "./settings.js";

/** Rewords a refusal of `createEndpoint` for someone who gave flags and variables, not options. */
function inCommandTerms(message: string): string {
  return withNotifyVariables(message).replace(
    /Add `handlers\.([\w-]+)`/,
    "Export a function `$1` from the module given to --handlers",
  );
}

async function optionsOf(
  file: string,
  values: ServeValues,
  log: Log,
  ownConsole: () => string | undefined,
) {
  const configured = await importOptions(values.config);
  const manifest = await readManifest(file, { tools: configured.tools });
  const proxies = values["trust-proxy"];
  const options = {
    basePath: "/api/assistant",
    onError: (error, { masked, ...context }) =>
      log("error", "failure", { ...context, ...errorDetails(masked ?? error) }),
    ...configured,
    manifest,
    database: databaseOf(values.database ?? configured.database),
    handlers: { ...configured.handlers, ...(await importHandlers(values.handlers)) },
    model: await withPrompt(modelOf(configured.model, values.env), file, values.prompt),
    documents: documentsOf(configured, file, values.documents),
    notify: notifyOf(configured.notify, ownConsole),
    transcripts: values.transcripts ?? switchOf("CALLGATE_TRANSCRIPTS") ?? configured.transcripts,
    identitySecret: process.env.CALLGATE_IDENTITY_SECRET || configured.identitySecret,
    allowedOrigins: values.origin ?? configured.allowedOrigins,
    trustProxy: proxies ? wholeNumber("--trust-proxy", proxies) : configured.trustProxy,
  } satisfies EndpointOptions;
  if (options.basePath === "" || options.basePath === "/") {
    throw new Error('The endpoint shares this server with files, so "basePath" cannot be empty.');
  }
  return options;
}

function siteOf(manifest: string, given: string | undefined): string | undefined {
  const site = given ?? join(dirname(manifest), "public");
  if (statSync(site, { throwIfNoEntry: false })?.isDirectory()) {
    return site;
  }
  if (given !== undefined) {
    throw new UsageError(`There is no folder at ${given}.`);
  }
  return undefined;
}

function consoleOf(endpoint: Endpoint) {
  const password = process.env.CALLGATE_CONSOLE_PASSWORD;
  try {
    return password ? createConsole({ endpoint, password }) : undefined;
  } catch (cause) {
    throw new Error(`CALLGATE_CONSOLE_PASSWORD: ${(cause as Error).message}`, { cause });
  }
}

/** Under npx, one Ctrl+C arrives twice: from the terminal, and passed on by npm. */
const ECHO_MS = 1000;

/** Resolves at the first signal. A later one ends the process at once, as it does by default. */
function firstSignal(): Promise<string> {
  return new Promise((resolve) => {
    function onSignal(signal: string): void {
      setTimeout(() => process.off("SIGINT", onSignal).off("SIGTERM", onSignal), ECHO_MS);
      resolve(signal);
    }
    process.on("SIGINT", onSignal).on("SIGTERM", onSignal);
  });
}

export async function serveUntilSignal(manifest: string, values: ServeValues): Promise<void> {
  const log = createLog(values.json || !process.stdout.isTTY);
  if (values.env !== undefined) {
    await loadEnvironment(values.env);
  } else if (existsSync(".env")) {
    log("warn", "env_unread", { message: "The file .env is not read unless you add --env .env." });
  }
  const port = wholeNumber("the port", values.port ?? (process.env.PORT || "3000"), 65_535);
  const site = siteOf(manifest, values.site);
  let consoleUrl: string | undefined;
  const options = await optionsOf(manifest, values, log, () => consoleUrl);
  const endpoint = await openEndpoint(options).catch((error) => {
    throw error instanceof TypeError ? new TypeError(inCommandTerms(error.message)) : error;
  });
  try {
    if (site !== undefined) {
      const { handlers, config, env, prompt } = values;
      refuseExposure(site, [manifest, options.database, handlers, config, env, prompt]);
    }
    const { carrier, console: staffParts } = internalsOf(endpoint);
    carrier.calls.watch((call) => log("info", "call", { ...call }));
    const staff = consoleOf(endpoint);
    const parts = { endpoint, staff, files: createFiles(site), log };
    const { url, stop } = await listen(parts, values.host ?? "127.0.0.1", port);
    consoleUrl = staff && url + staff.basePath;
    const signal = firstSignal();
    log("info", "listening", {
      url,
      endpoint: url + endpoint.basePath,
      widget: `${url}${WIDGET_PATH}/widget.js`,
      console: consoleUrl,
      site,
      revision: staffParts.store.revision,
    });
    for (const { code, message } of leaksOf(carrier.gate)) {
      log("warn", code, { message });
    }
    if (!staff) {
      const message = "The staff console is off. Set CALLGATE_CONSOLE_PASSWORD to turn it on.";
      log("warn", "no_console", { message });
    }
    if (!options.model) {
      const message = `The chat cannot answer: it has no model. ${missingSettings({}, values.env)}`;
      log("warn", "no_model", { message });
    }

    log("info", "stopping", { signal: await signal });
    await stop();
    log("info", "stopped");
  } finally {
    await endpoint.close();
  }
}
