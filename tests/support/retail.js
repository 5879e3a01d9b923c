// tau-bench's retail shop, from the outside test data: its manifest, and writes with their records.
import { parse } from "yaml";
import { corpusRows, corpusText } from "./corpora.js";

export const retailText = () => corpusText("retail/callgate.yaml");

export const manifestOf = (text) => parse(text, { merge: true, maxAliasCount: -1 });

export const retailWrites = () => corpusRows("retail/writes.jsonl");

/** Answers the manifest's three reads from the records of a write. */
export function lookupIn({ users, orders, products }) {
  const reads = {
    get_user_details: ({ user_id }) => users[user_id],
    get_order_details: ({ order_id }) => orders[order_id],
    get_product_details: ({ product_id }) => products[product_id],
  };
  return (tool, args) => reads[tool](args);
}
