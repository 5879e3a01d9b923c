// Tools whose schema is a library's object. tests/types/tools.ts checks their types.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Type } from "@sinclair/typebox";
import { defineTool } from "callgate/server";
import { z } from "zod";
import { z as zod3 } from "zod/v3";
import { startEndpoint } from "../../support/endpoint.js";
import { codes, read } from "../../support/server.js";

test("a zod schema's refinements hold before the card and before execution", async (t) => {
  const taken = new Set(["A1"]);
  const booked = [];
  const book = defineTool({
    name: "book",
    description: "Book a seat.",
    inputSchema: z.object({
      seat: z.string().refine(async (seat) => !taken.has(seat), "That seat is taken."),
      meal: z.enum(["none", "hot"]).default("none"),
      phone: z.string().transform((phone) => phone.replaceAll(" ", "")),
    }),
    askVisitor: ["phone"],
    execute: (args) => booked.push(args),
  });
  const visitor = await (await startEndpoint(t, { tools: [book] })).visit();

  assert.deepEqual(codes(await visitor.call("book", { seat: 1 })), ["type"]);
  assert.deepEqual((await visitor.call("book", { seat: "A1" })).problems, [
    { code: "refinement", path: "/seat", message: "That seat is taken." },
  ]);
  const { key } = await visitor.call("book", { seat: "B2" });
  taken.add("B2");
  assert.deepEqual(codes(await visitor.confirm(key, { seat: "B2", phone: "1" })), ["refinement"]);
  await visitor.confirm(key, { seat: "C3", phone: "06 12" });
  assert.deepEqual(booked, [{ seat: "C3", meal: "none", phone: "0612" }]);
});

test("a refinement that throws or hangs denies", async (t) => {
  const inputSchema = z.object({ hang: z.boolean() }).refine(async ({ hang }) => {
    await new Promise((resolve) => hang || resolve());
    throw new Error("directory is down");
  });
  const lookUp = read({ inputSchema, timeoutMs: 50 });
  const shop = await startEndpoint(t, { tools: [lookUp] });
  const visitor = await shop.visit();
  for (const hang of [false, true]) {
    assert.equal((await visitor.call("look_up", { hang })).status, "denied");
  }
  assert.deepEqual([lookUp.runs.length, shop.errors.length], [0, 2]);
});

test("the JSON Schema of zod's own types loads, and refuses what zod does", async (t) => {
  const Tree = z.object({
    get children() {
      return z.array(Tree);
    },
  });
  const cases = [
    [z.email(), "ann.lee@example.com", "ann..lee@example.com"],
    [z.uuid(), "0b1f6c2e-7d3a-4c58-9e21-5a6b7c8d9e0f", "0b1f6c2e"],
    [z.url(), "https://example.com/a?b=1", "example"],
    [z.iso.datetime(), "2032-02-29T09:00:00Z", "2031-02-29T09:00:00Z"],
    [z.iso.date(), "2031-01-31", "2031-02-31"],
    [z.iso.time(), "09:30", "25:00"],
    [z.iso.duration(), "PT2H", "2H"],
    [z.ipv6(), "2001:db8::1", "2001:db8"],
    [z.hostname(), "example.com", "-example.com"],
    [z.e164(), "+33612345678", "0612345678"],
    [z.base64(), "YQ==", "YQ="],
    [z.string().startsWith("A-").endsWith(".1"), "A-0.1", "A-0x1"],
    [z.int().positive(), 3, 1.5],
    [z.number().multipleOf(0.01), 19.99, 0.001],
    [z.tuple([z.string(), z.number()]), ["a", 1], [1, "a"]],
    [z.record(z.enum(["en", "fr"]), z.string()), { en: "a", fr: "b" }, { de: "c" }],
    [z.enum(["a", "b"]).nullable(), null, "c"],
    [
      z.discriminatedUnion("by", [
        z.object({ by: z.literal("post") }),
        z.object({ by: z.literal("van") }),
      ]),
      { by: "van" },
      { by: "air" },
    ],
    [Tree, { children: [{ children: [] }] }, { children: [{}] }],
  ];
  const tools = cases.map(([value], index) => ({
    ...read({ inputSchema: z.object({ value }) }),
    name: `case${index}`,
  }));
  const visitor = await (await startEndpoint(t, { tools })).visit();

  for (const [index, [, good, bad]] of cases.entries()) {
    const problems = async (value) => (await visitor.call(`case${index}`, { value })).problems;
    assert.equal(await problems(good), undefined, JSON.stringify(good));
    assert.notEqual((await problems(bad))[0].code, "refinement", JSON.stringify(bad));
  }
});

test("any Standard JSON Schema source will do, and so will TypeBox's plain schemas", async (t) => {
  const schema = Type.Object({ size: Type.Integer() });
  // ArkType's schemas are functions, and Valibot's paths are lists of { key }.
  const source = Object.assign(() => {}, {
    "~standard": {
      jsonSchema: { input: () => schema },
      validate: (value) =>
        value.size % 2 ? { issues: [{ message: "Odd.", path: [{ key: "size" }] }] } : { value },
    },
  });
  const tools = [
    read({ inputSchema: source }),
    { ...read({ inputSchema: schema }), name: "plain" },
  ];
  const visitor = await (await startEndpoint(t, { tools })).visit();

  assert.equal((await visitor.call("look_up", { size: 2 })).status, "done");
  assert.equal((await visitor.call("look_up", { size: 3 })).problems[0].path, "/size");
  assert.deepEqual(codes(await visitor.call("plain", { size: "3" })), ["type"]);
});

test("a schema object that cannot be enforced stops the start", async (t) => {
  const shape = { sku: z.string() };
  const declared = { name: "a", description: "A tool.", inputSchema: z.object(shape) };
  const cases = [
    [
      { tools: [read({ inputSchema: zod3.object({}) })] },
      /does not implement Standard JSON Schema/,
    ],
    [{ tools: [read({ inputSchema: shape })] }, /"look_up".*z\.object/],
    [{ tools: [declared], handlers: { a() {} } }, /needs an `execute`/],
    [{ manifest: { tools: [declared] }, handlers: { a() {} } }, /"a".*`tools`/],
  ];
  for (const [options, expected] of cases) {
    await assert.rejects(startEndpoint(t, options), expected);
  }
});
