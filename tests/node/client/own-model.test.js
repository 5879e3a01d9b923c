import assert from "node:assert/strict";
import { test } from "node:test";
import { createClient } from "callgate";
import { collect, endOf, newStorage, tool } from "../../support/client.js";
import { startProvider } from "../../support/providers.js";

test("a conversation with thinking blocks outlasts a change of the page's own prompt", async (t) => {
  const provider = await startProvider("anthropic", []);
  t.after(provider.close);
  const options = {
    manifest: { tools: [tool("look", { effect: "read", run: "page" })] },
    handlers: { look: () => "seen" },
    storage: newStorage(),
    format: "anthropic",
    model: async (request) => fetch(provider.url, { method: "POST", body: await request.text() }),
  };
  for (const system of ["Be brief.", "Be kind."]) {
    const client = await createClient({ ...options, modelOptions: { system } });
    assert.equal(endOf(await collect(client.chat("Hello"))), "complete");
    await client.close();
  }
  const { system, messages } = provider.requests.at(-1).body;
  assert.deepEqual([system, messages.length], ["Be kind.", 3]);
});
