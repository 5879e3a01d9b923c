// Loopback stand-ins for the providers. Each speaks one format, and answers 400 to a request that
// breaks that provider's rules.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { anthropicSignature, checkRequest } from "./provider-rules.js";
import { providerReply } from "./provider-streams.js";

export { FORMATS } from "./provider-streams.js";

const PATHS = {
  "openai-chat": "/v1/chat/completions",
  "openai-responses": "/v1/responses",
  anthropic: "/v1/messages",
  gemini: "/v1beta/models/test:streamGenerateContent?alt=sse",
};

/**
 * Serves `replies` in turn (see provider-streams.js). The answer has its `origin`, the `url` to post
 * to, the `requests` that it took (`{ url, headers, body }`), and the reason for each of its
 * `refusals`.
 */
export async function startProvider(format, replies) {
  const requests = [];
  const refusals = [];
  const server = createServer(async (request, response) => {
    let body;
    try {
      body = checkRequest(format, await text(request));
    } catch (error) {
      refusals.push(error.message);
      response.writeHead(400, { "content-type": "application/json" });
      response.end(JSON.stringify({ error: { code: 400, message: error.message } }));
      return;
    }
    const turn = requests.push({ url: request.url, headers: request.headers, body });
    const signature = format === "anthropic" ? anthropicSignature(body) : undefined;
    const reply = providerReply(format, replies[turn - 1] ?? { text: "Done." }, turn, signature);
    const streams = body.stream || request.url.includes("alt=sse");
    response.writeHead(200, { "content-type": streams ? "text/event-stream" : "application/json" });
    response.end(streams ? reply.stream : JSON.stringify(reply.whole));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  return {
    origin,
    url: origin + PATHS[format],
    requests,
    refusals,
    close() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(resolve));
    },
  };
}
