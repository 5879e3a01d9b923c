// What a service's response means for a call or a look-up.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createGate } from "callgate";
import { startEndpoint } from "../../support/endpoint.js";
import { codes, objectOf } from "../../support/server.js";
import { declared, reaching, reply, startService } from "../../support/services.js";

/** A read, a write, and a write that looks the read up. `http` goes into the first two. */
async function startShop(t, http = {}, policy = {}) {
  const service = await startService(t);
  const shared = { inputSchema: objectOf({ id: {} }, []), result: { model: [""] }, ...policy };
  const run = (method) => ({ http: { method, url: service.origin, ...http } });
  const tools = [
    declared("read", { effect: "read", audiences: ["public"], run: run("POST"), ...shared }),
    declared("write", { run: run("POST"), ...shared }),
    declared("check", {
      let: { record: "lookup('read', {'id': 1})" },
      rules: [{ require: "record != null", message: "No such order." }],
    }),
  ];
  const handlers = { check: (_, { values }) => values.record };
  const shop = await startEndpoint(t, { ...reaching(service, tools), handlers });
  const visitor = await shop.visit({ user: { id: 7, email: "a@example.com" } });
  let id = 0;
  /** The outcome after this response, and what the owner was told. */
  return async (name, ...response) => {
    service.respond = reply(...response);
    shop.errors.length = 0;
    const outcome = await visitor.call(name, { id: ++id });
    return { ...outcome, owner: shop.errors.map(({ error }) => error.message).join("\n") };
  };
}

test("a 200 that says it failed is never done, and the owner is told", async (t) => {
  const after = await startShop(t);
  for (const body of [
    { errors: [{ message: "Not authorized" }], data: null },
    { errors: { sku: ["is unknown"] } },
    { error: "invalid_auth" },
    { error: true },
    { ok: false },
    { success: false },
  ]) {
    const [write, read] = [await after("write", 200, body), await after("read", 200, body)];
    assert.deepEqual([write.status, read.status], ["unknown", "failed"], JSON.stringify(body));
    assert.match(write.owner, /answered 200, but its "\w+" says that the request failed/);
  }
  for (const body of [
    { errors: [], error: null, ok: true },
    { errors: {}, error: "", success: null },
    { errors: 0, error: false },
    { data: { error: "a field of the record" } },
    [{ ok: false }],
  ]) {
    const { status, result, owner } = await after("write", 200, body);
    assert.deepEqual([status, result, owner], ["done", body, ""]);
  }
});

test("a write that is answered with a web page is done only if doneIf says so", async (t) => {
  const after = await startShop(t);
  const [html, json] = ["text/html", "application/json"].map((type) => ({ "content-type": type }));
  const signIn = "\n<!doctype html><title>Sign in</title>";
  for (const response of [
    [signIn, html],
    ['<br /><b>Warning</b>: in refund.php{"success":false}', json],
  ]) {
    const { status, owner } = await after("write", 200, ...response);
    assert.equal(status, "unknown");
    assert.match(owner, /answered 200 with HTML.*add "doneIf"/);
  }
  for (const response of [
    ["OK", html],
    [" ", html],
    ["<refund/>", { "content-type": "application/xml" }],
  ]) {
    assert.equal((await after("write", 200, ...response)).status, "done");
  }

  const thanking = await startShop(t, { doneIf: "response.body.contains('Thanks')" });
  assert.equal((await thanking("write", 200, "<p>Thanks</p>", html)).status, "done");
  assert.equal((await thanking("write", 200, signIn, html)).status, "unknown");
});

test("a GraphQL union's error is done only if doneIf says so", async (t) => {
  const after = await startShop(t, {
    graphql: "mutation ($id: ID!) { cancel(id: $id) { __typename } }",
    doneIf: "response.body.data.cancel.__typename == 'Order'",
    failedIf: "response.body.data.cancel.__typename == 'StateError'",
    value: "response.body.data.cancel",
  });
  const answer = (cancel) => after("write", 200, { data: { cancel, other: "unlisted" } });

  assert.deepEqual((await answer({ __typename: "Order" })).result, { __typename: "Order" });
  const refused = await answer({ __typename: "StateError" });
  assert.deepEqual(
    [refused.status, refused.problems[0].message, refused.owner],
    ["failed", 'The service answered 200: {"__typename":"StateError"}', ""],
  );
  assert.equal((await answer({ __typename: "OtherError" })).status, "unknown");
  assert.equal((await after("write", 200, "<p>Maintenance</p>")).status, "unknown");
  assert.equal((await after("read", 200, { data: {} })).status, "failed");

  const broken = await after("write", 200, { errors: [{ message: "Not authorized" }], data: null });
  assert.equal(broken.status, "unknown");
  assert.match(broken.owner, /"doneIf" does not hold. "Not authorized"/);
  assert.doesNotMatch(JSON.stringify(broken.problems), /authorized/);
});

test("failedIf makes WooCommerce's 500 a failure, and leaves any other unknown", async (t) => {
  const failedIf = "response.body.code == 'woocommerce_rest_cannot_create_order_refund'";
  const after = await startShop(t, { failedIf }, { result: { model: ["/id", "/message"] } });
  const code = "woocommerce_rest_cannot_create_order_refund";

  const refused = await after("write", 500, { code, message: "Invalid refund amount." });
  assert.equal(refused.status, "failed");
  assert.match(refused.problems[0].message, /500: {"message":"Invalid refund amount."}$/);
  assert.match(refused.owner, /500, and "failedIf" holds/);
  assert.equal((await after("write", 500, "<p>Fatal error</p>")).status, "unknown");
  assert.equal((await after("write", 201, { id: 40 })).status, "done");
  assert.deepEqual(codes(await after("check", 404, { code })), ["lookup_failed"]);
});

test("an expression reads the status, headers, arguments, user and checked values", async (t) => {
  const service = await startService(t, reply(202, "", { Location: "/refunds/9" }));
  const pay = declared("pay", {
    inputSchema: objectOf({ id: { type: "integer" } }),
    let: { due: "lookup('price', {}).due" },
    run: {
      http: {
        method: "POST",
        url: service.origin,
        doneIf: "response.status == 202",
        value: "[response.headers.location, response.body, args.id, user.id, due]",
      },
    },
    result: { model: [""] },
  });
  const price = declared("price", { effect: "read", audiences: [] });
  const handlers = { price: () => ({ due: 4.9 }) };
  const { visit } = await startEndpoint(t, { ...reaching(service, [pay, price]), handlers });

  const { result } = await (await visit({ user: { id: "u" } })).call("pay", { id: 3 });
  assert.deepEqual(result, ["/refunds/9", null, 3, "u", 4.9]);
});

test("a look-up has no record only for null or a 404, and else fails aloud", async (t) => {
  const after = await startShop(t, { value: "response.body.data.order" });
  assert.deepEqual((await after("check", 200, { data: { order: { id: 1 } } })).result, { id: 1 });
  for (const response of [[200, { data: { order: null } }], [200, { data: null }], [404]]) {
    const outcome = await after("check", ...response);
    assert.deepEqual([codes(outcome), outcome.owner], [["rule"], ""]);
  }
  for (const [told, ...response] of [
    [/answered 403/, 403, { message: "Bad key" }],
    [/"Not authorized"/, 200, { errors: [{ message: "Not authorized" }], data: { order: null } }],
    [/"value" could not be read.*order/, 200, { data: { oder: {} } }],
  ]) {
    const outcome = await after("check", ...response);
    assert.deepEqual(codes(outcome), ["lookup_failed"]);
    assert.match(outcome.owner, told);
  }
  assert.match((await after("read", 403)).owner, /answered 403/);
});

test("the first of no items is no record, but an empty field within one is a fault", async (t) => {
  const after = await startShop(t, { value: "response.body.map(o, {'by': o.by.name})[0]" });
  assert.deepEqual(codes(await after("check", 200, [])), ["rule"]);
  const outcome = await after("check", 200, [{ by: null }]);
  assert.deepEqual(codes(outcome), ["lookup_failed"]);
  assert.match(outcome.owner, /o\.by\.name/);
});

test("a write whose value cannot be read is still done, and the owner is told", async (t) => {
  const after = await startShop(t, { value: "response.body.refund" });
  const { status, result, owner } = await after("write", 201, { id: 1 });
  assert.deepEqual([status, result], ["done", null]);
  assert.match(owner, /"value" could not be read/);
});

test("a look-up whose answer has more fails, unless the action says partial", async (t) => {
  const [whole, partial] = [await startShop(t), await startShop(t, { partial: true })];
  for (const response of [
    [[1], { link: '<https://a.test/?page=1>; rel="prev", <https://a.test/?a,b>; rel="next"' }],
    [[1], { link: "</2>;REL=next" }],
    [[1], { link: '</2>; title="x"; rel="last next"' }],
    [{ data: [1], has_more: true }],
    [{ id: 1, refunds: { data: [1], has_more: true } }],
    [{ data: { orders: { pageInfo: { hasNextPage: true } } } }],
    [{ data: { orders: { items: [1], totalItems: 2 } } }],
    [{ results: [1], next: "https://a.test/?page=2" }],
    [{ items: [1], nextPageToken: "x" }],
  ]) {
    const outcome = await whole("check", 200, ...response);
    assert.deepEqual(codes(outcome), ["lookup_failed"], JSON.stringify(response));
    assert.match(outcome.owner, /only a part of a list.*partial: true/);
    assert.equal((await partial("check", 200, ...response)).status, "done");
    assert.equal((await whole("read", 200, ...response)).status, "done");
  }
  for (const response of [
    [[1], { link: '<https://a.test/next;rel=next>; rel="https://api.w.org/"; title=next' }],
    [{ data: [1], has_more: false, next_page: null }],
    [{ items: [1], totalItems: 1 }],
    [{ id: 1, next: "Monday" }],
  ]) {
    assert.equal((await whole("check", 200, ...response)).status, "done", JSON.stringify(response));
  }
});

test("the owner is told when no result pointer matches", async (t) => {
  const after = await startShop(t, {}, { result: { model: ["/*/name", "/message"] } });
  const wrapped = await after("read", 200, { data: [{ name: "A" }], next: null });
  assert.equal(wrapped.status, "done");
  assert.equal(
    wrapped.owner,
    'Nothing matched "result.model" in this object. It has /data, /next.',
  );
  assert.match((await after("write", 200, [{ title: "A" }])).owner, /It has \/\*\/title/);
  for (const body of [[], [{}, { name: "A" }], null]) {
    assert.equal((await after("read", 200, body)).owner, "");
  }
  const refusalsOnly = await startShop(t, {}, { result: { model: ["/message"] } });
  assert.equal((await refusalsOnly("write", 201, { id: 1 })).owner, "");
});

test("a result pointer that the outputSchema lacks does not load", async () => {
  const data = { type: "array", items: objectOf({ name: {}, extra: { type: "object" } }) };
  const load = (policy) =>
    createGate({
      tools: [declared("read", { outputSchema: { properties: { data } }, ...policy })],
    });
  for (const [policy, message] of [
    [{ result: { model: ["/data/*/nme"] } }, /model\/0: The outputSchema has no "nme".*"name"/],
    [{ result: { page: ["/*/name"] } }, /expects a list. Name its member, such as "data"/],
    [{ result: { model: ["/data/name"] } }, /It has a list/],
    [{ personal: ["/result/dta"] }, /personal\/0: The outputSchema has no "dta"/],
  ]) {
    await assert.rejects(load(policy), message);
  }
  await load({ result: { model: ["", "/data/0/name", "/*/*/name", "/data/*/extra/any"] } });
});

test("an action that could not be judged or sent does not load", async () => {
  const url = "https://a.test";
  const load = (http) =>
    createGate({
      egress: { origins: [url] },
      tools: [
        declared("write", {
          inputSchema: objectOf({ id: {} }),
          run: { http: { url, ...http } },
          result: { model: [""] },
        }),
      ],
    });
  const post = (type, body) => ({ method: "POST", headers: { "Content-Type": type }, body });
  for (const [http, message] of [
    [{ graphql: "mutation { a }" }, /graphql: A mutation needs "doneIf"/],
    [{ graphql: "# x\nfragment F on A { b }\nmutation M{ a { ...F } }" }, /needs "doneIf"/],
    [{ method: "POST", body: { query: "mutation {{ a }}" } }, /query: A mutation needs/],
    [{ graphql: "query ($email: String) { a }", variables: { emial: "x" } }, /gives \$email a/],
    [{ graphql: "{ a }", variables: { a: "{di}" } }, /declares no property "di"/],
    [{ graphql: "{ a }", method: "GET" }, /is the body of a POST/],
    [{ variables: {} }, /those of a "graphql" query/],
    [{ doneIf: "respons.status == 200" }, /doneIf: .*respons/],
    [{ failedIf: "size(history.write) > 0" }, /failedIf: This cannot read a record/],
    [{ partial: "yes" }, /partial: Expected/],
    [post("multipart/form-data"), /Content-Type: Expected a JSON type/],
    [post("application/x-www-form-urlencoded", "id={id}"), /body: Expected the form's fields/],
    [{ headers: { authorization: { basic: "a:b", secret: "KEY" } } }, /basic: Expected a user/],
  ]) {
    await assert.rejects(load(http), message);
  }
  await load({
    graphql: 'query mutation ($id: ID, $n: Int = 1) { a(b: "} mutation $c") mutation }',
  });
});
