// What the parts of one endpoint share.
import type { Gate } from "../core/gate.js";
import { type JournalFunctions, loadJournalFunctions } from "../core/journal.js";
import { stringifyJson } from "../core/json.js";
import type { ResolvedTool } from "../core/manifest.js";
import type { StoredCall } from "./calls/record.js";
import { resolveLimits } from "./config/check.js";
import type { ServerLimits } from "./config/limits.js";
import type { EndpointOptions, ErrorContext } from "./config/options.js";
import { PLUGINS } from "./plugins/load.js";
import type { Plugin, PluginContext, Runner } from "./plugins/plugin.js";
import { digestOf } from "./store/digest.js";
import type { Store } from "./store/store.js";
import type { Endpoint } from "./types.js";

/** A tool that runs on the server. */
export interface ServerTool {
  tool: ResolvedTool;
  runner: Runner;
  /** Digest of the tool. A confirmation holds only for the definition that asked for it. */
  definition: string;
}

export interface Runtime extends PluginContext, JournalFunctions {
  limits: ServerLimits;
  plugins: Plugin[];
  tools: Map<string, ServerTool>;
  /** Changes with anything that a conversation's history depends on. */
  revision: string;
  /** This process's running calls: when each can be answered, and when it has ended. */
  running: Map<string, { answer: Promise<StoredCall>; end: Promise<unknown> }>;
  /** Aborts when the endpoint starts to close. */
  closing: AbortSignal;
}

export const RUNTIMES = new WeakMap<object, Runtime>();

/** The inside of an endpoint, for the package's other entry points. */
export function runtimeOf(endpoint: Endpoint): Runtime {
  const runtime = RUNTIMES.get(endpoint);
  if (!runtime) {
    throw new TypeError("Expected an endpoint from createEndpoint. Is an `await` missing?");
  }
  return runtime;
}

function logError(error: unknown, { during, tool, masked }: ErrorContext): void {
  console.error(`callgate: ${during}${tool ? ` ${tool}` : ""} failed.`, masked ?? error);
}

function pluginContext(gate: Gate, store: Store, options: EndpointOptions): PluginContext {
  const { secrets = process.env, onError = logError } = options;
  return {
    gate,
    store,
    options,
    secret(name) {
      const value = secrets[name];
      if (typeof value !== "string" || value === "") {
        const place = options.secrets ? "the `secrets` option" : "the environment";
        throw new TypeError(`The manifest needs the secret ${name}, which is not set in ${place}.`);
      }
      return value;
    },
    report(error, given) {
      const context = typeof given === "string" ? { during: given } : given;
      const tell = async () => onError(error, context);
      tell().catch((failure) => logError(failure, { during: "onError" }));
    },
  };
}

function serverTool(tool: ResolvedTool, plugins: Plugin[]): ServerTool {
  for (const plugin of plugins) {
    const runner = plugin.runner(tool);
    if (runner) {
      return { tool, runner, definition: digestOf(stringifyJson(tool)) };
    }
  }
  throw new TypeError(
    `The tool "${tool.name}" has no handler. Add \`handlers.${tool.name}\`, or give it a \`run\`.`,
  );
}

export async function createRuntime(
  gate: Gate,
  store: Store,
  options: EndpointOptions,
  closing: AbortSignal,
): Promise<Runtime> {
  const context = pluginContext(gate, store, options);
  const limits = resolveLimits(options.limits);
  const journalFunctions = await loadJournalFunctions(options.wasm);
  const { format, name, strict, system } = options.model ?? {};
  const revision = digestOf(stringifyJson([gate.manifest, format, name, strict, String(system)]));

  const plugins: Plugin[] = [];
  try {
    for (const factory of PLUGINS) {
      plugins.push(factory(context));
    }
    const tools = gate.manifest.tools.filter((tool) => tool.run !== "page");
    return {
      ...context,
      ...journalFunctions,
      limits,
      plugins,
      tools: new Map(tools.map((tool) => [tool.name, serverTool(tool, plugins)])),
      revision: revision.slice(0, 16),
      running: new Map(),
      closing,
    };
  } catch (error) {
    await Promise.all(plugins.map((plugin) => plugin.close?.()));
    throw error;
  }
}
