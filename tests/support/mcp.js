// The official MCP clients: the first for the revisions with sessions, the second for 2026-07-28.
import assert from "node:assert/strict";
import * as stateless from "@modelcontextprotocol/client";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { listen } from "./endpoint.js";

export const REVISIONS = ["2025-11-25", "2026-07-28"];

/** With `ask`, the client can show forms, and `ask(params)` is its user's answer. */
export async function connect(t, target, { identity = {}, ask, revision = REVISIONS[0] } = {}) {
  const url = new URL(`${await listen(t, target)}/mcp`);
  const isOld = revision === REVISIONS[0];
  const sdk = isOld ? { Client, StreamableHTTPClientTransport } : stateless;
  const client = new sdk.Client(
    { name: "test", version: "1" },
    {
      capabilities: ask ? { elicitation: {} } : {},
      ...(!isOld && { versionNegotiation: { mode: { pin: revision } } }),
    },
  );
  if (ask) {
    const request = isOld ? ElicitRequestSchema : "elicitation/create";
    client.setRequestHandler(request, ({ params }) => ask(params));
  }
  const send = (address, init) => {
    const headers = new Headers(init.headers);
    headers.set("x-identity", JSON.stringify(identity));
    return fetch(address, { ...init, headers });
  };
  await client.connect(new sdk.StreamableHTTPClientTransport(url, { fetch: send }));
  t.after(() => client.close());
  return client;
}

export function errorOf({ isError, content }) {
  assert.equal(isError, true);
  return JSON.parse(content[0].text).error;
}

export function post(shop, body, headers = {}) {
  const text = typeof body === "string" ? body : JSON.stringify({ jsonrpc: "2.0", id: 1, ...body });
  return shop.send("/mcp", { method: "POST", body: text, headers });
}
