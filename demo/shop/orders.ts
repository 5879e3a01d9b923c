// The shop's orders and the workshop's diary. They are samples.
// These handlers only fetch and act: who may do what is for the manifest's rules to say.

/** Whom the page's Sign in button signs in. */
export const CUSTOMER = "customer-1";

const HOUR_MS = 3_600_000;
const WORKSHOP_HOURS = [9, 10, 14, 16];
const OFFERED_SLOTS = 4;

const ITEMS = {
  helmet: { name: { en: "Helmet", fr: "Casque" }, price: 59 },
  lock: { name: { en: "Lock", fr: "Antivol" }, price: 45.5 },
  lights: { name: { en: "Lights", fr: "Éclairage" }, price: 32 },
  seat: { name: { en: "Child seat", fr: "Siège enfant" }, price: 119.9 },
  gravel: { name: { en: "Rayon Gravel", fr: "Rayon Gravel" }, price: 1490 },
};

type Sku = keyof typeof ITEMS;

interface Context {
  user?: object | undefined;
  values: Record<string, unknown>;
}

function order(id: string, customer: string, status: string, skus: Sku[]) {
  return { id, customer, status, card: "4242", lines: skus.map((sku) => ({ sku, ...ITEMS[sku] })) };
}

type Order = ReturnType<typeof order>;

export const data = {
  orders: [
    order("1042", CUSTOMER, "delivered", ["helmet", "lock", "lights"]),
    order("1043", CUSTOMER, "preparing", ["seat"]),
    order("1044", CUSTOMER, "delivered", ["gravel"]),
    order("2001", "customer-2", "delivered", ["helmet"]),
  ],
  /** The workshop's taken times, in epoch milliseconds. */
  booked: [] as number[],
  /** Called after each change. On a server, saving.ts replaces it. */
  save: () => {},
};

export function ordersOf(customer: unknown) {
  return data.orders.filter((each) => each.customer === customer);
}

function findOrder(id: string) {
  return data.orders.find((each) => each.id === id) ?? null;
}

/** The first free times from the morning of the day that `near` is in, by this machine's clock. */
function freeSlots(near: string): string[] {
  const soonest = Date.now() + HOUR_MS;
  const day = new Date(Math.max(Date.parse(near), soonest));
  const slots: string[] = [];
  for (; slots.length < OFFERED_SLOTS; day.setDate(day.getDate() + 1)) {
    const times = WORKSHOP_HOURS.map((hour) => day.setHours(hour, 0, 0, 0));
    const free = times.filter((time) => time > soonest && !data.booked.includes(time));
    slots.push(...free.map((time) => new Date(time).toISOString().replace(".000", "")));
  }
  return slots.slice(0, OFFERED_SLOTS);
}

export const orderHandlers = {
  list_orders: (_: object, { user }: Context) => ({ orders: ordersOf(Object(user).id) }),

  get_order: ({ id }: { id: string }) => findOrder(id),

  cancel_order({ order: id }: { order: string }, { values }: Context) {
    (findOrder(id) as Order).status = "cancelled";
    data.save();
    return { refund: Number(values.refund) };
  },

  return_items({ order: id, skus }: { order: string; skus: Sku[] }, { values }: Context) {
    const found = findOrder(id) as Order;
    found.lines = found.lines.filter((line) => !skus.includes(line.sku));
    found.status = found.lines.length > 0 ? found.status : "returned";
    data.save();
    return { refund: Number(values.refund) };
  },

  /** With one `id`, every look-up is of one record, so bookings take turns however a time is spelt. */
  free_slots: ({ near }: { near: string }) => ({ id: "diary", slots: freeSlots(near) }),

  book_repair({ at, bicycles }: { at: string; bicycles: number }) {
    data.booked.push(Date.parse(at));
    data.save();
    return { at, bicycles };
  },
};
