// Returns of real orders, with two look-ups and four rules, beside JSON.parse + Ajv + cel-js. Both
// sides get each record as JSON text and parse it, as they would from a shop's API.
import { parse } from "@marcbachmann/cel-js";
import Ajv from "ajv/dist/2020.js";
import { createGate, inquire } from "callgate";
import { needsCorpora } from "../support/corpora.js";
import { manifestOf, retailText, retailWrites } from "../support/retail.js";
import { printTable, race, rounded } from "./measure.js";

const TOOL = "return_delivered_order_items";
const RULES = [
  "order.user_id == user.id",
  "order.status == 'delivered'",
  "args.item_ids.all(id, order.items.exists(i, i.item_id == id))",
  "args.payment_method_id in me.payment_methods",
];
/** How many times its items are repeated, to make an order of about a megabyte. */
const LARGE = 2000;

function callsOf(repeats) {
  const sound = retailWrites().filter(({ name, breaks }) => name === TOOL && breaks.length === 0);
  return sound.slice(0, repeats > 1 ? 1 : undefined).map(({ arguments: text, user, records }) => {
    const order = records.orders[JSON.parse(text).order_id];
    const texts = {
      get_order_details: JSON.stringify({
        ...order,
        items: Array(repeats).fill(order.items).flat(),
      }),
      get_user_details: JSON.stringify(records.users[user]),
    };
    return { text, user: { id: user }, lookup: (tool) => JSON.parse(texts[tool]) };
  });
}

/** A look-up that must be awaited makes a check take rounds. These take them, with no waiting. */
const inRounds = (gate, call, context) =>
  inquire((known) => gate.step(call, context, known), context);

async function ourCheck({ tools, userSchema, let: shared }, isTyped, takesRounds) {
  const reads = tools.slice(0, 2).map(({ name, description, inputSchema, outputSchema }) => ({
    ...{ name, description, inputSchema, effect: "read", audiences: [] },
    ...(isTyped && { outputSchema }),
  }));
  const { description, inputSchema, let: own } = tools.find(({ name }) => name === TOOL);
  const rules = RULES.map((require) => ({ require, message: "No." }));
  const gate = await createGate({
    ...(isTyped && { userSchema }),
    let: shared,
    tools: [...reads, { name: TOOL, description, inputSchema, let: { order: own.order }, rules }],
  });
  return ({ text, user, lookup }) => {
    const [call, context] = [
      { name: TOOL, arguments: text },
      { user, lookup },
    ];
    const verdict = takesRounds ? inRounds(gate, call, context) : gate.check(call, context);
    return verdict.decision !== "deny";
  };
}

/** With types, Ajv checks the records and the user too. */
function peerCheck({ tools, userSchema }, isTyped) {
  const ajv = new Ajv({ allErrors: true, strict: false });
  const validate = ajv.compile(tools.find(({ name }) => name === TOOL).inputSchema);
  const schemas = [tools[0].outputSchema, tools[1].outputSchema, userSchema];
  const [isMe, isOrder, isUser] = schemas.map((schema) => ajv.compile(schema));
  const programs = RULES.map((rule) => parse(rule));
  return ({ text, user, lookup }) => {
    const args = JSON.parse(text);
    const order = lookup("get_order_details");
    const me = lookup("get_user_details");
    const context = { args, user, order, me };
    return (
      validate(args) &&
      (!isTyped || (isOrder(order) && isMe(me) && isUser(user))) &&
      programs.every((program) => program(context) === true)
    );
  };
}

export async function retail() {
  if (needsCorpora.skip) {
    console.log(`\nThe retail orders are left out: ${needsCorpora.skip}.`);
    return;
  }
  const manifest = manifestOf(retailText());
  const rows = {};
  for (const [size, calls] of Object.entries({ real: callsOf(1), "1 MB": callsOf(LARGE) })) {
    for (const isTyped of [false, true]) {
      const checks = [
        await ourCheck(manifest, isTyped, false),
        await ourCheck(manifest, isTyped, true),
        peerCheck(manifest, isTyped),
      ];
      const [ours, rounds, theirs] = race(
        checks.map((check) => () => {
          if (!calls.every(check)) {
            throw new Error("A sound return was refused.");
          }
        }),
      ).map((time) => (time * 1000) / calls.length);
      rows[`${size} orders${isTyped ? ", typed" : ""}`] = {
        callgate: rounded(ours),
        "in rounds": rounded(rounds),
        "Ajv + cel-js": rounded(theirs),
        "peer / callgate": rounded(theirs / ours),
      };
    }
  }
  printTable("A return with two look-ups and four rules, records parsed by both, in µs", rows);
}
