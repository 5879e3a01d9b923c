import { setMaxListeners } from "node:events";
import { createGate, type Gate } from "../core/gate.js";
import { localSession } from "./calls/local-session.js";
import { journalOverflow } from "./calls/refusals.js";
import { createStaff } from "./calls/staff.js";
import { checkOptions } from "./config/check.js";
import { refuseSchemaObjects, type ToolSchema, withCodeTools } from "./config/code-tools.js";
import { PERIODS } from "./config/limits.js";
import type { EndpointOptions } from "./config/options.js";
import { coreRoutes, type Route } from "./http/routes.js";
import { basePathOf, serve } from "./http/serve.js";
import { createJournal } from "./journal/journal.js";
import { maintain } from "./maintenance.js";
import { mcpRoute } from "./plugins/mcp/route.js";
import { relayRoute } from "./plugins/relay/relay.js";
import { createRuntime, RUNTIMES, type Runtime } from "./runtime.js";
import { openStore, type Store } from "./store/store.js";
import type { Endpoint } from "./types.js";

async function loadGate({ manifest, tools, wasm }: EndpointOptions): Promise<Gate> {
  if (manifest !== undefined) {
    refuseSchemaObjects(manifest);
    // Loaded alone first, so that the core judges it as it was written.
    const gate = await createGate(manifest, { wasm });
    if (tools === undefined) {
      return gate;
    }
    gate.dispose();
  }
  return createGate(withCodeTools(manifest, tools ?? []), { wasm });
}

async function routesOf(runtime: Runtime): Promise<Route[]> {
  const { model, mcp } = runtime.options;
  return [
    ...coreRoutes(runtime),
    ...(model ? [relayRoute(runtime, model)] : []),
    ...(mcp ? [await mcpRoute(runtime)] : []),
  ];
}

async function shutDown(runtime: Runtime, maintenance?: Promise<void>): Promise<void> {
  const { store, running, plugins, gate } = runtime;
  await maintenance;
  // This also waits for any claim that is being committed, which adds to `running`.
  await store
    .write((transaction) => journalOverflow(transaction, Date.now() + PERIODS.minute))
    .catch((error) => runtime.report(error, "maintenance"));
  await Promise.all([...running.values()].map((call) => call.end));
  await Promise.all(plugins.map((plugin) => plugin.close?.()));
  await store.close();
  gate.dispose();
}

/**
 * Loads the manifest, opens the database, and gives the endpoint that checks, runs and journals
 * calls. It rejects if anything that the manifest needs is missing.
 *
 * @example
 * const endpoint = await createEndpoint({ manifest, handlers: { check_stock } });
 * createServer(toNodeListener(endpoint)).listen(3000);
 */
export async function createEndpoint<Schemas extends readonly ToolSchema[]>(
  options: EndpointOptions<Schemas>,
): Promise<Endpoint> {
  checkOptions(options);
  const closing = new AbortController();
  // Every model request under way listens.
  setMaxListeners(0, closing.signal);

  const gate = await loadGate(options);
  let store: Store | undefined;
  let runtime: Runtime;
  let routes: Route[];
  try {
    store = await openStore(options.database ?? "callgate.db");
    runtime = await createRuntime(gate, store, options, closing.signal);
    routes = await routesOf(runtime);
  } catch (error) {
    await store?.close();
    gate.dispose();
    throw error;
  }

  for (const plugin of runtime.plugins) {
    plugin.start?.();
  }
  const maintenance = maintain(runtime);
  let closed: Promise<void> | undefined;

  const endpoint: Endpoint = {
    fetch: (request, connection) => serve(runtime, routes, request, connection?.address),
    openSession: (caller = {}) => localSession(runtime, caller),
    resumeSession: (token, caller = {}) => localSession(runtime, caller, String(token)),
    basePath: basePathOf(runtime),
    journal: createJournal(store, runtime),
    staff: createStaff(runtime),
    close() {
      closing.abort();
      closed ??= shutDown(runtime, maintenance);
      return closed;
    },
  };
  RUNTIMES.set(endpoint, runtime);
  return endpoint;
}
