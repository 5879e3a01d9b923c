// A stand-in for WooCommerce's REST API. It starts from the two orders in the recorded answers of
// WooCommerce 7.9, and woocommerce.test.js replays those against it.
//
// Two behaviours were not recorded, and follow WooCommerce's source: a refund through a gateway
// that works, and the status "refunded" once nothing is left of an order.
import { corpusRows } from "../../support/corpora.js";
import { reply, startService } from "../../support/services.js";

export const KEY = { WOOCOMMERCE_KEY: "ck_1", WOOCOMMERCE_SECRET: "cs_secret" };
export const AUTHORIZATION = `Basic ${btoa(Object.values(KEY).join(":"))}`;

const cents = (amount) => Math.round(Number(amount) * 100);
const decimal = (amount) => Number(amount).toFixed(2);

/** As `_fields` does. */
function only(value, fields) {
  if (Array.isArray(value)) {
    return value.map((item) => only(item, fields));
  }
  return Object.fromEntries(
    fields
      .map((field) => field.split("."))
      .map(([name, inner]) => [name, inner ? only(value[name], [inner]) : value[name]]),
  );
}

/** `hasGateway` says whether money can move, and `paid` lists each amount that has. */
export async function startWooCommerce(t) {
  const rows = corpusRows("woocommerce.jsonl");
  const recorded = (title) => rows.find((row) => row.title.startsWith(title));
  const answerOf = (title) => [recorded(title).status, recorded(title).body];
  const orders = [recorded("a processing order").body, recorded("a completed order").body];
  const refunds = new Map(orders.map(({ id }) => [id, []]));
  const shop = { orders, hasGateway: true, paid: [] };
  const lastIds = { refund: 39, line: 65 };

  function refundedLine(order, { id, quantity, refund_total }) {
    const [{ meta_data }] = recorded("a refund of one line").body.line_items;
    const total = decimal(-refund_total);
    return {
      ...order.line_items.find((line) => line.id === id),
      ...{ id: ++lastIds.line, quantity: -quantity, subtotal: total, total },
      meta_data: [{ ...meta_data[0], value: String(id), display_value: String(id) }],
    };
  }

  function refund(order, { amount, api_refund = true, reason = "", line_items = [] }) {
    const left = order.refunds.reduce((sum, { total }) => sum + cents(total), cents(order.total));
    if (cents(amount) > left) {
      return answerOf("a refund of more than is left");
    }
    if (api_refund && !shop.hasGateway) {
      return answerOf("a refund through a gateway");
    }
    const made = {
      ...recorded("a refund of one line").body,
      ...{ id: ++lastIds.refund, amount: decimal(amount), reason, refunded_payment: api_refund },
      line_items: line_items.map((line) => refundedLine(order, line)),
    };
    refunds.get(order.id).unshift(made);
    order.refunds.unshift({ id: made.id, reason, total: decimal(-amount) });
    order.status = cents(amount) === left ? "refunded" : order.status;
    shop.paid.push(...(api_refund ? [made.amount] : []));
    return [201, made];
  }

  function answer({ method, headers, body }, { pathname, searchParams }) {
    const [, id, ofRefunds] = /^\/wp-json\/wc\/v3\/orders(?:\/(\d+)(\/refunds)?)?$/.exec(pathname);
    const order = orders.find((each) => each.id === Number(id));
    if (headers.authorization !== AUTHORIZATION) {
      return answerOf("a wrong key");
    }
    if (!id) {
      const search = searchParams.get("search").toLowerCase();
      return [200, orders.filter(({ billing }) => billing.email.toLowerCase().includes(search))];
    }
    if (!order) {
      return answerOf("no such order");
    }
    if (ofRefunds) {
      return method === "POST" ? refund(order, JSON.parse(body)) : [200, refunds.get(order.id)];
    }
    return [200, Object.assign(order, method === "PUT" && JSON.parse(body))];
  }

  const service = await startService(t, (response, request) => {
    const url = new URL(request.url, service.origin);
    const [status, body] = answer(request, url);
    const fields = status < 300 && url.searchParams.get("_fields")?.split(",");
    reply(status, fields ? only(body, fields) : body, rows[0].headers)(response);
  });
  return Object.assign(shop, { origin: service.origin });
}
