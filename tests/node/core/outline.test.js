import assert from "node:assert/strict";
import { test } from "node:test";
import { createGate } from "callgate";

async function outlineOf(inputSchema) {
  const tool = { name: "order", description: "Orders.", inputSchema };
  return (await createGate({ version: 1, tools: [tool] })).outline("order");
}

test("references are followed, however they are spelt, and may form a cycle", async () => {
  const outline = await outlineOf({
    $id: "https://shop.test/schemas/order",
    properties: { id: { $ref: "parts/id#plain" }, next: { $ref: "#" } },
    $defs: { id: { $id: "parts/id", $anchor: "plain", type: "string", readOnly: true } },
  });
  const [id] = outline.properties.get("id").parts;

  assert.deepEqual([id.path, id.kinds, id.keywords.readOnly], ["/$defs/id", ["string"], true]);
  assert.equal(outline.properties.get("next").parts[0], outline);
});

test("dialects are gone, and listed values keep their digits", async () => {
  const { properties, required } = await outlineOf({
    properties: {
      pair: { items: [{ type: "integer", nullable: true }], additionalItems: false },
      account: { enum: [9007199254740993n, "none"] },
    },
    required: ["pair"],
  });
  const { prefixItems, items } = properties.get("pair");

  assert.deepEqual(required, ["pair"]);
  assert.deepEqual([prefixItems[0].kinds, prefixItems[0].integer], [["number", "null"], true]);
  assert.equal(items[0].forbidden, true);
  assert.deepEqual(properties.get("account").choices, ["9007199254740993", '"none"']);
});
