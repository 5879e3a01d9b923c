// Many callers race on a few orders and slots of a shop that checks nothing itself. The shop notes
// each write that would have been refused had the calls come one at a time, in the order of their
// effects. tests/node/server/races.test.js and tests/bench/races.js use it.
import { setTimeout as sleep } from "node:timers/promises";
import { ToolError } from "callgate";
import { seeded } from "./random.js";

const PRICES = { A: 50, B: 30, C: 20, D: 15 };
const PLAYS_PER_RECORD = 6;
const TOTAL = 115;
const TIMEOUT_MS = 120;
/** How a handler ends, by the `luck` among its arguments. */
const LUCK = [...Array(16).fill("good"), "refusal", "throw before", "throw after", "too slow"];

export const RACE_LIMITS = {
  confirmationsPerHour: 1e6,
  idleLookupsPerMinute: 1e6,
  refusalsPerHour: 1e6,
  siteRefusalsPerDay: 1e6,
  sessionsPerMinute: 1e6,
};

export function raceManifest({ hold = true } = {}) {
  const text = { type: "string" };
  const read = (name) => ({
    name,
    description: "A record.",
    effect: "read",
    audiences: [],
    hold,
    inputSchema: { properties: { key: text } },
  });
  const write = (name, properties, policy) => ({
    name,
    description: "A write.",
    inputSchema: { properties: { key: text, luck: text, ...properties }, required: ["key"] },
    limit: { perSession: 1e6, perMinute: 1e6, perDay: 1e6 },
    timeoutMs: TIMEOUT_MS,
    ...policy,
  });
  const order = "lookup('get_order', {'key': args.key})";
  const isOpen = { require: "order.status == 'open'", message: "The order is closed." };
  const preview = [{ label: "Refund", value: "refund", currency: "EUR" }];
  return {
    tools: [
      read("get_order"),
      read("find_order"),
      read("get_booking"),
      write(
        "return_items",
        { skus: { type: "array", items: text, minItems: 1, uniqueItems: true } },
        {
          let: { order, refund: "order.lines.filter(l, l.sku in args.skus).map(l, l.price).sum()" },
          rules: [isOpen, { require: "refund <= 60", message: "Too much.", otherwise: "staff" }],
          choices: { "/skus": "order.lines.map(l, l.sku)" },
          preview,
        },
      ),
      write("cancel_order", undefined, {
        let: {
          order: order.replace("get_order", "find_order"),
          refund: "order.lines.map(l, l.price).sum()",
        },
        rules: [isOpen],
        preview,
      }),
      write("send_voucher", undefined, {
        let: { order },
        rules: [{ once: "order.id", message: "It has had its voucher." }],
      }),
      write("book_slot", undefined, {
        confirm: "none",
        rules: [{ require: "lookup('get_booking', {'key': args.key}) == null", message: "Taken." }],
      }),
    ],
  };
}

export class Shop {
  /** What no one-at-a-time order of the calls would have let happen. */
  wrongs = [];
  /** The ids of the calls that took effect, and how many were started. */
  effects = new Set();
  started = 0;
  #orders = new Map();
  #bookings = new Map();
  #closed = new Set();

  /** Like many shops, it gives order 38 for "038". */
  #order(key) {
    const id = Number(key);
    if (!this.#orders.has(id)) {
      const lines = Object.entries(PRICES).map(([sku, price]) => ({ sku, price }));
      this.#orders.set(id, { id, status: "open", lines, refunded: 0, vouchers: 0 });
    }
    return this.#orders.get(id);
  }

  #expect(holds, wrong) {
    if (!holds) {
      this.wrongs.push(wrong);
    }
  }

  #refund(key, skus, amount) {
    const order = this.#order(key);
    const taken = order.lines.filter(({ sku }) => skus?.includes(sku) ?? true);
    const isDue = taken.reduce((sum, { price }) => sum + price, 0) === amount;
    const isWhole = taken.length === (skus ?? taken).length;
    this.#expect(order.status === "open" && isDue && isWhole, `order ${key}: ${amount} not due`);
    order.lines = order.lines.filter((line) => !taken.includes(line));
    order.status = skus ? order.status : "cancelled";
    order.refunded += amount;
    this.#expect(order.refunded <= TOTAL, `order ${key}: refunded past its total`);
  }

  #act(name, { key, skus }, { refund }) {
    if (name === "book_slot") {
      this.#expect(!this.#bookings.has(key), `slot ${key}: booked twice`);
      this.#bookings.set(key, { isBooked: true });
    } else if (name === "send_voucher") {
      this.#expect(++this.#order(key).vouchers === 1, `order ${key}: a second voucher`);
    } else {
      this.#refund(key, skus, refund);
    }
  }

  /** Any of the manifest's tools. A record is copied before the pause, so it can arrive stale. */
  async handle(name, args, { callId, values }) {
    if (/^(get|find)_/.test(name)) {
      const record = name === "get_booking" ? this.#bookings.get(args.key) : this.#order(args.key);
      return sleep(2, structuredClone(record ?? null));
    }
    this.started++;
    await sleep(args.luck === "too slow" ? TIMEOUT_MS + 30 : 5);
    if (args.luck === "refusal" || this.#closed.has(callId)) {
      throw new ToolError("Not now.");
    }
    if (args.luck !== "throw before") {
      this.#expect(!this.effects.has(callId), `${callId} ran twice`);
      this.effects.add(callId);
      this.#act(name, args, values);
    }
    if (args.luck.startsWith("throw")) {
      throw new Error("The line dropped.");
    }
    return { ok: true };
  }

  /** What staff find out about a call. If it has not happened, they see to it that it never does. */
  statusOf(callId) {
    this.#closed.add(callId);
    return this.effects.has(callId) ? "done" : "failed";
  }
}

export function handlersOf(handle) {
  const names = raceManifest().tools.map(({ name }) => name);
  return Object.fromEntries(
    names.map((name) => [name, (args, context) => handle(name, args, context)]),
  );
}

/** One caller's call, from its proposal to their last answer. */
async function play(visitor, random, record) {
  const name = random.pick([
    "return_items",
    "return_items",
    "cancel_order",
    "send_voucher",
    "book_slot",
  ]);
  const someSkus = () => [...new Set([0, 1].map(() => random.pick(Object.keys(PRICES))))];
  const zero = name !== "book_slot" && random.chance(0.3) ? "0" : "";
  const args = { key: `${zero}${record}`, luck: random.pick(LUCK) };
  const skus = name === "return_items" ? someSkus() : undefined;
  let outcome = await visitor.call(name, { ...args, skus });
  let edit = skus && random.chance(0.3) ? JSON.stringify({ ...args, skus: someSkus() }) : undefined;
  const { key } = outcome;

  // A changed preview is shown again, and an edit changes it.
  for (let tries = 0; tries < 3 && outcome.confirmBy === "visitor"; tries++) {
    await sleep(random.below(4));
    const body = { preview: outcome.preview?.id, arguments: edit };
    const confirm = async () =>
      (await visitor.request("POST", `/calls/${key}/confirm`, body)).json();
    [outcome] = await Promise.all(random.chance(0.1) ? [confirm(), confirm()] : [confirm()]);
    edit = undefined;
  }
}

/** Settles what is unknown and answers what waits. Resolves to how many there were. */
async function work(staff, shop, random) {
  const [unknown, pending] = await Promise.all([staff.unknown(), staff.pending()]);
  const by = "staff";
  const decisions = [
    ...unknown.map(({ callId }) => staff.settle(callId, { by, status: shop.statusOf(callId) })),
    ...pending.map(({ callId, arguments: text, preview }) =>
      random.chance(0.1)
        ? staff.reject(callId, { by })
        : staff.approve(callId, { by, arguments: text, preview: preview?.id }),
    ),
  ];
  for (const { reason } of await Promise.allSettled(decisions)) {
    // A handler's late answer, or a return to the visitor, may come first.
    if (reason && !["not_unknown", "visitor_only"].includes(reason.code)) {
      throw reason;
    }
  }
  return decisions.length;
}

/**
 * Plays until `writes` have started. `tolerate` hears a visitor's failed request, and may throw.
 * Callers move on to new records together, so that there is always something left to race for.
 */
export async function race({ shop, visitors, staff, seed, writes, tolerate }) {
  let plays = 0;
  let isOver = false;
  async function call(visitor, index) {
    const random = seeded(seed * 1000 + index);
    while (shop.started < writes) {
      const record = Math.floor(plays++ / PLAYS_PER_RECORD) + random.below(3);
      await play(visitor, random, record).catch(tolerate);
    }
  }
  async function attend() {
    const random = seeded(seed);
    while ((await work(staff, shop, random)) > 0 || !isOver) {
      await sleep(15);
    }
  }
  const calling = Promise.all(visitors.map(call)).finally(() => {
    isOver = true;
  });
  await Promise.all([calling, attend()]);
  return plays;
}

/** The calls whose last entry in the journal is not what happened at the shop, or is still open. */
export async function misreported(journal, shop) {
  const last = new Map();
  for await (const line of journal.export({ event: "call" })) {
    const { callId, status } = JSON.parse(line);
    last.set(callId, status);
  }
  const isTrue = ([callId, status]) =>
    (status === "done") === shop.effects.has(callId) && !["running", "unknown"].includes(status);
  return [...last].filter((call) => !isTrue(call));
}
