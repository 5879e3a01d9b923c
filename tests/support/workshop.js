// A shop that has left staff one of everything, and its console.
import { createConsole } from "callgate/console";
import { query } from "./databases.js";
import { eventually, startEndpoint } from "./endpoint.js";
import { objectOf } from "./server.js";
import { declared, reaching, reply, startService, webhookTo } from "./services.js";

export const PASSWORD = "a long enough password";

/** Matches each personal value that `fill` leaves. */
export const PERSONAL = /Marchand|quill@shop|0612345678|\bFR7630/;

const TEXT = { type: "string" };

/** `consoleOptions` replace the shared password. */
export async function startWorkshop(t, { engine, ...consoleOptions } = {}) {
  const crm = await startService(t, reply(410));
  const booking = await startService(t, reply(504));
  const options = reaching(crm, [
    ...["contact", "sales_request", "handover", "unanswered"].map((builtin) => ({ builtin })),
    declared("check_stock", { effect: "read", inputSchema: objectOf({ sku: TEXT }) }),
    declared("refund_order", {
      description: "Refund an order, in euros.",
      confirm: "staff",
      inputSchema: {
        type: "object",
        properties: { order: TEXT, amount: { type: "number" }, iban: TEXT },
      },
      personal: ["/iban"],
    }),
    declared("book_repair", {
      description: "Book a workshop slot.",
      inputSchema: objectOf({ at: TEXT, phone: TEXT }),
      personal: ["/phone"],
      run: { http: { method: "POST", url: booking.origin } },
      result: { model: [""] },
    }),
    declared("notify_crm", {
      inputSchema: objectOf({ summary: TEXT, name: TEXT }),
      personal: ["/name"],
      run: webhookTo(crm),
    }),
  ]);
  options.manifest.egress.privateOrigins.push(booking.origin);

  const refunds = [];
  const handlers = {
    check_stock: ({ sku }) => ({ sku, units: 4 }),
    refund_order: (args) => refunds.push(args),
  };
  const shop = await startEndpoint(t, { engine, ...options, handlers });
  const isShared = !consoleOptions.accounts && !consoleOptions.authenticate;
  const staffConsole = createConsole({
    endpoint: shop.endpoint,
    ...(isShared && { password: PASSWORD }),
    ...consoleOptions,
  });

  /** Makes the calls of one visitor. `extra` is added to each free text. */
  async function fill(extra = "", caller = { user: { id: "4821" } }) {
    const visitor = await shop.visit(caller);
    const calls = [
      ["check_stock", { sku: `VELO-28${extra}` }],
      ["check_stock", { [`size${extra}`]: 54 }],
      [`delete_orders${extra}`, `{"all":${extra}`],
      ["contact", { name: `Inès Marchand${extra}`, email: "quill@shop.test" }],
      [
        "sales_request",
        { kind: "quote", summary: `Bicycles for Marchand & Fils${extra}`, quantity: 12 },
      ],
      [
        "handover",
        {
          summary: "Ms Marchand's frame came bent.",
          reason: `Damaged parcel${extra}`,
          urgency: "urgent",
        },
      ],
      ["unanswered", { question: `Do you rent tandems?${extra}` }],
      ["book_repair", { at: `Saturday at 10${extra}`, phone: "0612345678" }],
      ["notify_crm", { summary: `Ready to buy${extra}`, name: "Inès Marchand" }],
      [
        "refund_order",
        { order: `A-1042${extra}`, amount: 89.9, iban: "FR7630006000011234567890189" },
      ],
    ];
    for (const [name, args] of calls) {
      await visitor.run(name, args);
    }
    const due = "select call_id from callgate_outbox where due_at is not null";
    await eventually(async () => (await query(shop.database, due)).length === 0);
    return visitor;
  }
  return { ...shop, staffConsole, crm, refunds, fill };
}

/** Every page that lists what visitors left, within the console. */
export const LISTS = [
  ...["handover", "sales_request", "contact", "unanswered"].map((kind) => `/inbox?kind=${kind}`),
  ...["/approvals", "/unknown", "/webhooks", "/journal"],
];

/** Someone at the console with a browser that keeps its cookie and posts from the console's pages. */
export function clerk(staffConsole, address) {
  const person = {
    cookie: "",
    async request(path, init = {}) {
      const headers = { cookie: person.cookie, ...init.headers };
      const url = `https://shop.test${staffConsole.basePath}${path}`;
      const response = await staffConsole.fetch(new Request(url, { ...init, headers }), {
        address,
      });
      person.cookie = response.headers.get("set-cookie")?.split(";")[0] ?? person.cookie;
      return response;
    },
    post: (path, form, headers = { origin: "https://shop.test" }) =>
      person.request(path, { method: "POST", body: new URLSearchParams(form), headers }),
    signIn: (name = "Camille", password = PASSWORD) => person.post("/sign-in", { name, password }),
    read: async (path) => (await person.request(path)).text(),

    /** Posts a page's first form of its own, with its hidden fields, and gives the notice. */
    async submit(path, fields) {
      const [action] = path.split("?");
      const [, form] = (await person.read(path)).split(
        `action="${staffConsole.basePath}${action}"`,
      );
      const hidden = form.split("</form>")[0].matchAll(/type="hidden" name="(\w+)" value="(.*?)"/g);
      const given = Object.fromEntries([...hidden].map(([, name, value]) => [name, value]));
      const response = await person.post(action, { ...given, ...fields });
      return response.headers.get("location")?.split("notice=")[1] ?? response.status;
    },
  };
  return person;
}
