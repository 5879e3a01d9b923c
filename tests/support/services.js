// Services on loopback for executors to reach, and manifests that name them.
import { randomBytes } from "node:crypto";
import { text } from "node:stream/consumers";
import { listen } from "./endpoint.js";

export const HOOK_SECRET = `whsec_${randomBytes(32).toString("base64")}`;

/**
 * Starts a service that lists its `requests`. `service.respond(response, request)` answers each, and
 * can be replaced at any time.
 */
export async function startService(t, respond = reply(200, {})) {
  const service = { requests: [], respond };
  service.origin = await listen(t, async (incoming, response) => {
    const { method, url, headers } = incoming;
    const request = { method, url, headers, body: await text(incoming) };
    service.requests.push(request);
    service.respond(response, request);
  });
  return service;
}

/** Answers with JSON, or with text or bytes as they are. */
export function reply(status, body = "", headers = {}) {
  const isRaw = typeof body === "string" || Buffer.isBuffer(body);
  return (response) => response.writeHead(status, headers).end(isRaw ? body : JSON.stringify(body));
}

/** A tool that takes any object and asks nobody, unless the policy says otherwise. */
export function declared(name, policy) {
  const inputSchema = { type: "object" };
  return { name, description: `The ${name} tool.`, inputSchema, confirm: "none", ...policy };
}

export function webhookTo(service, path = "/hook") {
  return { webhook: { url: service.origin + path, secret: "HOOK_SECRET" } };
}

/** The options of an endpoint whose tools may reach `service`. */
export function reaching(service, tools, secrets = {}) {
  return {
    manifest: { egress: { privateOrigins: [service.origin] }, tools },
    secrets: { HOOK_SECRET, ...secrets },
  };
}
