// A tool whose preview and choices come from a record that a test can change.
import { objectOf, read, tool } from "./server.js";

/** A repair costs 40, and 10 more in the evening. With no price, the look-up fails. */
export function repairShop(policy) {
  let price = 40;
  const hours = [
    { value: 9, label: "Morning" },
    { value: 18, label: "Evening" },
  ];
  const tariff = read({
    audiences: [],
    execute: () => (price ? { price, hours } : Promise.reject(new Error("The service is down."))),
  });
  const repair = tool("repair", {
    title: "Book?",
    inputSchema: objectOf({ hour: { type: "integer" } }),
    let: { tariff: "lookup('look_up', {})" },
    choices: { "/hour": "tariff.hours" },
    preview: [
      {
        label: { en: "Price", fr: "Prix" },
        value: "tariff.price + (args.hour > 17 ? 10 : 0)",
        currency: "EUR",
      },
    ],
    ...policy,
  });
  return {
    tools: [tariff, repair],
    booked: () => repair.runs.map(({ args }) => args),
    setPrice(next) {
      price = next;
    },
  };
}
