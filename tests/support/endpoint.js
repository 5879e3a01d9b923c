// An endpoint on a throwaway database, and visitors who speak its protocol.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { parseJson, stringifyJson } from "callgate";
import { createEndpoint, toNodeListener } from "callgate/server";
import { newDatabase } from "./databases.js";

export { ENGINES, newDatabase } from "./databases.js";

/** How long a test waits for anything that must happen. It is far more than a busy machine needs. */
export const PATIENCE_MS = 120_000;

/** Takes the caller from the test's own `x-identity` header. */
export function identify(request) {
  return JSON.parse(decodeURIComponent(request.headers.get("x-identity") ?? "{}"));
}

/**
 * Starts an endpoint that closes with the test. `engine` is one of ENGINES; the other options are
 * those of createEndpoint. `errors` collects what onError hears.
 */
export async function startEndpoint(t, { engine = "sqlite", ...options } = {}) {
  const database = options.database ?? (await newDatabase(engine));
  const errors = [];
  const endpoint = await createEndpoint({
    identify,
    onError: (error, context) => errors.push({ error, ...context }),
    ...options,
    database,
  });
  t.after(() => endpoint.close());

  const origin = `http://shop.test${options.basePath ?? ""}`;
  const send = (path, init, address) =>
    endpoint.fetch(new Request(origin + path, init), { address });
  return {
    endpoint,
    database,
    errors,
    send,
    /** Opens a session as `{ audience, user, address }`. */
    visit: (caller) => visit(send, caller),
    /** The journal's entries, oldest first and unmasked. */
    entries: (filter) =>
      endpoint.journal.search({ order: "oldest", personal: true, limit: 1000, ...filter }),
  };
}

/** Opens a session through `send(path, init, address)`. */
export async function visit(send, { address, ...identity } = {}) {
  const visitor = {
    /** Change it to come back as someone else with the same token. */
    identity,
    send,

    /** Resolves to the Response. */
    request(method, path, body, init = {}) {
      const headers = {
        "content-type": "application/json",
        "x-identity": encodeURIComponent(JSON.stringify(visitor.identity)),
        ...(visitor.token && { authorization: `Bearer ${visitor.token}` }),
        ...init.headers,
      };
      const text = typeof body === "object" ? stringifyJson(body) : body;
      return visitor.send(path, { method, body: text, ...init, headers }, address);
    },

    call: (name, args = {}, key = randomUUID()) =>
      answer("POST", "/calls", { key, name, arguments: asText(args) }),
    confirm: (key, args) =>
      answer("POST", `/calls/${key}/confirm`, args ? { arguments: asText(args) } : {}),
    decline: (key) => answer("POST", `/calls/${key}/decline`),
    get: (key) => answer("GET", `/calls/${key}`),

    /** Calls, and confirms if the visitor is asked to. */
    async run(name, args, edited) {
      const outcome = await visitor.call(name, args);
      return outcome.confirmBy === "visitor" ? visitor.confirm(outcome.key, edited) : outcome;
    },
  };

  /** The body of a 200. Anything else rejects with an error that has `status` and `code`. */
  async function answer(method, path, body) {
    const response = await visitor.request(method, path, body);
    const value = parseJson(await response.text());
    if (response.status !== 200) {
      throw Object.assign(new Error(value.detail), { status: response.status, code: value.code });
    }
    return value;
  }

  return Object.assign(visitor, await answer("POST", "/sessions"));
}

function asText(args) {
  return typeof args === "string" ? args : stringifyJson(args);
}

/** Serves a node:http listener, or anything with `fetch`, on loopback until the test ends. */
export async function listen(t, target) {
  const server = createServer(typeof target === "function" ? target : toNodeListener(target));
  // Otherwise the server may close an idle connection just as a delayed client uses it again.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

/** Resolves to the first truthy answer of `probe`. */
export async function eventually(probe, timeoutMs = PATIENCE_MS) {
  const deadline = performance.now() + timeoutMs;
  for (let pauseMs = 5; performance.now() < deadline; pauseMs = Math.min(1.5 * pauseMs, 100)) {
    const answer = await probe();
    if (answer) {
      return answer;
    }
    await sleep(pauseMs);
  }
  throw new Error(`Never came true: ${probe}`);
}

/** A promise with its `resolve`, to hold a handler until the test lets it go. */
export function latch() {
  let resolve;
  const promise = new Promise((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}
