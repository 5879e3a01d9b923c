// Puts an endpoint together. This is the one file that knows all of its parts.
import { setMaxListeners } from "node:events";
import type { Gate } from "../core/gate.js";
import { loadJournalFunctions } from "../core/journal.js";
import { stringifyJson } from "../core/json.js";
import { createCalls } from "./calls/calls.js";
import { checkOptions, resolveLimits } from "./config/check.js";
import { joinedGate } from "./config/code-tools.js";
import { leaksOf } from "./config/leaks.js";
import { DEFAULT_RETENTION_DAYS } from "./config/limits.js";
import type { EndpointOptions, ToolSchema } from "./config/options.js";
import { reporter } from "./config/report.js";
import { createFetch } from "./http/app.js";
import { coreRoutes } from "./http/routes.js";
import { INTERNALS, internalsOf } from "./internals.js";
import { createJournal } from "./journal/journal.js";
import { protectHistory } from "./journal/retention.js";
import { localSession } from "./local-session.js";
import { Maintenance } from "./maintenance.js";
import {
  keepsConversations,
  loadExecutors,
  loadProtocols,
  serverTools,
  staffConversations,
} from "./plugins/load.js";
import type { Plugin } from "./plugins/plugin.js";
import type { Requester } from "./sessions/caller.js";
import { behindProxies } from "./sessions/proxies.js";
import { Sessions } from "./sessions/sessions.js";
import { digestOf } from "./store/digest.js";
import { openStore, type Store } from "./store/store.js";
import type { Endpoint } from "./types.js";
import { guardedHook, keptAwake } from "./wait-until.js";

async function identifyOf({ identify, identitySecret }: EndpointOptions) {
  if (identitySecret === undefined) {
    return identify;
  }
  const { identifyByToken } = await import("./sessions/identity.js");
  return identifyByToken(identitySecret, identify);
}

function revisionOf(gate: Gate, { model }: EndpointOptions): string {
  const { format, name, strict, system } = model ?? {};
  const basis = stringifyJson([gate.manifest, format, name, strict, String(system)]);
  return digestOf(basis).slice(0, 16);
}

async function assemble(options: EndpointOptions, gate: Gate, store: Store): Promise<Endpoint> {
  const { allowedOrigins = [], trustProxy, retentionDays = DEFAULT_RETENTION_DAYS } = options;
  const basePath = (options.basePath ?? "").replace(/\/$/, "");
  const limits = resolveLimits(options.limits);
  const report = reporter(options.onError);
  const revision = revisionOf(gate, options);
  store.revision = digestOf(stringifyJson(gate.manifest)).slice(0, 12);
  const functions = await loadJournalFunctions(options.wasm);
  const closer = new AbortController();
  // Every model request under way listens to this signal, so Node's warning at 11 would be wrong.
  setMaxListeners(0, closer.signal);
  const services = { gate, store, limits, report, closing: closer.signal, ...functions };

  await protectHistory(store, gate, retentionDays);
  const identify = await identifyOf(options);
  const executors = await loadExecutors(options, services);
  const bareCalls = createCalls(services, serverTools(gate, executors), async (...waiting) => {
    for (const plugin of plugins) {
      await plugin.awaitsStaff?.(...waiting);
    }
  });
  const waitUntil = options.waitUntil && guardedHook(options.waitUntil, report);
  const wrapped = executors.reduce((inner, plugin) => plugin.wrap?.(inner) ?? inner, bareCalls);
  const calls = waitUntil ? keptAwake(wrapped, executors, waitUntil) : wrapped;
  const sessions = new Sessions({ store, limits, onEnd: calls.abandon });
  const carrier = { ...services, sessions, calls, revision };
  const protocols = await loadProtocols({ ...options, waitUntil }, carrier, executors);
  const plugins: Plugin[] = [...executors, ...protocols];

  async function describe(requester: Requester, previousId?: string): Promise<object> {
    const manifest = gate.publicManifest(requester.audience);
    const expiresAt = new Date(requester.sessionEnd).toISOString();
    const additions = await Promise.all(
      plugins.map((plugin) => plugin.describe?.(requester, previousId)),
    );
    return Object.assign(
      { manifest, revision, expiresAt },
      await sessions.describe(requester),
      ...additions,
    );
  }

  const fetch = createFetch({
    ...carrier,
    routes: [...coreRoutes(carrier, describe), ...plugins.flatMap((plugin) => plugin.routes ?? [])],
    identify: async (request, address) =>
      behindProxies(await identify?.(request), request, address, trustProxy),
    basePath,
    allowedOrigins,
  });

  for (const plugin of plugins) {
    plugin.start?.();
  }
  const maintenance = new Maintenance({ ...carrier, plugins, retentionDays });
  const upkeep = maintenance.keepUp();
  let closed: Promise<void> | undefined;

  async function shutDown(): Promise<void> {
    closer.abort();
    await upkeep;
    await calls.close();
    await Promise.all(plugins.map((plugin) => plugin.close?.()));
    await store.close();
    gate.dispose();
  }

  const endpoint: Endpoint = {
    fetch,
    openSession: (caller = {}) => localSession(carrier, caller),
    resumeSession: (token, caller = {}) => localSession(carrier, caller, String(token)),
    basePath,
    journal: createJournal(store, functions),
    staff: { ...calls.staff, ...staffConversations(services) },
    maintain: () => maintenance.runOnce(),
    close() {
      closed ??= shutDown();
      return closed;
    },
  };
  const receivers = plugins.flatMap((plugin) => plugin.receivers ?? []);
  const forConsole = {
    keepsConversations: keepsConversations(options, gate),
    trustProxy,
    receivers,
  };
  INTERNALS.set(endpoint, { carrier, console: { ...services, ...forConsole } });
  return endpoint;
}

/** `createEndpoint` without its warnings, for the commands, which give them in their own way. */
export async function openEndpoint(options: EndpointOptions): Promise<Endpoint> {
  checkOptions(options);
  const gate = await joinedGate(options.manifest, options.tools, { wasm: options.wasm });
  let store: Store | undefined;
  try {
    store = await openStore(options.database ?? "callgate.db");
    return await assemble(options, gate, store);
  } catch (error) {
    await store?.close();
    gate.dispose();
    throw error;
  }
}

/**
 * Loads the manifest, opens the database, and gives the endpoint that checks, runs and journals
 * calls. It rejects if anything that the manifest needs is missing, and emits a process warning for
 * each tool through which one caller could reach another's records.
 *
 * @example
 * const endpoint = await createEndpoint({ manifest, handlers: { check_stock } });
 * createServer(toNodeListener(endpoint)).listen(3000);
 */
export async function createEndpoint<Schemas extends readonly ToolSchema[]>(
  options: EndpointOptions<Schemas>,
): Promise<Endpoint> {
  const endpoint = await openEndpoint(options);
  for (const { code, message } of leaksOf(internalsOf(endpoint).carrier.gate)) {
    process.emitWarning(message, { type: "CallgateWarning", code });
  }
  return endpoint;
}
