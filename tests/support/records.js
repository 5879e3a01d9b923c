// A shop whose refunds depend on its orders. `policy` changes the refund tool.
export const MEMBER = { audience: "member", user: { id: "u1" } };

const object = (properties, required) => ({ type: "object", properties, required });

export function newShop(policy = {}) {
  const order = (customer, total) => ({ customer, total, margin: "internal" });
  const shop = {
    orders: {
      a: order("u1", 40),
      b: order("u1", 60),
      small: order("u1", 1),
      large: order("u1", 500),
      theirs: order("u2", 70),
    },
    /** The amounts that were refunded, and the user of each look-up. */
    refunds: [],
    askers: [],
    /** Set it to come before each look-up. What it returns, if anything, is the result. */
    before: undefined,
    manifest: {
      tools: [
        {
          name: "get_order",
          description: "One order.",
          effect: "read",
          audiences: [],
          inputSchema: object({ id: { type: "string" } }, ["id"]),
        },
        {
          name: "refund",
          description: "Refunds an order.",
          audiences: ["member"],
          inputSchema: object(
            {
              order: { type: "string", readOnly: true },
              half: { type: "boolean" },
              note: { type: "string" },
            },
            ["order"],
          ),
          let: {
            record: "lookup('get_order', {'id': args.order})",
            amount: "has(args.half) ? record.total / 2 : record.total",
          },
          rules: [
            {
              require: "record != null && record.customer == user.id",
              message: "There is no such order.",
            },
            {
              require: "history.refund.map(c, c.values.amount).sum() + amount <= 200",
              message: "A refund of {amount} needs our agreement.",
              otherwise: "staff",
            },
          ],
          preview: [{ label: "Refund", value: "amount", currency: "EUR" }],
          ...policy,
        },
      ],
    },
    handlers: {
      async get_order(args, { user }) {
        shop.askers.push(user.id);
        return (await shop.before?.(args)) ?? shop.orders[args.id] ?? null;
      },
      refund({ note }, { values }) {
        if (note === "throw") {
          throw new Error("The line dropped.");
        }
        shop.refunds.push(values.amount);
        return { refunded: true };
      },
    },
  };
  return shop;
}
