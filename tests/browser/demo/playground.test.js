// The demo's playground.
import assert from "node:assert/strict";
import { test } from "node:test";
import { project } from "../../support/command.js";
import { HOSTILE, hostileNodes, open, paste, textOf } from "../../support/demo.js";
import { FORMATS, providerReply } from "../../support/provider-streams.js";

test("a call gets its verdict and its time, for the chosen audience", async (t) => {
  const page = await open(t);
  for (const [sample, expected] of [
    ["Valid", /^Needs confirmation.*Checked in [\d.]+\s[µm]s.*changes something/],
    ["Not delivered", /^Refused.*not delivered yet.*status: shipped/],
    ["Large refund", /^Needs confirmation.*Staff must agree.*over €200/],
    ["Wrong values", /^Refused.*minItems \/items/],
    ["List in quotes", /^Needs confirmation.*"items":\["lock"\].*coerced/],
    ["Duplicate key", /^Refused.*malformed_json/],
    [
      "Staff tool",
      /^Refused.*unknown_tool.*not offered to the audience "public". It is for "staff"/,
    ],
  ]) {
    await page.locator("#samples").getByRole("button", { name: sample }).click();
    assert.match(await textOf(page, "#verdicts"), expected);
  }
  assert.doesNotMatch(await textOf(page, "#declaration"), /get_order/);
  await page.selectOption("#audience", "staff");
  assert.match(await textOf(page, "#verdicts"), /^Allowed/);
  assert.match(await textOf(page, "#declaration"), /get_order/);
});

test("each provider's response is read, and each gets its own declaration", async (t) => {
  const page = await open(t);
  await page.click("summary");
  const marks = ['"function": {', '"parameters"', '"input_schema"', '"parametersJsonSchema"'];
  for (const [index, format] of FORMATS.entries()) {
    await page.selectOption("#kind", format);
    await page.getByRole("button", { name: "Whole stream" }).click();
    assert.match(await textOf(page, "#verdicts"), /^Complete turn.*Needs confirmation/);
    await page.locator("#samples").getByRole("button", { name: "Cut-off stream" }).click();
    assert.match(await textOf(page, "#verdicts"), /^Cut-off turn.*Refused.*truncated/);

    const calls = [{ name: "return_items", arguments: { order: "1042", items: [] } }];
    await paste(page, "#input", providerReply(format, { calls }).stream);
    assert.match(await textOf(page, "#verdicts"), /^Complete turn.*minItems \/items/);

    await page.selectOption("#format", format);
    assert.ok((await textOf(page, "#declaration")).includes(marks[index]), format);
  }
  await page.selectOption("#format", "anthropic");
  await page.check("#strict");
  assert.match(await textOf(page, "#declaration"), /unseen_keyword.*"strict": true/s);
});

test("an edit to the manifest changes the verdict, and a broken one gives none", async (t) => {
  const page = await open(t);
  const manifest = await page.inputValue("#manifest");
  await paste(page, "#manifest", manifest.replace("== 'delivered'", "== 'lost'"));
  assert.match(await textOf(page, "#verdicts"), /^Refused/);
  await paste(page, "#manifest", manifest.replace("coerce", "coerc"));
  assert.match(await textOf(page, "#loaded"), /refused.*Line 17, column 5.*"coerce"/);
  assert.match(await textOf(page, "#verdicts"), /^Correct the manifest/);
  await page.getByRole("button", { name: "Restore" }).click();
  assert.match(await textOf(page, "#verdicts"), /^Needs confirmation/);
});

test("hostile text stays text wherever it is shown", async (t) => {
  const page = await open(t);
  const showsIt = async (id) => {
    assert.ok((await textOf(page, id)).includes(HOSTILE), id);
    assert.equal(await hostileNodes(page), 0);
  };
  await page.fill("#name", HOSTILE);
  await paste(page, "#input", HOSTILE);
  await showsIt("#verdicts");
  await page.selectOption("#kind", "anthropic");
  await showsIt("#verdicts");
  await paste(page, "#input", providerReply("anthropic", { text: HOSTILE }).stream);
  await showsIt("#verdicts");

  const inputSchema = { type: "object", properties: { [HOSTILE]: { type: "string" } } };
  const tools = [{ name: "t", description: HOSTILE, inputSchema }];
  await paste(page, "#manifest", JSON.stringify({ tools }));
  await showsIt("#declaration");
  await paste(page, "#manifest", JSON.stringify({ tools, [HOSTILE]: 1 }));
  await showsIt("#loaded");
});

test("fixtures decide a verdict, which shows its values and its card", async (t) => {
  const page = await open(t);
  assert.match(await textOf(page, "#verdicts .values"), /get_order\({id: "1042"}\)found.*refund59/);
  const card = page.locator("#verdicts callgate-confirm");
  await card.getByText("€59.00").waitFor();

  const fixtures = await page.inputValue("#fixtures");
  await paste(page, "#fixtures", fixtures.replace("price: 59", "price: 64.5"));
  await card.getByText("€64.50").waitFor();
  await card.getByRole("button", { name: "Confirm" }).click();
  await page.getByText(/^Confirmed, with .*"1042".*"helmet"/).waitFor();

  for (const [text, expected] of [
    [fixtures.replace("id: customer-1", "id: other"), /^Refused.*no such order/],
    ["", /^Refused.*no such record/],
    ["record: {}", /^These records cannot be read/],
  ]) {
    await paste(page, "#fixtures", text);
    assert.match(await textOf(page, "#verdicts"), expected);
    assert.equal(await card.count(), 0);
  }
  assert.match(await textOf(page, "#unread"), /Line 1, column 1.*"record"/);
});

test("a look-up gets the same fixture here as in the command", async (t) => {
  const priced = (price) => ({
    customer: "u1",
    status: "delivered",
    lines: [{ sku: "helmet", price }],
  });
  const order = (id) => ({ arguments: { id }, result: priced(1) });
  // Some of a look-up's arguments are enough, the first match wins, and no match is no record.
  const tries = [
    [[order("1041"), { result: priced(2) }, order("1042")], "2"],
    [[order("1042"), { result: priced(2) }], "1"],
    [[{ arguments: { id: "1042", shop: "a" }, result: priced(3) }], undefined],
  ];
  const page = await open(t);
  const call = {
    name: "return_items",
    arguments: await page.inputValue("#input"),
    expect: "confirm",
  };
  const given = tries.map(([listed]) => ({ user: { id: "u1" }, records: { get_order: listed } }));
  const site = project(t, {
    "shop.yaml": await page.inputValue("#manifest"),
    "cases.json": given.map((each) => ({ ...call, ...each })),
  });
  const { cases } = (await site.json("test shop.yaml cases.json")).value;

  for (const [index, [, refund]] of tries.entries()) {
    await page.fill("#fixtures", JSON.stringify(given[index]));
    const shown = /refund(\d+)/.exec(await textOf(page, "#verdicts .values"))?.[1];
    const printed = cases[index].verdict.preview?.lines[0].value.toString();
    assert.deepEqual([shown, printed], [refund, refund]);
  }
});

test("strict mode decides whether a null stands for a property left out", async (t) => {
  const page = await open(t);
  await page.getByRole("button", { name: "Strict mode’s null" }).click();
  assert.match(await textOf(page, "#verdicts"), /^Refused.*type \/reason/);
  await page.check("#strict");
  assert.match(await textOf(page, "#verdicts"), /^Needs confirmation.*null_removed/);
});

const SCHEMA = {
  type: "object",
  properties: {
    town: { type: "string", description: "Where: a town # not a street" },
    day: { type: "string", format: "date" },
    unit: { enum: ["true", "1", "a, b", null] },
    hours: { type: "array", items: { type: "integer", minimum: 6 } },
  },
  required: ["town", "day", "unit", "hours"],
};
const WEATHER = { name: "get_weather", description: "Tell the weather.\nIt is free." };
const MCP_TOOL = {
  ...WEATHER,
  inputSchema: SCHEMA,
  outputSchema: {},
  annotations: { readOnlyHint: true },
};

test("pasted tools are converted, get samples, and can be edited as the same manifest", async (t) => {
  const page = await open(t);
  for (const [tools, verdict] of [
    [[{ type: "function", function: { ...WEATHER, parameters: SCHEMA } }], /^Needs confirmation/],
    [
      { model: "m", tools: [{ type: "function", ...WEATHER, parameters: SCHEMA, strict: true }] },
      /^Needs/,
    ],
    [[{ ...WEATHER, input_schema: SCHEMA }], /^Needs confirmation/],
    [{ tools: [MCP_TOOL] }, /^Allowed/],
    [{ jsonrpc: "2.0", id: 1, result: { tools: [MCP_TOOL] } }, /^Allowed/],
  ]) {
    await paste(page, "#manifest", JSON.stringify(tools));
    assert.match(await textOf(page, "#loaded"), /^1 tool loaded.*Converted/);
    assert.equal(await textOf(page, "#samples"), "get_weather");
    assert.match(await textOf(page, "#verdicts"), verdict);
  }
  const declared = await textOf(page, "#declaration");
  await page.getByRole("button", { name: "Edit as a manifest" }).click();
  assert.match(await page.inputValue("#manifest"), /^tools:\n {2}- name: get_weather/);
  assert.doesNotMatch(await textOf(page, "#loaded"), /Converted/);
  assert.equal(await textOf(page, "#declaration"), declared);
  await page.selectOption("#kind", "gemini");
  assert.match(await textOf(page, "#verdicts"), /^Complete turn.*Allowedget_weather/);
});

test("a manifest with a mistake is refused, and never converted to one without its rules", async (t) => {
  const page = await open(t);
  const tool = { ...WEATHER, inputSchema: SCHEMA };
  const rules = [{ require: "false", message: "No." }];
  for (const manifest of [{ tools: [{ ...tool, rulse: rules }] }, [{ ...tool, rulse: rules }]]) {
    await paste(page, "#manifest", JSON.stringify(manifest));
    assert.match(await textOf(page, "#loaded"), /^This manifest is refused/);
  }
});

test("a pasted manifest outlasts a reload and Restore, and its samples with it", async (t) => {
  const page = await open(t);
  const sample = await page.inputValue("#manifest");
  const pasted = JSON.stringify({ tools: [MCP_TOOL] });
  await paste(page, "#manifest", pasted);
  await page.reload();
  await page.locator(".verdict").waitFor();
  assert.equal(await page.inputValue("#manifest"), pasted);
  assert.equal(await page.inputValue("#name"), "get_weather");

  await page.getByRole("button", { name: "Restore" }).click();
  assert.equal(await page.inputValue("#manifest"), sample);
  assert.equal(await page.inputValue("#name"), "return_items");
  await paste(page, "#manifest", `${sample}# edited`);
  await page.reload();
  await page.getByRole("button", { name: "Bring mine back" }).click();
  assert.equal(await page.inputValue("#manifest"), pasted);
  assert.equal(await page.inputValue("#name"), "get_weather");
});

test("rules inside a pasted tool are kept, its other keys are named, and one tool alone loads", async (t) => {
  const page = await open(t);
  const rules = [{ require: "false", message: "Never." }];
  const inner = { ...WEATHER, parameters: SCHEMA, rules, confirm: "none" };
  await paste(page, "#manifest", JSON.stringify({ type: "function", function: inner }));
  assert.match(await textOf(page, "#loaded"), /^1 tool loaded.*Left out "confirm" of get_weather/);
  assert.match(await textOf(page, "#verdicts"), /^Refused.*Never/);

  const alone = "name: ping\ndescription: Ping.\neffect: read\ninputSchema: {}";
  await paste(page, "#manifest", alone);
  assert.match(await textOf(page, "#verdicts"), /^Allowed/);
  await paste(page, "#manifest", `${alone}\nlimt: {}`);
  assert.match(await textOf(page, "#loaded"), /refused.*Line 5, column 1/);
});

test("a second tab loses nothing of the first, and a reload keeps the call", async (t) => {
  const first = await open(t);
  const sample = await first.inputValue("#manifest");
  await paste(first, "#manifest", `${sample}# first`);
  await paste(first, "#input", '{ "order": "mine" }');
  await first.selectOption("#audience", "staff");
  const second = await first.context().newPage();
  await second.goto(`${first.url()}#playground`);
  await second.locator("main[data-state=ready]").waitFor();
  const top = await second
    .locator("#playground")
    .evaluate((node) => node.getBoundingClientRect().top);
  assert.ok(Math.abs(top) < 100, `${top}`);
  await paste(second, "#manifest", `${sample}# second`);

  await first.reload();
  await first.locator(".verdict").waitFor();
  const values = ["#manifest", "#input", "#audience"].map((id) => first.inputValue(id));
  assert.deepEqual(await Promise.all(values), [`${sample}# first`, '{ "order": "mine" }', "staff"]);
  await second.getByRole("button", { name: "Bring mine back" }).click();
  assert.equal(await second.inputValue("#manifest"), `${sample}# first`);
});

test("the visitor's card and receipt are the widget's, and staff's calls have no card", async (t) => {
  const page = await open(t);
  const shown = page.locator("#verdicts");
  await shown.getByRole("button", { name: "Confirm" }).click();
  await shown.locator("[part=receipt][data-state=done]", { hasText: "€59.00" }).waitFor();
  await shown.locator("[part=view]", { hasText: "R-5531" }).waitFor();

  await page.getByRole("button", { name: "Large refund" }).click();
  await shown.locator("callgate-confirm").getByText("It is over €200.").waitFor();
  await shown.locator("callgate-confirm button[type=submit]").click();
  await shown.locator("[part=pending][data-state=staff]").waitFor();

  const sample = await page.inputValue("#manifest");
  await paste(page, "#manifest", sample.replace("coerce: true", "confirm: staff"));
  await shown.locator("[part=call][data-state=staff]").waitFor();
  assert.equal(await page.locator("#verdicts callgate-confirm").count(), 0);
});

test("probe finds nothing in the sample, and a hole as soon as its first rule is cut", async (t) => {
  const page = await open(t);
  await page.getByRole("button", { name: "Probe this call" }).click();
  assert.match(await textOf(page, "#findings"), /^No hole found, in \d+ trials/);
  const sample = await page.inputValue("#manifest");
  await paste(page, "#manifest", sample.replace(await textOf(page, "#probe-hint code"), ""));
  const expected =
    /^1 hole found.*stranger.*Line 2.*A guest can run return_items.*€59.*expect: deny/s;
  assert.match(await textOf(page, "#findings"), expected);
  await page.getByRole("button", { name: "Not delivered" }).click();
  assert.match(await textOf(page, "#findings"), /^Probe needs one call/);
});

test("the editor wraps, and an error leads to its place inside the expression", async (t) => {
  const page = await open(t);
  const sample = await page.inputValue("#manifest");
  await paste(
    page,
    "#manifest",
    sample.replace("refund <= 200", `${"true && ".repeat(30)}refnd <= 200`),
  );
  assert.equal(await textOf(page, ".editor mark"), "refnd");
  await page.getByRole("button", { name: "Line 31, column 258" }).click();
  const [atCaret, overflow] = await page
    .locator("#manifest")
    .evaluate((field) => [
      field.value.slice(field.selectionStart, field.selectionStart + 5),
      [field.scrollWidth - field.clientWidth, field.scrollHeight - field.clientHeight],
    ]);
  assert.deepEqual([atCaret, overflow], ["refnd", [0, 0]]);
  await page.keyboard.press("Enter");
  assert.match(await page.inputValue("#manifest"), /&& \n {8}refnd/);
});

test("on a laptop, the editor takes over half of the screen's width and numbers its lines", async (t) => {
  const page = await open(t, { viewport: { width: 1280, height: 720 } });
  assert.ok((await page.locator("#manifest").boundingBox()).width > 640);
  const rows = await page.locator(".editor:has(#manifest) .copy > div").evaluateAll((nodes) =>
    nodes.map((node) => {
      const { content, counterIncrement } = getComputedStyle(node, "::before");
      return [node.textContent, content, counterIncrement];
    }),
  );
  const lines = (await page.inputValue("#manifest")).split("\n");
  assert.deepEqual(
    rows,
    lines.map((line) => [line, "counter(line)", "line 1"]),
  );
});

test("a fault is shown at its place, and the visitor is told nothing of it", async (t) => {
  const page = await open(t);
  const sample = await page.inputValue("#manifest");
  await paste(page, "#manifest", sample.replace("order.status", "order.staus"));
  assert.match(await textOf(page, "#verdicts"), /^Refused.*rule_error.*Line 27.*"status"/);
  assert.doesNotMatch(await textOf(page, "#verdicts [part=receipt]"), /staus|delivered/);
});
