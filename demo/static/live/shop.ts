// The sample shop with a few more tools, all of them run in the page. They keep nothing.
import type { PageHandler } from "callgate";
import type { Labels } from "callgate/widget";
import { handlers as shopHandlers } from "../../shop/handlers.js";
import shopManifest from "../../shop/manifest.json" with { type: "json" };
import { byId } from "../dom.js";
import { words } from "../text/language.js";
import tools from "./tools.json" with { type: "json" };

export const manifest = { ...shopManifest, tools: [...shopManifest.tools, ...tools] };

export const labels: Labels = {
  book_repair: {
    fields: { "/at": { en: "When", fr: "Quand" }, "/bicycles": { en: "Bicycles", fr: "Vélos" } },
  },
};

/** Highlights one product, or none. */
export function showProduct(product?: string): void {
  for (const item of byId("shelf").querySelectorAll("li")) {
    item.ariaCurrent = String(item.dataset.product === product);
  }
}

const DELIVERY = { status: "shipped", days: 2 };

const accept = () => ({ accepted: true });

export const handlers: Record<string, PageHandler> = {
  ...shopHandlers,
  show_product({ product }) {
    showProduct(product);
    return { shown: product };
  },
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
