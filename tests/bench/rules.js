// Checks that read more than the arguments, beside JSON.parse + Ajv + @marcbachmann/cel-js.
import { parse } from "@marcbachmann/cel-js";
import Ajv from "ajv/dist/2020.js";
import { createGate } from "callgate";
import { printTable, race, rounded } from "./measure.js";

const REPEATS = 1000;

export const inputSchema = {
  type: "object",
  properties: {
    order: { type: "string", pattern: "^[A-Z]-\\d{4}$" },
    quantity: { type: "integer", minimum: 1, maximum: 50 },
    price: { type: "number", minimum: 0 },
    reason: { type: "string", maxLength: 200 },
  },
  required: ["order", "quantity", "price"],
  additionalProperties: false,
};
export const text = '{"order":"A-1042","quantity":2,"price":49.9,"reason":"The zip is broken."}';
const user = { id: "u-2041", limit: 200, orders: ["A-0977", "A-1042"] };

const RECORDS = {
  get_order: { customer: "u-2041", status: "delivered", sku: "TE-2041", price: 49.9 },
  get_account: { isBlocked: false, tier: "silver", refunds: 1 },
  get_product: { name: "Two-person tent", isReturnable: true },
};

const CASES = {
  "two rules and a user": {
    rules: ["args.quantity * args.price <= user.limit", "args.order in user.orders"],
  },
  // The peer has no look-ups. It is handed the same records, as if fetched by code written for it.
  "three look-ups": {
    lets: {
      order: "lookup('get_order', {'id': args.order})",
      account: "lookup('get_account', {'id': user.id})",
      product: "lookup('get_product', {'id': order.sku})",
    },
    rules: ["order.customer == user.id && !account.isBlocked", "product.isReturnable"],
    lookup: (tool) => RECORDS[tool],
    records: {
      order: RECORDS.get_order,
      account: RECORDS.get_account,
      product: RECORDS.get_product,
    },
  },
};

async function ourCheck({ rules, lets, lookup }) {
  const reads = Object.keys(RECORDS).map((name) => ({
    name,
    description: "A read.",
    effect: "read",
    audiences: [],
    inputSchema: { properties: { id: { type: "string" } } },
  }));
  const tool = {
    name: "refund",
    description: "A write.",
    inputSchema,
    rules: rules.map((require) => ({ require, message: "No." })),
  };
  const gate = await createGate({ tools: [{ ...tool, let: lets }, ...reads] });
  return () =>
    gate.check({ name: "refund", arguments: text }, { user, lookup }).decision !== "deny";
}

function peerCheck({ rules, records }) {
  const validate = new Ajv({ allErrors: true }).compile(inputSchema);
  const programs = rules.map((rule) => parse(rule));
  return () => {
    const args = JSON.parse(text);
    const context = records ? { args, user, ...records } : { args, user };
    return validate(args) && programs.every((program) => program(context) === true);
  };
}

export async function rules() {
  const rows = {};
  for (const [name, given] of Object.entries(CASES)) {
    const checks = [await ourCheck(given), peerCheck(given)];
    const [ours, theirs] = race(
      checks.map((check) => () => {
        for (let repeat = 0; repeat < REPEATS; repeat++) {
          if (!check()) {
            throw new Error(`The call of "${name}" was refused.`);
          }
        }
      }),
    ).map((time) => (time * 1000) / REPEATS);
    rows[name] = {
      callgate: rounded(ours),
      "Ajv + cel-js": rounded(theirs),
      "peer / callgate": rounded(theirs / ours),
    };
  }
  printTable("A valid call with rules, text in and verdict out, in µs", rows);
}
