// The policy guide's manifest with a cancel and a booking tool, and handlers that only fetch and act.
import { parse } from "yaml";
import { latch } from "./endpoint.js";
import { example } from "./manual.js";

export const SAM = { audience: "member", user: { id: "sam" } };

const text = { type: "string" };

/** `prices` are those of items A and B, in each of the orders "1" and "2". */
export function turnsShop([a, b] = [49.9, 30]) {
  const order = () => ({
    customer: "sam",
    status: "delivered",
    lines: [
      { sku: "A", name: "Helmet", price: a },
      { sku: "B", name: "Bell", price: b },
    ],
  });
  const manifest = parse(example("docs/policy.md", "name: return_items"));
  const returns = manifest.tools.find(({ name }) => name === "return_items");
  manifest.tools.push(
    {
      name: "cancel_order",
      description: "Cancels an order.",
      audiences: ["member"],
      inputSchema: { properties: { order_id: text } },
      let: { order: returns.let.order, refund: "order.lines.map(l, l.price).sum()" },
      rules: returns.rules.slice(0, 2),
      preview: returns.preview,
    },
    {
      name: "free_slots",
      description: "The free times.",
      effect: "read",
      audiences: [],
      inputSchema: { type: "object" },
    },
    {
      name: "book",
      description: "Books a time.",
      inputSchema: { properties: { at: text } },
      choices: { "/at": "lookup('free_slots', {})" },
    },
  );

  async function refund({ order_id, skus }, { values }) {
    const found = shop.orders[order_id];
    await shop.before?.();
    found.lines = found.lines.filter(({ sku }) => skus && !skus.includes(sku));
    found.status = skus ? found.status : "cancelled";
    shop.cents += Math.round(values.refund * 100);
    await shop.after?.();
    return { refunded: values.refund };
  }

  const shop = {
    manifest,
    orders: { 1: order(), 2: order() },
    cents: 0,
    bookings: [],
    /** Set these to come before and after a write's effect. */
    before: undefined,
    after: undefined,
    /** Stops the next write before its effect, until `resume` is called. */
    pause() {
      const [reached, resumed] = [latch(), latch()];
      shop.before = () => {
        shop.before = undefined;
        reached.resolve();
        return resumed.promise;
      };
      return { reached: reached.promise, resume: resumed.resolve };
    },
    handlers: {
      get_order: ({ id }) => structuredClone(shop.orders[id] ?? null),
      free_slots: () => ["9:00", "10:00"].filter((at) => !shop.bookings.includes(at)),
      return_items: refund,
      cancel_order: refund,
      async book({ at }) {
        await shop.before?.();
        return shop.bookings.push(at);
      },
    },
  };
  return shop;
}

/** Asks for a card in a new session. Its `confirm` agrees to the preview that it came with. */
export async function cardOf({ endpoint }, name, args, caller = SAM) {
  const session = await endpoint.openSession(caller);
  const card = await session.submit({ name, arguments: args });
  return {
    ...card,
    confirm: () => session.confirm(card.key, { preview: card.preview?.id }),
    outcome: () => session.outcome(card.key),
  };
}

export function approve({ endpoint }, { callId, arguments: text, preview, escalation }) {
  const shown = { arguments: text, preview: preview?.id, escalation };
  return endpoint.staff.approve(callId, { by: "staff", ...shown });
}
