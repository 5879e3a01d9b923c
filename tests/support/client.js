// A real endpoint with a model that replies from a list, and clients that reach it in this process.
import { createClient } from "callgate";
import { startEndpoint } from "./endpoint.js";
import { providerReply } from "./provider-streams.js";

/** A tool whose arguments are `n`, a small integer, and whatever `properties` adds. */
export function tool(name, { properties, required, ...policy } = {}) {
  const inputSchema = {
    type: "object",
    properties: { n: { type: "integer", maximum: 9 }, ...properties },
    ...(required && { required }),
    additionalProperties: false,
  };
  return { name, description: `The ${name} tool.`, inputSchema, ...policy };
}

export const call = (name, args = {}) => ({ name, arguments: args });

/** The policy of a tool that has the visitor type a phone number. */
export const ASKS_PHONE = {
  properties: { phone: { type: "string", pattern: "^[0-9]{10}$" } },
  required: ["phone"],
  askVisitor: ["phone"],
};

export function newStorage() {
  const items = new Map();
  return {
    items,
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, value) => items.set(key, value),
    removeItem: (key) => items.delete(key),
  };
}

/** Gives `replies` in turn. One that is a function makes the Response. `requests` has the bodies. */
export function listModel(replies = []) {
  async function model(request) {
    const turn = model.requests.push(await request.json());
    const reply = replies[turn - 1] ?? { text: "Done." };
    return typeof reply === "function"
      ? reply(request)
      : new Response(providerReply("openai-chat", reply, turn).stream);
  }
  model.requests = [];
  /** What the last request told the model of each call. */
  model.results = () =>
    model.requests
      .at(-1)
      .messages.filter(({ role }) => role === "tool")
      .map(({ content }) => JSON.parse(content))
      .map((told) => told?.error ?? told);
  return model;
}

/**
 * Starts an endpoint for `tools`. Each handler that `handlers` lacks answers its arguments. `runs`
 * lists what the handlers were given, and `paths` the requests of the clients that `connect` makes.
 */
export async function startSite(t, { tools, limits, replies, handlers = {}, ...options }) {
  const model = listModel(replies);
  const runs = [];
  const served = tools.filter(({ run, builtin }) => !run && !builtin);
  const noting = served.map(({ name }) => [
    name,
    (args, context) => {
      runs.push({ name, ...args });
      return handlers[name] ? handlers[name](args, context) : args;
    },
  ]);
  const started = await startEndpoint(t, {
    manifest: { tools, limits },
    handlers: Object.fromEntries(noting),
    model: { format: "openai-chat", name: "test", fetch: model },
    limits: options.serverLimits,
    transcripts: options.transcripts,
    ...(options.database && { database: options.database }),
    ...("model" in options && { model: options.model }),
  });

  const site = {
    ...started,
    model,
    runs,
    paths: [],
    identity: {},
    /** Replace it to come between the clients and the endpoint. */
    network: (_request, pass) => pass(),
    async connect(clientOptions) {
      const client = await createClient({
        endpoint: "http://shop.test",
        headers: () => ({ "x-identity": JSON.stringify(site.identity) }),
        fetch(request) {
          const path = new URL(request.url).pathname;
          site.paths.push(path);
          return site.network(path, () => site.endpoint.fetch(request));
        },
        ...clientOptions,
      });
      t.after(() => client.close());
      return client;
    },
  };
  return site;
}

export async function collect(events, onEvent) {
  const seen = [];
  for await (const event of events) {
    seen.push(event);
    await onEvent?.(event);
  }
  return seen;
}

export const textOf = (events) => events.map((event) => event.text ?? "").join("");

export const statusesOf = (events) => events.flatMap(({ outcome }) => outcome?.status ?? []);

/** The last event, as its error's code or its reason. */
export const endOf = (events) => events.at(-1).error?.code ?? events.at(-1).reason;

/** Resolves to the next outcome that arrives outside a reply. */
export function nextOutcome(client) {
  return new Promise((resolve) => {
    client.subscribe((event) => event.type === "outcome" && resolve(event.outcome));
  });
}

export const never = () => new Promise(() => {});

export const unreachable = () => Promise.reject(new TypeError("Failed to fetch"));
