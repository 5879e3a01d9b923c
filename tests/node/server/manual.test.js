// The examples of docs/reference/server.md, journal.md and integrations.md, run as they are written.
import assert from "node:assert/strict";
import { once } from "node:events";
import { dirname } from "node:path";
import { test } from "node:test";
import { DEFAULT_LIMITS } from "../../../js/server/config/limits.ts";
import { OPTION_KEYS } from "../../../js/server/config/options.ts";
import { call, modelOf } from "../../support/ai-sdk.js";
import { newDatabase, startEndpoint, visit } from "../../support/endpoint.js";
import { example, tokensOf } from "../../support/manual.js";
import { read, statuses } from "../../support/server.js";

// The examples use the default database, in the working folder.
process.chdir(dirname(await newDatabase()));

/** Imports the first example that holds `marker`, after `edit` has had its say. */
function runExample(name, marker, edit = (code) => code) {
  const code = edit(example(`docs/reference/${name}`, marker)).replace(
    /from "(.+)";/g,
    (_, specifier) => `from "${import.meta.resolve(specifier)}";`,
  );
  return import(`data:text/javascript,${encodeURIComponent(code)}`);
}

test("the server's example answers a call", async (t) => {
  const { server, endpoint } = await runExample("server.md", "createServer", (code) =>
    code
      .replace("const endpoint", "export $&")
      .replace("createServer(", "export const server = $&")
      .replace("3000", "0"),
  );
  t.after(() => endpoint.close());
  t.after(() => server.close().closeAllConnections());
  await (server.listening || once(server, "listening"));

  const base = `http://127.0.0.1:${server.address().port}/api/assistant`;
  const visitor = await visit((path, init) => fetch(base + path, init));
  assert.deepEqual((await visitor.call("check_stock", { sku: "A" })).result, {
    sku: "A",
    units: 3,
  });
});

test("the journal's example finds, erases and verifies", async (t) => {
  const log = t.mock.method(console, "log", () => {});
  await runExample("journal.md", "journal.erase");
  const [found, verification] = log.mock.calls.map((each) => each.arguments[0]);
  assert.deepEqual([statuses(found), verification.valid], [["done"], true]);
});

test("the zod example refuses a seat that is taken", async (t) => {
  const { endpoint } = await runExample("integrations.md", "defineTool", (code) =>
    code.replace("await endpoint.close();", "export { endpoint };"),
  );
  t.after(() => endpoint.close());
  const session = await endpoint.openSession();
  const book = () => session.submit({ name: "book_seat", arguments: { seat: "B2" } });

  assert.deepEqual((await session.confirm((await book()).key)).result, {
    seat: "B2",
    meal: "none",
  });
  assert.equal((await book()).problems[0].message, "That seat is taken.");
});

test("the AI SDK's example streams a tool's output to useChat", async (t) => {
  const { endpoint, entries } = await startEndpoint(t, { tools: [read()] });
  const { POST, provide } = await runExample(
    "integrations.md",
    "createToolSet",
    (code) => `${code} let endpoint, model, userOf;
      export const provide = (given) => ({ endpoint, model, userOf } = given);`,
  );
  provide({ endpoint, model: modelOf([call("look_up")]), userOf: () => ({ id: "ann" }) });

  const messages = [{ id: "1", role: "user", parts: [{ type: "text", text: "Hello" }] }];
  const body = JSON.stringify({ id: "chat", messages });
  const response = await POST(new Request("http://shop.test/chat", { method: "POST", body }));
  assert.match(await response.text(), /"tool-output-available".*"output":"ok"/);
  assert.deepEqual(statuses(await entries({ user: "ann" })), ["running", "done"]);
});

test("the server's page names every option and limit", () => {
  const named = tokensOf("docs/reference/server.md", "codespan").map(({ text }) => text);
  const keys = [...OPTION_KEYS, ...Object.keys(DEFAULT_LIMITS)];
  assert.deepEqual(
    keys.filter((key) => !named.includes(key)),
    [],
  );
});
