import assert from "node:assert/strict";
import { test } from "node:test";
import { dump } from "../../support/databases.js";
import { startEndpoint } from "../../support/endpoint.js";
import { objectOf, testOnBoth } from "../../support/server.js";
import { declared, reaching, reply, startService } from "../../support/services.js";

const KEY = "k3yOfShop/9f+Zq=&7Lm";
const authorization = { secret: "KEY", prefix: "Bearer " };

/** An endpoint with a read, `stock`, and a write, `order`, both at one service. */
async function startShop(t, start = (options) => startEndpoint(t, options), policy = {}) {
  const service = await startService(t);
  const stock = declared("stock", {
    effect: "read",
    inputSchema: objectOf({ sku: { type: "string" }, shop: { type: "string" } }, ["sku"]),
    run: { http: { url: `${service.origin}/stock/{sku}`, headers: { authorization } } },
    result: { model: ["/units", "/message"], page: ["/photo"] },
    ...policy,
  });
  const order = declared("order", {
    run: { http: { method: "POST", url: `${service.origin}/customers/{user.id}/orders` } },
    result: { model: [""] },
    ...policy,
  });
  const shop = await start(reaching(service, [stock, order], { KEY: `${KEY}\r\n` }));
  return { ...shop, service, visitor: await shop.visit({ user: { id: 7 } }) };
}

testOnBoth("a read sends its secret and gives each side only what is listed", async (start, t) => {
  const { service, visitor, database } = await startShop(t, start);
  service.respond = reply(200, { units: 3, photo: "/a.jpg", cost: "wholesale" });

  const { status, result, display } = await visitor.call("stock", { sku: "A-1", shop: "Lyon" });
  assert.deepEqual([status, result, display], ["done", { units: 3 }, { photo: "/a.jpg" }]);
  const [{ method, url, headers }] = service.requests;
  assert.deepEqual([method, url], ["GET", "/stock/A-1?shop=Lyon"]);
  assert.equal(headers.authorization, `Bearer ${KEY}`);
  assert.doesNotMatch(await dump(database), /wholesale|k3yOfShop/);
  assert.doesNotMatch(JSON.stringify(visitor.manifest), /\bKEY\b|127\.0\.0\.1/);
});

testOnBoth("a write is sent once, with every digit and the call's id", async (start, t) => {
  const { service, visitor, entries } = await startShop(t, start);
  service.respond = reply(201, '{"id":9007199254740993}');

  const text = '{"part":9007199254740995}';
  const outcomes = await Promise.all([1, 2, 3].map(() => visitor.call("order", text, "once")));
  assert.deepEqual(outcomes[2].result, { id: 9007199254740993n });
  const [{ url, headers, body }, ...others] = service.requests;
  assert.deepEqual([url, body, others], ["/customers/7/orders", text, []]);
  assert.equal(headers["content-type"], "application/json");
  assert.equal(headers["idempotency-key"], (await entries())[0].callId);
});

test("an argument stays inside its path segment or query value", async (t) => {
  const { service, visitor } = await startShop(t);
  for (const sku of ["../admin", "a/b?c#d", "%2e%2e", "a\\b", "é @:;\r\n", "//other.test"]) {
    assert.equal((await visitor.call("stock", { sku, shop: `${sku}&x=1` })).status, "done", sku);
    const { pathname, searchParams } = new URL(service.requests.at(-1).url, service.origin);
    assert.deepEqual(pathname.split("/").map(decodeURIComponent), ["", "stock", sku]);
    assert.deepEqual([...searchParams], [["shop", `${sku}&x=1`]]);
  }

  service.requests.length = 0;
  for (const sku of ["", ".", ".."]) {
    assert.equal((await visitor.call("stock", { sku })).status, "denied", sku);
  }
  assert.deepEqual(service.requests, []);
});

test("a template that binds the user denies a caller who has none", async (t) => {
  const { service, visit } = await startShop(t);
  assert.equal((await (await visit()).call("order")).status, "denied");
  assert.deepEqual(service.requests, []);
});

test("a secret that the service echoes reaches nobody, however it is spelt", async (t) => {
  const { service, visitor, database } = await startShop(t);
  const echoes = [
    KEY,
    encodeURIComponent(KEY),
    KEY.replace("&", "&amp;").replace("/", "&#x2F;"),
    JSON.stringify(KEY).replace("/", "\\/"),
    btoa(`Bearer ${KEY}`),
  ];
  for (const echo of echoes) {
    for (const status of [200, 400]) {
      service.respond = reply(status, { message: { [echo]: echo }, photo: echo });
      const told = JSON.stringify(await visitor.call("stock", { sku: "A" }));
      assert.match(told, /\[secret\]/, echo);
      assert.doesNotMatch(told, /k3yOfShop/, echo);
    }
  }
  service.respond = reply(200, `{"message":"\\u006b${KEY.slice(1)}"}`);
  assert.deepEqual((await visitor.call("stock", { sku: "A" })).result, { message: "[secret]" });
  assert.doesNotMatch(await dump(database), /k3yOfShop/);
});

test("an error tells the model its status and listed fields, and nothing else", async (t) => {
  const { service, visitor, database, errors } = await startShop(t);
  const messageAfter = async (status, body) => {
    service.respond = reply(status, body);
    const outcome = await visitor.call("stock", { sku: "A" });
    assert.deepEqual([outcome.status, outcome.display], ["failed", undefined]);
    return outcome.problems[0].message;
  };
  const body = { message: "Withdrawn", photo: "inner", trace: "inner" };

  assert.equal(await messageAfter(409, body), 'The service answered 409: {"message":"Withdrawn"}');
  assert.equal(await messageAfter(404, "<p>inner</p>"), "The service answered 404.");
  assert.deepEqual(errors, []);
  for (const status of [401, 500, 200]) {
    assert.equal(await messageAfter(status, "<p>inner</p>"), "The tool failed.");
    assert.match(errors.at(-1).error.message, new RegExp(`answered ${status}`));
  }
  assert.doesNotMatch(await dump(database), /\binner\b/);
});

test("a redirect is not followed, even within the listed origin", async (t) => {
  const { service, visitor, entries } = await startShop(t);
  service.respond = reply(307, "", { location: "/elsewhere" });

  assert.equal((await visitor.call("stock", { sku: "A" })).status, "failed");
  assert.equal(service.requests.length, 1);
  assert.match((await entries()).at(-1).error, /Redirects are not followed/);
});

test("a write is unknown exactly when it may have happened unseen", async (t) => {
  const { service, visitor } = await startShop(t);
  const endings = [
    ["unknown", (response) => response.destroy()],
    ["unknown", reply(504)],
    ["unknown", reply(303, "", { location: "/thanks" })],
    ["unknown", reply(200, Buffer.alloc(5 << 20))],
    ["unknown", reply(500)],
    ["unknown", reply(503)],
    ["failed", reply(401)],
    ["failed", reply(422)],
    ["done", reply(204)],
    ["done", reply(200, "{broken", { "content-type": "application/json" })],
    ["done", reply(200, "[".repeat(100_000) + "]".repeat(100_000))],
  ];
  for (const [index, [status, respond]] of endings.entries()) {
    service.respond = respond;
    assert.equal((await visitor.call("order", { index })).status, status, `ending ${index}`);
  }
  assert.equal(service.requests.length, endings.length);
});

test("a silent service ends a read as failed and a write as unknown", async (t) => {
  const { service, visitor } = await startShop(t, undefined, { timeoutMs: 500 });
  service.respond = () => {};
  assert.equal((await visitor.call("stock", { sku: "A" })).problems[0].code, "timeout");
  assert.equal((await visitor.call("order")).status, "unknown");
});

test("a body is read in its own charset, after a byte order mark, or as plain text", async (t) => {
  const { service, visitor } = await startShop(t);
  const latin = { "content-type": "application/json; charset=ISO-8859-1" };
  for (const [respond, result] of [
    [reply(200, Buffer.from('{"town":"Orléans"}', "latin1"), latin), { town: "Orléans" }],
    [reply(200, '\uFEFF{"town":"Orléans"}\r\n'), { town: "Orléans" }],
    [reply(200, "Commande reçue"), "Commande reçue"],
    // PHP sites put MySQL's name for UTF-8 in one header, or the charset in the wrong one.
    [reply(200, '"Reçue"', { "content-type": "application/json; charset=utf8mb4" }), "Reçue"],
    [reply(200, '"Reçue"', { "content-encoding": "UTF-8" }), "Reçue"],
  ]) {
    service.respond = respond;
    assert.deepEqual((await visitor.call("order")).result, result);
  }
});

test("the guard refuses each call to an internal address that is listed as public", async (t) => {
  const service = await startService(t);
  const run = { http: { method: "POST", url: service.origin } };
  const tools = [declared("order", { run, result: { model: [""] } })];
  const { visit, errors } = await startEndpoint(t, {
    manifest: { egress: { origins: [service.origin] }, tools },
  });

  const outcome = await (await visit()).call("order");
  assert.equal(outcome.status, "failed");
  assert.doesNotMatch(JSON.stringify(outcome), /127\.0\.0\.1/);
  assert.match(errors[0].error.message, /privateOrigins/);
  assert.deepEqual(service.requests, []);
});

test("a secret that is missing or unfit stops the start, and is not quoted", async (t) => {
  const service = await startService(t);
  const run = { http: { url: service.origin, headers: { authorization } } };
  const tools = [declared("stock", { run, result: { model: [""] } })];

  await assert.rejects(startEndpoint(t, reaching(service, tools)), /secret KEY, which is not set/);
  await assert.rejects(
    startEndpoint(t, reaching(service, tools, { KEY: "first\nsecond" })),
    ({ message }) => /KEY.*one line/.test(message) && !message.includes("first"),
  );
});
