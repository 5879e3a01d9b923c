import assert from "node:assert/strict";
import { test } from "node:test";
import { createGate } from "callgate";
import { readManifest } from "callgate/server";
import { stringify } from "yaml";
import { project } from "../../support/command.js";
import { listen, startEndpoint } from "../../support/endpoint.js";
import { reply, startService } from "../../support/services.js";

const text = { type: "string" };
const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const json = (schema) => ({ content: { "application/json": { schema } } });
const object = (properties, more) => ({ type: "object", properties, ...more });
const inQuery = (name, schema, more) => ({ name, in: "query", schema, ...more });
const ID = { name: "id", in: "path", required: true, schema: { type: "integer", format: "int64" } };

const SCHEMAS = {
  Stamp: { type: "string", readOnly: true },
  Stored: object({ id: { type: "integer", readOnly: true }, created: ref("Stamp") }),
  Line: object({ sku: text, price: { type: "number", readOnly: true } }, { required: ["price"] }),
  Order: {
    allOf: [
      ref("Stored"),
      object(
        {
          lines: { type: "array", items: ref("Line") },
          speed: { type: "string", enum: ["slow", "fast"], nullable: true },
          pin: { type: "string", writeOnly: true },
        },
        { required: ["id", "lines"] },
      ),
    ],
  },
};

function api(paths, { schemas = SCHEMAS, securitySchemes, ...more } = {}) {
  const servers = [{ url: "https://api.shop.example/v1" }];
  return { openapi: "3.0.3", servers, paths, components: { schemas, securitySchemes }, ...more };
}

const SHOP = {
  "/orders": {
    post: { operationId: "createOrder", tags: ["sales"], requestBody: json(ref("Order")) },
  },
  "/orders/{id}": {
    parameters: [ID],
    get: {
      operationId: "orders.get",
      parameters: [inQuery("with[]", { type: "array", items: text })],
      responses: { 200: json(ref("Order")), 404: json(object({ message: text, trace: text })) },
    },
    delete: { responses: { 204: {} } },
  },
};

async function imported(t, document, flags = "", file = "api.json") {
  const site = project(t, { [file]: document });
  const { code, out, errors } = await site.run(`init --from ${file} ${flags}`);
  if (code !== 0) {
    return { code, errors, site };
  }
  const manifest = await readManifest(site.path("callgate.yaml"));
  const gate = await createGate(manifest);
  t.after(() => gate.dispose());
  return {
    site,
    out,
    manifest,
    names: manifest.tools.map(({ name }) => name),
    request: (name, args) => gate.httpRequest(name, JSON.stringify(args)).request,
    denies: (name, args) =>
      gate.check({ name, arguments: args }, { audience: "staff" }).decision === "deny",
  };
}

test("operations run with no code, and only those named are open to the public", async (t) => {
  const order = { id: 7, lines: [{ sku: "A", price: 2, cost: 1 }], pin: "1234", margin: 3 };
  const service = await startService(t, reply(200, order));
  const document = api(SHOP, {
    servers: [{ url: `${service.origin}/{version}/`, variables: { version: { default: "v2" } } }],
    security: [{ shopKey: [] }],
    securitySchemes: { shopKey: { type: "apiKey", in: "header", name: "X-Key" } },
  });
  const flags = "--public orders.get --public delete_orders_id";
  const { manifest, site, out } = await imported(t, stringify(document), flags, "api.yaml");

  assert.deepEqual(manifest.egress, { privateOrigins: [service.origin] });
  assert.deepEqual(
    manifest.tools.map(({ name, effect, audiences }) => [name, effect, audiences]),
    [
      ["createOrder", "write", ["staff"]],
      ["orders_get", "read", undefined],
      ["delete_orders_id", "destructive", ["staff"]],
    ],
  );
  assert.match(out, /"delete_orders_id" stays for staff/);
  assert.doesNotMatch(out, /handlers/);
  assert.match(site.read(".env"), /^OPENAPI_SHOP_KEY=$/m);

  const { visit } = await startEndpoint(t, { manifest, secrets: { OPENAPI_SHOP_KEY: "key-1" } });
  const visitor = await visit();
  const { result } = await visitor.call("orders_get", { id: 2n ** 60n, with: ["a b", "c"] });
  assert.deepEqual(result, { id: 7, lines: [{ sku: "A", price: 2 }] });
  assert.equal(service.requests[0].url, `/v2/orders/${2n ** 60n}?with%5B%5D=a%20b&with%5B%5D=c`);
  assert.equal(service.requests[0].headers["x-key"], "key-1");
  assert.equal((await visitor.call("createOrder", { lines: [] })).status, "denied");

  const sent = { lines: [{ sku: "A" }], speed: null };
  assert.equal(
    (await (await visit({ audience: "staff" })).run("createOrder", sent)).status,
    "done",
  );
  assert.deepEqual(JSON.parse(service.requests[1].body), sent);

  service.respond = reply(404, { message: "No such order.", trace: "orders.py:7" });
  const { problems } = await visitor.call("orders_get", { id: 8 });
  assert.match(problems[0].message, /404: {"message":"No such order."}$/);
});

test("readOnly properties leave a request at any depth, even from an open object", async (t) => {
  const open = object({ id: ref("Stamp") }, { additionalProperties: text });
  const { manifest, denies } = await imported(
    t,
    api({ ...SHOP, "/notes": { post: { requestBody: json(open) } } }),
  );
  const { properties, required, $defs } = manifest.tools[0].inputSchema;
  assert.deepEqual([Object.keys(properties), required], [["lines", "speed", "pin"], ["lines"]]);
  assert.deepEqual($defs.Line, object({ sku: text }, { required: [] }));
  assert.ok(!denies("post_notes", { body: { colour: "red" } }));
  assert.ok(denies("post_notes", { body: { id: "1" } }));
});

test("each kind of parameter and body is sent as the document says", async (t) => {
  const list = { type: "array", items: text };
  const { request, out } = await imported(
    t,
    api({
      "/a b/{id}.json": {
        parameters: [ID, inQuery("sort", { type: "integer" })],
        patch: {
          operationId: "edit",
          parameters: [
            inQuery("sort", text),
            inQuery("tags", list, { explode: false }),
            inQuery("filter", object({ city: text }), { style: "deepObject" }),
            inQuery("user.id", text),
            { name: "X-Lang", in: "header", schema: text },
            { name: "Authorization", in: "header", required: true, schema: text },
            { name: "theme", in: "cookie", schema: text },
          ],
          requestBody: {
            content: { "application/merge-patch+json": { schema: object({ id: text }) } },
          },
        },
        put: { operationId: "fill", requestBody: json(list) },
      },
    }),
  );
  const args = {
    id: 1,
    sort: "up",
    tags: "a,b",
    filter_city: "Lyon",
    user_id: "u",
    "X-Lang": "fr",
  };
  assert.deepEqual(request("edit", { ...args, body: { id: "new" } }), {
    method: "PATCH",
    url: "https://api.shop.example/v1/a%20b/1.json?sort=up&tags=a%2Cb&filter%5Bcity%5D=Lyon&user.id=u",
    headers: { "x-lang": "fr", "content-type": "application/merge-patch+json" },
    body: '{"id":"new"}',
  });
  assert.equal(request("fill", { id: 1, body: ["x"] }).body, '["x"]');
  assert.match(out, /"edit" lacks an optional part: .*"theme" goes in a cookie/);
});

test("recursive schemas, discriminators and 3.1's keywords check what they say", async (t) => {
  const schemas = {
    Node: object({ size: { type: ["integer", "null"], exclusiveMinimum: 0 }, next: ref("Node") }),
    Pet: object(
      { kind: text },
      {
        required: ["kind"],
        oneOf: [ref("Cat"), ref("Dog")],
        discriminator: { propertyName: "kind" },
      },
    ),
    Cat: { allOf: [ref("Pet"), object({ lives: { type: "integer" } })] },
    Dog: { allOf: [ref("Pet"), object({ barks: { type: "boolean" } })] },
  };
  const paths = {
    "/nodes": { post: { requestBody: json(ref("Node")), responses: { 201: json(ref("Node")) } } },
    "/pets": { post: { requestBody: json(ref("Pet")) } },
  };
  const { denies, manifest, out } = await imported(t, api(paths, { schemas, openapi: "3.1.0" }));
  assert.ok(!denies("post_nodes", { next: { size: null, next: { size: 1 } } }));
  assert.ok(denies("post_nodes", { next: { next: { size: 0 } } }));
  assert.deepEqual(manifest.tools[0].result.model, ["/size", "/next/size", "/next/next/size"]);
  assert.match(out, /"post_nodes" lists only the upper fields/);
  assert.ok(!denies("post_pets", { body: { kind: "Cat", lives: 9 } }));
  assert.ok(denies("post_pets", { body: { lives: 9 } }));
});

test("each security scheme becomes a secret that the document cannot choose", async (t) => {
  const securitySchemes = {
    CALLGATE_MODEL_KEY: { type: "http", scheme: "Bearer" },
    HTTPBasic: { type: "http", scheme: "basic" },
    session: { type: "apiKey", in: "cookie", name: "sid" },
    inUrl: { type: "apiKey", in: "query", name: "key" },
  };
  const paths = {
    "/a": { get: {} },
    "/b": { get: { security: [{ inUrl: [] }, { HTTPBasic: [], session: [] }] } },
    "/c": { get: { security: [] } },
  };
  const security = [{ CALLGATE_MODEL_KEY: [] }];
  const { manifest } = await imported(t, api(paths, { securitySchemes, security }));
  assert.deepEqual(
    manifest.tools.map(({ run }) => run.http.headers),
    [
      { authorization: { secret: "OPENAPI_CALLGATE_MODEL_KEY", prefix: "Bearer " } },
      {
        authorization: { secret: "OPENAPI_HTTP_BASIC", prefix: "Basic " },
        cookie: { secret: "OPENAPI_SESSION", prefix: "sid=" },
      },
      undefined,
    ],
  );
});

test("a header scheme wins over a cookie, and any credential over none", async (t) => {
  const securitySchemes = {
    cookieAuth: { type: "apiKey", in: "cookie", name: "sid" },
    bearer: { type: "http", scheme: "bearer" },
    inUrl: { type: "apiKey", in: "query", name: "key" },
  };
  const paths = {
    "/a": { get: { security: [{ cookieAuth: [] }, { bearer: [] }] } },
    "/b": { get: { security: [{}, { bearer: [] }] } },
    "/c": { get: { security: [{}, { inUrl: [] }] } },
  };
  const { manifest } = await imported(t, api(paths, { securitySchemes }));
  assert.deepEqual(
    manifest.tools.map(({ run }) => Object.keys(run.http.headers ?? {})),
    [["authorization"], ["authorization"], []],
  );
});

test("media types, forms and a header's default go as the document says", async (t) => {
  const list = { type: "array", items: text };
  const typed = (type, schema, more) => ({ content: { [type]: { schema, ...more } } });
  const version = { name: "X-Version", in: "header", required: true, schema: { default: "2" } };
  const fields = object({ To: text, meta: object({ by: text }), Tags: list, Data: object({}) });
  const { request, denies, out } = await imported(
    t,
    api({
      "/a": {
        get: {
          parameters: [version],
          responses: { 200: typed("application/ld+json", ref("Line")) },
        },
        patch: { requestBody: typed("application/json-patch+json", { type: "array" }) },
        post: {
          requestBody: typed("application/x-www-form-urlencoded", fields, {
            encoding: { meta: { style: "deepObject" } },
          }),
        },
      },
    }),
  );
  assert.ok(!denies("get_a", {}));
  assert.deepEqual(request("get_a", {}).headers, {
    accept: "application/ld+json",
    "x-version": "2",
  });
  assert.equal(request("get_a", { "X-Version": "3" }).headers["x-version"], "3");
  const patch = request("patch_a", { body: [] });
  assert.deepEqual(
    [patch.headers["content-type"], patch.body],
    ["application/json-patch+json", "[]"],
  );

  const form = { To: "+33 6", meta: { by: "chat" }, Tags: "a", Data: "{}" };
  assert.ok(!denies("post_a", form));
  assert.equal(request("post_a", form).body, "To=%2B33%206&meta[by]=chat&Tags=a&Data=%7B%7D");
  assert.match(out, /the field "Tags" takes one value/);
});

test("a response that is text or an object keeps its text, and no unlisted field", async (t) => {
  const service = await startService(t);
  const either = (schema) => ({ oneOf: [text, schema] });
  const schema = either(
    object({ owner: either(object({ name: text })), shop: object({ id: text }) }),
  );
  const document = api(
    { "/a": { get: { responses: { 200: json(schema) } } } },
    { servers: [{ url: service.origin }] },
  );
  const { manifest } = await imported(t, document, "--public get_a");
  const { visit, errors } = await startEndpoint(t, { manifest });
  const visitor = await visit();
  for (const [body, result] of [
    ['"Closed"', "Closed"],
    ["Closed today", "Closed today"],
    [{ owner: "cus_1", shop: "not as described" }, { owner: "cus_1" }],
    [{ owner: { name: "A", margin: 3 } }, { owner: { name: "A" } }],
  ]) {
    service.respond = reply(200, body);
    assert.deepEqual((await visitor.call("get_a")).result, result);
  }
  assert.deepEqual(errors, []);
});

test("the response's schema becomes an outputSchema, with types and no bounds", async (t) => {
  const [, { outputSchema }] = (await imported(t, api(SHOP))).manifest.tools;
  assert.deepEqual(outputSchema, {
    type: "object",
    properties: {
      id: { type: "integer" },
      created: text,
      lines: {
        type: "array",
        items: object({ sku: text, price: { type: "number" } }, { required: ["price"] }),
      },
      speed: { type: ["string", "null"], enum: ["slow", "fast", null] },
      pin: {},
    },
    required: ["lines", "id"],
  });
});

test("Swagger 2 is imported, with its forms, bodies, lists and schemes", async (t) => {
  const field = (name, more) => ({ name, in: "formData", type: "string", ...more });
  const pet = { $ref: "#/definitions/Pet" };
  const { manifest, request, denies, out } = await imported(t, {
    swagger: 2,
    host: "api.shop.example",
    basePath: "/v2",
    schemes: ["http", "https"],
    securityDefinitions: { login: { type: "basic" } },
    security: [{ login: [] }],
    definitions: { Pet: object({ name: text }) },
    parameters: { size: field("size", { enum: ["S", "L"] }), name: field("name") },
    paths: {
      "/pets/{id}": {
        parameters: [{ name: "id", in: "path", required: true, type: "integer" }],
        get: {
          parameters: [{ name: "tags", in: "query", type: "array", items: text }],
          responses: { 200: { schema: pet } },
        },
        put: { parameters: [{ name: "pet", in: "body", required: true, schema: pet }] },
        post: { parameters: [{ $ref: "#/parameters/size" }, { $ref: "#/parameters/name" }] },
        patch: { parameters: [field("photo", { type: "file" })] },
      },
    },
  });
  const { url, headers } = request("get_pets_id", { id: 1, tags: "a,b" });
  assert.equal(url, "https://api.shop.example/v2/pets/1?tags=a%2Cb");
  assert.equal(headers.authorization.prefix, "Basic ");
  assert.deepEqual(manifest.tools[0].result.model, ["/name"]);
  assert.equal(request("put_pets_id", { id: 1, name: "Rex" }).body, '{"name":"Rex"}');
  assert.equal(request("post_pets_id", { id: 1, size: "S", name: "Rex" }).body, "size=S&name=Rex");
  assert.ok(denies("post_pets_id", { id: 1, size: "XL" }));
  assert.match(out, /Left out patch_pets_id .*multipart/);
});

test("the owner is told of each operation that was left out, and why", async (t) => {
  const doubling = Array.from({ length: 40 }, (_, level) => [
    `L${level}`,
    level < 39 ? { anyOf: [ref(`L${level + 1}`), ref(`L${level + 1}`)] } : text,
  ]);
  const refused = {
    upload: [{ post: { requestBody: { content: { "multipart/form-data": {} } } } }, /only JSON/],
    split: [{ post: { requestBody: json({ $ref: "other.yaml#/A" }) } }, /Bundle/],
    lost: [{ post: { requestBody: json(ref("Missing")) } }, /does not have/],
    huge: [{ post: { requestBody: json(ref("L0")) } }, /too large/],
    picture: [{ get: { responses: { 200: { content: { "image/png": {} } } } } }, /image\/png/],
    keyed: [{ get: { security: [{ inUrl: [] }] } }, /in the address/],
    twice: [{ get: { parameters: [inQuery("q", { pattern: "(a)\\1" })] } }, /would not load/],
    probe: [{ options: {} }, /cannot send OPTIONS/],
  };
  const paths = Object.entries(refused).map(([name, [item]]) => [`/${name}`, item]);
  const { names, out } = await imported(
    t,
    api(Object.fromEntries([...paths, ["/fine", { get: {} }]]), {
      schemas: Object.fromEntries(doubling),
      securitySchemes: { inUrl: { type: "apiKey", in: "query", name: "key" } },
    }),
  );
  assert.deepEqual(names, ["get_fine"]);
  assert.match(out, /"get_fine" shows the model its whole response/);
  for (const [name, [, reason]] of Object.entries(refused)) {
    assert.match(new RegExp(`^Left out .* /${name}\\): .*`, "m").exec(out)?.[0] ?? name, reason);
  }
});

test("--only picks by name or tag, and a name that fits nothing writes nothing", async (t) => {
  const { names, out } = await imported(t, api(SHOP), "--only sales --only orders_get");
  assert.deepEqual(names, ["createOrder", "orders_get"]);
  assert.match(out, /Left out delete_orders_id .*--only/);

  const { code, errors, site } = await imported(t, api(SHOP), "--public sales");
  assert.equal(code, 2);
  assert.match(errors, /no operation "sales". It has: createOrder, /);
  assert.throws(() => site.read("callgate.yaml"));
  assert.match((await imported(t, { swagger: "1.2" })).errors, /3\.0 or 3\.1,.* Swagger 1\.2/);
});

test("a relative server is found from --server, or from where the document was fetched", async (t) => {
  const document = api({ "/a": { get: {} } }, { servers: [{ url: "/v1" }] });
  assert.match((await imported(t, document)).errors, /--server/);
  const moved = await imported(t, document, "--server http://10.1.2.3:81");
  assert.equal(moved.request("get_a", {}).url, "http://10.1.2.3:81/v1/a");
  assert.deepEqual(moved.manifest.egress, { origins: ["http://10.1.2.3:81"] });

  const origin = await listen(t, (_, response) => response.end(JSON.stringify(document)));
  const site = project(t);
  await site.run(`init --from ${origin}/docs/openapi.json`);
  const { tools } = await readManifest(site.path("callgate.yaml"));
  assert.equal(tools[0].run.http.url, `${origin}/v1/a`);
});

test("an import that is too large for a manifest loads without its outputSchema", async (t) => {
  const named = (count, value) =>
    Object.fromEntries(Array.from({ length: count }, (_, index) => [`/n${index}`, value]));
  // Nine responses of 50 fields, each with a value of 20 KB.
  const schemas = { Long: { enum: ["x".repeat(20_000)] }, Wide: object(named(50, ref("Long"))) };
  const paths = named(9, { get: { responses: { 200: json(ref("Wide")) } } });
  const { out, manifest } = await imported(t, api(paths, { schemas }));
  assert.match(out, /no room for each outputSchema/);
  assert.deepEqual(
    manifest.tools.map(({ outputSchema, result }) => [outputSchema, result.model.length]),
    Array(9).fill([undefined, 50]),
  );
});
