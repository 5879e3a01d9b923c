// An endpoint whose provider is a function, and a way to read its answers as a page does.
import { createGate } from "callgate";
import { startEndpoint } from "./endpoint.js";
import { providerReply } from "./provider-streams.js";
import { read } from "./server.js";

const gate = await createGate({ tools: [{ builtin: "contact" }] });

export const hello = (format) => gate.userMessages(format, [], { text: "Hello" });

export const streamOf = (body) =>
  new Response(body, { headers: { "content-type": "text/event-stream" } });

export const answering = (format, text = "Hi") => streamOf(providerReply(format, { text }).stream);

export const refusing = (status, error, headers) => Response.json({ error }, { status, headers });

/**
 * `respond(body, request, count)` is the provider. `requests` lists its `{ url, headers, body }`, and
 * `ask(more)` resolves to the relay's `{ status, headers, text, code }` and the page's `turn`.
 */
export async function startRelay(t, model, respond, options = {}) {
  const { format = "openai-chat" } = model;
  const requests = [];
  async function fetch(request) {
    const body = await request.json();
    const count = requests.push({ url: request.url, headers: request.headers, body });
    return respond ? respond(body, request, count) : answering(format);
  }
  const shop = await startEndpoint(t, {
    tools: [read()],
    model: { format, url: "https://llm.test/v1", name: "small", fetch, ...model },
    ...options,
  });
  const visitor = await shop.visit();
  const post = (more, by = visitor) =>
    by.request("POST", "/model", { messages: hello(format), ...more });

  async function ask(more, by) {
    const response = await post(more, by);
    const { status, headers } = response;
    const text = await response.text();
    if (!response.ok) {
      return { status, headers, text, code: JSON.parse(text).code };
    }
    const turn = gate.turn(format);
    turn.push(text);
    return { status, headers, text, turn: turn.end() };
  }

  const heard = () => shop.errors.map(({ error }) => `${error.message} ${error.advice ?? ""}`);
  return { ...shop, requests, post, ask, heard };
}
