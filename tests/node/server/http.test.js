import assert from "node:assert/strict";
import { test } from "node:test";
import { EndpointError } from "callgate/server";
import { dump } from "../../support/databases.js";
import { listen, startEndpoint } from "../../support/endpoint.js";
import { order, read, tool } from "../../support/server.js";

test("a session gets its audience's tools, without private rules, and no cookie", async (t) => {
  const rules = [{ require: "args.count < 5", message: "Trade secret.", private: true }];
  const tools = [order({ rules }), tool("refund", { audiences: ["staff"] })];
  const shop = await startEndpoint(t, { tools });
  const [visitor, staff] = [await shop.visit(), await shop.visit({ audience: "staff" })];
  const names = ({ manifest }) => manifest.tools.map(({ name }) => name);

  assert.deepEqual([names(visitor), names(staff)], [["order"], ["order", "refund"]]);
  assert.doesNotMatch(JSON.stringify(visitor.manifest), /Trade secret|args.count/);
  const response = await visitor.request("GET", "/sessions/current");
  assert.equal(response.headers.get("set-cookie"), null);
  assert.equal(response.headers.get("cache-control"), "no-store");
  const { manifest, revision, expiresAt } = visitor;
  assert.deepEqual(await response.json(), { manifest, revision, expiresAt });
  assert.ok(!(await dump(shop.database)).includes(visitor.token));
});

test("protocol errors are problem+json with a code, and run nothing", async (t) => {
  const lookUp = read();
  const shop = await startEndpoint(t, { tools: [lookUp], limits: { bodyBytes: 2000 } });
  const visitor = await shop.visit();
  const call = { key: "k", name: "look_up", arguments: "{}" };
  const as = (authorization) => ({ headers: { authorization } });

  const cases = [
    [404, "not_found", "GET", "/nothing"],
    [404, "not_found", "POST", "/model", {}],
    [405, "wrong_method", "GET", "/calls"],
    [401, "no_token", "POST", "/calls", call, as("")],
    [401, "session_ended", "POST", "/calls", call, as("Bearer guess")],
    [404, "unknown_call", "POST", "/calls/none/confirm"],
    [400, "bad_request", "GET", "/calls/%zz"],
    [400, "bad_request", "POST", "/calls", "{"],
    [400, "bad_request", "POST", "/calls", "null"],
    [400, "bad_request", "POST", "/calls", undefined, { body: Uint8Array.of(34, 255, 34) }],
    [400, "bad_request", "POST", "/calls", `{"a":${"[".repeat(300)}${"]".repeat(300)}}`],
    [400, "bad_request", "POST", "/calls", { ...call, key: "a/b" }],
    [400, "bad_request", "POST", "/calls", { ...call, key: ".." }],
    [400, "bad_request", "POST", "/calls", { ...call, key: "k".repeat(129) }],
    [400, "bad_request", "POST", "/calls", { ...call, name: 1 }],
    [400, "bad_request", "POST", "/calls", { ...call, arguments: {} }],
    [413, "too_large", "POST", "/calls", { ...call, arguments: " ".repeat(2000) }],
  ];
  for (const [status, code, ...request] of cases) {
    const response = await visitor.request(...request);
    const problem = await response.json();
    assert.deepEqual([response.status, problem.code], [status, code], JSON.stringify(request));
    assert.equal(response.headers.get("content-type"), "application/problem+json");
    assert.equal(response.headers.get("callgate-revision"), visitor.revision);
  }
  assert.deepEqual([lookUp.runs, shop.errors], [[], []]);

  await visitor.call("look_up", {}, "turn:1");
  assert.equal((await visitor.get(encodeURIComponent("turn:1"))).status, "done");
});

test("an endless body is refused at the cap, over a real connection too", async (t) => {
  const shop = await startEndpoint(t, { tools: [read()], limits: { bodyBytes: 10_000 } });
  const visitor = await shop.visit();
  let sent = 0;
  const body = new ReadableStream({
    pull(controller) {
      sent += 1000;
      controller.enqueue(new Uint8Array(1000));
    },
  });
  assert.equal((await visitor.request("POST", "/calls", "", { body, duplex: "half" })).status, 413);
  assert.ok(sent < 20_000);

  const origin = await listen(t, shop.endpoint);
  visitor.send = (path, init) => fetch(origin + path, init);
  const large = " ".repeat(50_000);
  for (const init of [{}, { body: new Blob([large]).stream(), duplex: "half" }]) {
    assert.equal((await visitor.request("POST", "/calls", large, init)).status, 413);
  }
});

test("only the endpoint's own origin and the listed ones are served", async (t) => {
  const listed = "https://www.example.com";
  const { send } = await startEndpoint(t, { tools: [read()], allowedOrigins: [listed] });
  const from = (headers, method = "POST") => send("/sessions", { method, headers });

  for (const origin of ["https://other.example", "null", `${listed}.other.example`]) {
    for (const method of ["POST", "OPTIONS"]) {
      const { status, headers } = await from({ origin }, method);
      assert.deepEqual([status, headers.get("access-control-allow-origin")], [403, null]);
    }
  }
  assert.equal((await from({})).status, 200);
  assert.equal((await from({ origin: "https://shop.test" })).status, 200);
  const proxied = { origin: "https://public.example", "sec-fetch-site": "same-origin" };
  assert.equal((await from(proxied)).status, 200);

  const asked = { origin: listed, "access-control-request-headers": "authorization,x-site" };
  const { status, headers } = await from(asked, "OPTIONS");
  assert.equal(status, 204);
  assert.equal(headers.get("access-control-allow-origin"), listed);
  assert.equal(headers.get("access-control-allow-credentials"), "true");
  assert.equal(headers.get("access-control-allow-headers"), "authorization,x-site");
  const refused = await send("/calls", { method: "POST", headers: { origin: listed } });
  assert.match(refused.headers.get("access-control-expose-headers"), /Callgate-Revision/);
});

test('"*" admits any origin, but not with cookies', async (t) => {
  const { send } = await startEndpoint(t, { tools: [read()], allowedOrigins: ["*"] });
  const origin = "https://any.example";
  const { headers } = await send("/sessions", { method: "POST", headers: { origin } });
  assert.equal(headers.get("access-control-allow-origin"), "*");
  assert.equal(headers.get("access-control-allow-credentials"), null);
  const withCookie = { method: "POST", headers: { origin, cookie: "id=1" } };
  assert.equal((await send("/sessions", withCookie)).status, 403);
});

test("an identify that fails or answers nonsense admits nobody", async (t) => {
  const answers = [
    () => Promise.reject(new Error("token store is down")),
    () => "staff",
    () => ({ role: "staff" }),
    () => ({ audience: 1 }),
    () => ({ user: "ann" }),
    () => ({ user: { id: {} } }),
    () => ({ user: { id: "" } }),
  ];
  let identify;
  const shop = await startEndpoint(t, { tools: [read()], identify: () => identify() });
  for (identify of answers) {
    await assert.rejects(shop.visit(), { status: 500, message: "The endpoint failed." });
  }
  assert.equal(shop.errors.length, answers.length);
});

test("identify refuses a caller by throwing an EndpointError", async (t) => {
  const identify = () => Promise.reject(new EndpointError(401, "sign_in", "Sign in first."));
  const shop = await startEndpoint(t, { tools: [read()], identify });
  await assert.rejects(shop.visit(), { status: 401, code: "sign_in", message: "Sign in first." });
  assert.deepEqual(shop.errors, []);
});
