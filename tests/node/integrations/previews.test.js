// A preview and choices reach the person through MCP and the AI SDK, and what was shown is what runs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { lateOutcomes } from "callgate/ai-sdk";
import { answered, call, chat, codeOf, HELLO } from "../../support/ai-sdk.js";
import { startEndpoint } from "../../support/endpoint.js";
import { connect, errorOf, REVISIONS } from "../../support/mcp.js";
import { repairShop } from "../../support/repairs.js";

const REPAIR = { name: "repair", arguments: { hour: 9 } };
const VIEW = [{ label: "Paid", value: "tariff.price", currency: "EUR" }];
const SHOWN = { lines: [{ label: "Paid", value: 40, currency: "EUR" }] };

for (const revision of REVISIONS) {
  /** `answers` are the person's, in turn. Each may first change the shop. */
  async function callWith(t, shop, ...answers) {
    const { endpoint } = await startEndpoint(t, { mcp: true, tools: shop.tools });
    const forms = [];
    const ask = (form) => ({ action: "accept", ...answers[forms.push(form) - 1]() });
    const result = await (await connect(t, endpoint, { revision, ask })).callTool(REPAIR);
    return { forms, result };
  }
  const accept = () => ({});

  test(`MCP ${revision}: the form has the preview and choices, and follows a pick`, async (t) => {
    const shop = repairShop();
    const { forms } = await callWith(t, shop, () => ({ content: { hour: "18" } }), accept);
    assert.equal(forms[0].message, "Book?\nPrice: €40.00\n\nhour: 9");
    assert.deepEqual(forms[0].requestedSchema.properties.hour, {
      type: "string",
      enum: ["9", "18"],
      enumNames: ["Morning", "Evening"],
      default: "9",
    });
    assert.match(forms[1].message, /Price: €50.00\n\nhour: 18$/);
    assert.deepEqual(shop.booked(), [{ hour: 18 }]);
  });

  test(`MCP ${revision}: a view is data for the client, and not for its model`, async (t) => {
    const { result } = await callWith(t, repairShop({ view: VIEW }), accept);
    assert.deepEqual(result._meta["callgate/view"], SHOWN);
    assert.doesNotMatch(JSON.stringify([result.content, result.structuredContent]), /Paid|shown/);
  });

  test(`MCP ${revision}: a price that changed under the form is asked again`, async (t) => {
    const shop = repairShop();
    const raise = () => shop.setPrice(400);
    const { forms, result } = await callWith(t, shop, raise, () => ({ action: "decline" }));
    assert.match(forms[1].message, /are new.*\nPrice: €400.00/);
    assert.deepEqual([errorOf(result).status, shop.booked()], ["declined", []]);
  });

  test(`MCP ${revision}: a look-up that fails at the acceptance ends the request`, async (t) => {
    const shop = repairShop();
    const { result } = await callWith(t, shop, () => shop.setPrice(undefined));
    assert.deepEqual([result.isError, shop.booked()], [true, []]);
  });
}

async function asked(t, policy) {
  const shop = repairShop(policy);
  const started = await startEndpoint(t, { tools: shop.tools });
  const cards = [];
  const onApproval = (card) => cards.push(card);
  const propose = (id, messages) =>
    chat(started, [[call("repair", { hour: 9 }, id)]], { messages, onApproval });
  const approve = ({ history }, options) =>
    chat(started, [], { messages: answered(history, true), ...options });
  return { ...shop, ...started, cards, propose, approve, first: await propose("c1") };
}

test("AI SDK: the page hears of the preview and choices, and the model of neither", async (t) => {
  const { cards, approve, first, booked } = await asked(t);
  assert.deepEqual([cards.length, cards[0].preview.lines[0].value], [1, 40]);
  assert.equal(cards[0].choices["/hour"][1].label, "Evening");
  const { prompt } = await approve(first);
  assert.deepEqual(booked(), [{ hour: 9 }]);
  assert.doesNotMatch(JSON.stringify(prompt), /Price|Evening/);
});

test("AI SDK: the page hears of a view, and the model does not", async (t) => {
  const { approve, first } = await asked(t, { view: VIEW });
  const views = [];
  const { prompt } = await approve(first, { onOutcome: ({ view }) => views.push(view) });
  assert.deepEqual(views, [SHOWN]);
  assert.doesNotMatch(JSON.stringify(prompt), /Paid/);
});

test("AI SDK: an approval of another price runs nothing, however often it is sent", async (t) => {
  const { cards, propose, approve, first, booked, setPrice } = await asked(t);
  setPrice(400);
  const answers = [...(await Promise.all([approve(first), approve(first)])), await approve(first)];
  assert.deepEqual(booked(), []);
  const refused = answers.find(({ told }) => /call again/.test(told[0].value));
  assert.equal(codeOf(refused.told[0]), "confirmation");

  const second = await propose("c2", refused.history);
  assert.equal(cards[1].preview.lines[0].value, 400);
  await approve(second);
  assert.deepEqual(booked(), [{ hour: 9 }]);
});

test("AI SDK: a pick that changes the price runs only with the id of that preview", async (t) => {
  const { propose, approve, first, booked } = await asked(t);
  const heard = [];
  const onOutcome = ({ preview }) => heard.push(preview);
  const { history } = await approve(first, { visitorInput: { c1: { hour: 18 } }, onOutcome });
  assert.deepEqual([booked(), heard[0].lines[0].value], [[], 50]);

  const options = { visitorInput: { c2: { hour: 18 } }, previews: { c2: heard[0].id } };
  await approve(await propose("c2", history), options);
  assert.deepEqual(booked(), [{ hour: 18 }]);
});

test("AI SDK: a price that changes while staff decide goes back to the model", async (t) => {
  const rules = [{ require: "args.hour > 9", message: "Early.", otherwise: "staff" }];
  const { endpoint, approve, first, booked, setPrice } = await asked(t, { rules });
  const { history, tools } = await approve(first);
  const [{ callId, preview, arguments: text }] = await endpoint.staff.pending();
  setPrice(400);
  await endpoint.staff.approve(callId, { by: "Desk", arguments: text, preview: preview.id });

  const [{ content }] = await lateOutcomes(tools, [...history, ...HELLO]);
  assert.match(content, /call again/);
  await approve(first);
  assert.deepEqual([booked(), await endpoint.staff.pending()], [[], []]);
});
