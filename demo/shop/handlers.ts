// The shop's own tools. The shop is a sample, so they answer from sample data.
import { ToolError } from "callgate";
import { orderHandlers } from "./orders.js";

export type Product = keyof typeof CATALOGUE;

/** The manifest lets `cost` reach neither the model nor the page. */
const CATALOGUE = {
  city: { name: "Rayon City", price: 790, units: 12, cost: 455 },
  gravel: { name: "Rayon Gravel", price: 1490, units: 3, cost: 870 },
  cargo: { name: "Rayon Cargo", price: 2950, units: 0, cost: 1820 },
};

const SKIES = ["sunny", "cloudy", "showery"] as const;

export const handlers = {
  ...orderHandlers,

  /** The same town always has the same weather. */
  get_weather({ town }: { town: string }) {
    const seed = [...town.toLowerCase()].reduce((sum, letter) => sum + letter.charCodeAt(0), 0);
    return { town, sky: SKIES[seed % SKIES.length], celsius: 11 + (seed % 14), isSample: true };
  },

  check_stock: ({ product }: { product: Product }) => CATALOGUE[product],

  request_test_ride({ product }: { product: Product }) {
    const { name, units } = CATALOGUE[product];
    if (units === 0) {
      throw new ToolError(`No ${name} is in the shop at the moment.`);
    }
    return { name };
  },

  refund_order: ({ order, amount }: { order: string; amount: number }) => ({ order, amount }),
};
