// A shop whose tools show items, a view and receipts.
import { objectOf } from "../../support/server.js";
import { calling, openChat } from "./support.js";

const PICTURE = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 48 48">
  <path d="M0 0h48v48H0z" fill="#dcebe2"/><path d="M9 31a15 15 0 0 1 30 0z" fill="#14614a"/></svg>`;

const text = (en, fr) => ({ en, fr });

const LINES = [
  {
    sku: "H",
    name: text("Helmet", "Casque"),
    option: text("Size M, green", "Taille M, vert"),
    price: 59,
  },
  { sku: "L", name: text("Folding lock", "Antivol pliant"), option: "90 cm", price: 45.5 },
  {
    sku: "B",
    name: text("Front and rear lights", "Éclairage avant et arrière"),
    option: null,
    price: 32,
  },
];

const orderOnly = objectOf({ order: { type: "string", readOnly: true } });

const TOOLS = [
  {
    name: "get_order",
    description: "An order.",
    effect: "read",
    audiences: [],
    inputSchema: { type: "object" },
  },
  {
    name: "track",
    title: text("Delivery", "Livraison"),
    description: "Say where an order is.",
    effect: "read",
    inputSchema: orderOnly,
    result: { model: ["/status"] },
    view: [
      {
        label: text("Parcel", "Colis"),
        value:
          "{'text': result.name, 'detail': result.carrier, 'url': result.url, 'image': result.image}",
      },
      { label: text("Expected", "Livraison prévue"), value: "timestamp(result.due)" },
    ],
  },
  {
    name: "refund",
    title: text("Refund this order?", "Rembourser cette commande ?"),
    description: "Refund an order.",
    inputSchema: orderOnly,
    let: { order: "lookup('get_order', {'id': args.order})" },
    rules: [
      {
        require: "order != null",
        message: text(
          "There is no such order on this account.",
          "Ce compte n’a pas cette commande.",
        ),
      },
    ],
    preview: [
      { label: text("Order", "Commande"), value: "args.order" },
      {
        label: text("Items", "Articles"),
        value: "order.lines.map(l, {'text': l.name, 'detail': l.option, 'amount': l.price})",
        currency: "EUR",
      },
      { label: "Gifts", value: "[]" },
      {
        label: text("Refund", "Remboursement"),
        value: "order.lines.map(l, l.price).sum()",
        currency: "EUR",
      },
    ],
  },
];

export const TRACKING_URL = "https://carrier.example/track/8Q2";
export const TRACKING = calling("track", { order: "1042" });
export const REFUND = calling("refund", { order: "1042" });
export const WRONG_REFUND = calling("refund", { order: "2001" });
export const CLAIM = { text: "**✓ Refund — done**" };

/** Options for `serveChat`. `order.lines` may be changed, and `parcel` changes what `track` answers. */
export function shopOptions({ handlers, parcel, ...options }) {
  const order = { lines: structuredClone(LINES) };
  return {
    order,
    tools: TOOLS,
    site: { files: { "/helmet.svg": PICTURE } },
    handlers: {
      get_order: ({ id }) => (id === "1042" ? order : null),
      track: () => ({
        status: "shipped",
        name: LINES[0].name,
        carrier: "Colis Express 8Q2",
        url: TRACKING_URL,
        image: "/helmet.svg",
        due: "2027-03-14",
        ...parcel,
      }),
      ...handlers,
    },
    ...options,
  };
}

export async function openShop(t, given) {
  const options = shopOptions(given);
  const chat = await openChat(t, options);
  const [receipt, view] = ["receipt", "view"].map((part) => chat.page.locator(`[part=${part}]`));
  return { ...chat, order: options.order, receipt, view };
}
