// The sample shop with a few more tools, all of them run in the page. They keep nothing.
import type { PageHandler } from "callgate";
import type { Labels } from "callgate/widget";
import { type Product, handlers as shopHandlers } from "../../shop/handlers.js";
import shopManifest from "../../shop/manifest.json" with { type: "json" };
import { byId } from "../dom.js";
import { euros, words } from "../text/language.js";
import tools from "./tools.json" with { type: "json" };

/**
 * The shop's tools without their `otherwise: staff` rules, which read the server's `history`, and
 * without their views, whose pictures and links point at the shop's server.
 */
const pageTools = shopManifest.tools.map(({ view: _view, ...tool }) =>
  tool.rules ? { ...tool, rules: tool.rules.filter((rule) => !("otherwise" in rule)) } : tool,
);

export const manifest = { ...shopManifest, tools: [...pageTools, ...tools] };

export const labels: Labels = {
  order_bicycle: {
    fields: {
      "/product": { en: "Bicycle", fr: "Vélo" },
      "/quantity": { en: "Quantity", fr: "Quantité" },
    },
  },
  book_repair: {
    fields: { "/at": { en: "When", fr: "Quand" }, "/bicycles": { en: "Bicycles", fr: "Vélos" } },
  },
};

const SALE_PRICE = 1290;

/** The product that is pointed out, whether the gravel bicycle is on sale, and a cancelled order. */
const shelf = { shown: "", isSale: false, cancelled: "" };

function stockOf(product: Product) {
  const stock = shopHandlers.check_stock({ product });
  return shelf.isSale && product === "gravel" ? { ...stock, price: SALE_PRICE } : stock;
}

export function drawShelf(change: Partial<typeof shelf> = {}): void {
  Object.assign(shelf, change);
  for (const item of byId("shelf").querySelectorAll("li")) {
    const product = item.dataset.product as Product;
    item.ariaCurrent = String(product === shelf.shown);
    item.querySelector("b")?.replaceChildren(euros(stockOf(product).price));
  }
}

const DELIVERY = { status: "shipped", days: 2 };

const accept = () => ({ accepted: true });

export const handlers: Record<string, PageHandler> = {
  ...shopHandlers,
  show_product({ product }) {
    drawShelf({ shown: product });
    return { shown: product };
  },
  check_stock: ({ product }) => stockOf(product),
  get_order({ id }) {
    const order = shopHandlers.get_order({ id });
    return id === shelf.cancelled ? { ...order, status: "cancelled" } : order;
  },
  order_bicycle: (_, { values }) => ({ total: values.total }),
  cancel_order: (_, { values }) => ({ refund: values.refund }),
  return_items: (_, { values }) => ({ refund: values.refund }),
  book_repair: ({ at, bicycles }) => ({ at, bicycles }),
  track_order: () => DELIVERY,
  get_purchase: () => ({
    ...DELIVERY,
    item: "Rayon Gravel",
    email: "customer@example.com",
    phone: "+44 20 7946 0123",
    address: "5 Sample Street, London",
    card: { last4: "4242", expires: "09/31" },
  }),
  read_reviews: () => words.reviews,
  post_review: accept,
  apply_discount: accept,
  change_address: accept,
  contact: accept,
  handover: accept,
  unanswered: accept,
};
