// Forms, GraphQL, Basic authentication and addresses from the environment.
import assert from "node:assert/strict";
import { test } from "node:test";
import { readManifest } from "callgate/server";
import { project } from "../../support/command.js";
import { startEndpoint } from "../../support/endpoint.js";
import { objectOf } from "../../support/server.js";
import { declared, reaching, reply, startService } from "../../support/services.js";

const FORM = { "Content-Type": "application/x-www-form-urlencoded; charset=utf-8" };

/** Runs one tool, and gives its outcome and the request that the service got. */
async function sent(t, http, args, { policy, typed, respond } = {}) {
  const service = await startService(t, respond);
  const run = { http: { url: service.origin, ...http } };
  const inputSchema = objectOf({ id: {}, more: {}, email: {} }, []);
  const tool = declared("act", { inputSchema, run, result: { model: [""] }, ...policy });
  const { visit } = await startEndpoint(t, reaching(service, [tool], { KEY: "pâss:w0rd\n" }));
  const outcome = await (await visit({ user: { id: 7 } })).run("act", args, typed);
  return { outcome, ...service.requests[0] };
}

test("a form is nested as Stripe and PHP read it", async (t) => {
  const body = { charge: "{id}", gone: "{email}", metadata: { by: "chat" }, items: "{more}" };
  const more = [{ price: "a&b=c é+", count: 2, gift: true, note: null }, "x"];
  const request = await sent(t, { method: "POST", headers: FORM, body }, { id: "ch 1", more });
  assert.equal(
    request.body,
    "charge=ch%201&metadata[by]=chat&items[0][price]=a%26b%3Dc%20%C3%A9%2B&items[0][count]=2" +
      "&items[0][gift]=true&items[1]=x",
  );
  assert.equal(request.headers["content-type"], FORM["Content-Type"]);

  const post = { method: "POST", headers: FORM };
  assert.equal((await sent(t, post, { id: 1, more: { a: [2] } })).body, "id=1&more[a][0]=2");
  const tags = await sent(t, { ...post, body: { "tag[]": "{more}" } }, { more: ["a", "b"] });
  assert.deepEqual(new URLSearchParams(tags.body).getAll("tag[]"), ["a", "b"]);
  assert.equal((await sent(t, post, { more: { "a][b": 1 } })).outcome.status, "denied");
});

test("a GraphQL query goes as it is written, with its variables", async (t) => {
  const graphql = "query ($id: ID!, $take: Int = 5) { order(id: $id) { id } }";
  const plain = await sent(t, { graphql }, { id: 4, more: "unsent" });
  assert.deepEqual(
    [plain.method, JSON.parse(plain.body)],
    ["POST", { query: graphql, variables: { id: 4 } }],
  );
  const variables = { id: "{user.id}", take: "{more}" };
  const { body } = await sent(t, { graphql, variables }, { id: 4, more: 2 });
  assert.deepEqual(JSON.parse(body).variables, { id: 7, take: 2 });
});

test("a Basic header joins its user and secret, and neither spelling comes back", async (t) => {
  const pair = Buffer.from("ck_1:pâss:w0rd").toString("base64");
  const { headers, outcome } = await sent(
    t,
    { headers: { Authorization: { basic: "ck_1", secret: "KEY" } } },
    {},
    { respond: reply(200, [pair, "pâss:w0rd"]) },
  );
  assert.equal(headers.authorization, `Basic ${pair}`);
  assert.deepEqual(outcome.result, ["[secret]", "[secret]"]);
});

test("what the visitor typed goes in an address only if the action names it", async (t) => {
  const options = {
    policy: { askVisitor: ["email"], confirm: "visitor" },
    typed: { id: 1, email: "a@example.com" },
  };
  assert.equal((await sent(t, {}, { id: 1 }, options)).url, "/?id=1");
  const named = await sent(t, { query: { by: "{email}" } }, { id: 1 }, options);
  assert.equal(named.url, "/?by=a%40example.com");
});

test("readManifest fills addresses from the environment, and nothing else", async (t) => {
  const variable = (text) => `$\{${text}}`;
  const shop = variable("TEST_SHOP");
  const headers = { authorization: { basic: variable("TEST_USER:-ck_1"), secret: "KEY" } };
  const tool = declared("read", {
    description: shop,
    inputSchema: objectOf({ id: {} }),
    run: { http: { url: `${shop}/orders/{id}?max=${variable("id")}`, headers } },
    result: { model: [""] },
  });
  const manifest = { egress: { origins: [shop] }, tools: [tool] };
  const site = project(t, { "a.json": manifest, "a.yaml": manifest });
  t.after(() => delete process.env.TEST_SHOP);

  for (const file of ["a.json", "a.yaml"]) {
    delete process.env.TEST_SHOP;
    await assert.rejects(readManifest(site.path(file)), /a\.\w+:1:23: TEST_SHOP is not set/);

    process.env.TEST_SHOP = "https://a.test/store/\r";
    const { egress, tools } = await readManifest(site.path(file));
    const { url, headers } = tools[0].run.http;
    assert.deepEqual(
      [egress.origins, url, headers.authorization.basic, tools[0].description],
      [["https://a.test"], `https://a.test/store/orders/{id}?max=${variable("id")}`, "ck_1", shop],
    );
  }
  site.write(".env", "TEST_SHOP=https://a.test\n");
  assert.equal((await site.run('check a.yaml read {"id":1} --env .env')).code, 0);
});
