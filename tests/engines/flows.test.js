// The widget's main flows, with real clicks and key presses, in each browser engine.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import {
  CLAIM,
  REFUND,
  shopOptions,
  TRACKING,
  WRONG_REFUND,
} from "../browser/widget/shown-support.js";
import { BOOKING, becomes, calling, heldReply, serveChat } from "../browser/widget/support.js";
import { eventually } from "../support/endpoint.js";
import { objectOf } from "../support/server.js";
import { DRIVERS } from "./drivers.js";

/** Runs in the page, which notes whatever goes wrong and can look into the widget's shadow roots. */
const PAGE_SCRIPT = `
  window.faults = [];
  for (const type of ["error", "unhandledrejection", "securitypolicyviolation"]) {
    addEventListener(type, (event) => faults.push(String(event.message ?? event.reason ?? event.blockedURI)));
  }
  // A verdict can move the layout while a click is on its way. A click that misses does nothing.
  for (const type of ["mousedown", "mouseup", "click"]) {
    addEventListener(type, (event) => {
      if (!window.aim) return;
      const isHit = event.composedPath().includes(aim.node);
      if (type !== "mousedown") aim.result = isHit && type === "click" ? "hit" : "missed";
      if (!isHit) {
        event.preventDefault();
        event.stopImmediatePropagation();
      }
    }, true);
  }
  window.all = (selector) =>
    [chat, chat.shadowRoot.querySelector("callgate-confirm")].flatMap((host) => [
      ...host.shadowRoot.querySelectorAll(selector),
    ]);`;

/** Runs in the page: the point at which a click reaches the element, once there is one. */
function pointOf(selector) {
  const [node] = window.all?.(selector) ?? [];
  window.aim = { node };
  node?.scrollIntoView({ block: "center" });
  const box = node?.getBoundingClientRect();
  const point = box && [Math.round(box.left + 14), Math.round(box.top + box.height / 2)];
  const isStill = node
    ?.getRootNode()
    .getAnimations()
    .every(({ effect }) => effect.target.tagName !== "DIALOG");
  return isStill && node.contains(node.getRootNode().elementFromPoint(...point)) ? point : null;
}

function controlsOf(tab) {
  const read = (selector, property) =>
    tab.evaluate(
      (...given) => window.all?.(given[0]).map((node) => node[given[1]]),
      selector,
      property,
    );

  async function click(selector) {
    await becomes(async () => {
      const point = await tab.evaluate(pointOf, selector);
      if (!point) {
        return `${selector} is out of reach`;
      }
      await tab.clickAt(...point);
      return eventually(() => tab.evaluate(() => window.aim.result));
    }, "hit");
    await tab.evaluate(() => delete window.aim);
  }

  async function fill(selector, text) {
    await click(selector);
    await tab.evaluate((given) => window.all(given)[0].select(), selector);
    await tab.type(text);
  }

  return {
    ...tab,
    click,
    fill,
    say: (text) => fill("[part=composer] textarea", `${text}\n`),
    shows: (selector, ...texts) => becomes(() => read(selector, "textContent"), texts),
    holds: (selector, value) => becomes(() => read(selector, "value"), [value]),
    /** Moves the focus without a click, which would open a picker that no driver reaches. */
    async typeIn(selector, text) {
      await tab.evaluate((given) => window.all(given)[0].focus(), selector);
      await tab.type(text);
    },
  };
}

const REPLIES = ".log > .assistant:not([inert]) p";
const PROBLEMS = "[part=problem]:not(:empty)";
const formatted = (format) => ({ type: "string", format });

const EVERY_INPUT = {
  name: "order",
  description: "Places an order.",
  inputSchema: objectOf({
    name: { type: "string" },
    note: { type: "string", maxLength: 2000 },
    email: formatted("email"),
    count: { type: "integer" },
    price: { type: "number" },
    gift: { type: "boolean" },
    speed: { enum: ["normal", "urgent"] },
    day: formatted("date"),
    hour: formatted("time"),
    at: formatted("date-time"),
    skus: { type: "array", items: { type: "string" } },
  }),
};

for (const [engine, startDriver] of Object.entries(DRIVERS)) {
  describe(engine, () => {
    let driver;
    before(async () => {
      driver = await startDriver();
    });
    after(() => driver?.close());

    async function openTab(t, origin) {
      const tab = await driver.open(origin);
      t.after(() => tab.close());
      return controlsOf(tab);
    }

    /** Runs `flow`, and then fails on anything that went wrong in the page. */
    function flow(name, options, run) {
      test(name, async (t) => {
        const given = options();
        const script = PAGE_SCRIPT + (given.script ?? "");
        const served = await serveChat(t, { ...given, script });
        const tab = await openTab(t, served.origin);
        await run(tab, { ...given, ...served, newTab: () => openTab(t, served.origin) });
        assert.deepEqual(await tab.evaluate(() => window.faults), []);
      });
    }

    flow(
      "the bubble opens, and a reply shows as it streams",
      () => ({ attributes: "", replies: [heldReply("We have **three**", " in stock.")] }),
      async (tab, { replies }) => {
        await tab.click("[part=launcher]");
        await tab.say("any bells");
        await tab.shows(".log [inert] strong", "three");
        await replies[0].finish();
        await tab.shows(REPLIES, "We have three in stock.");
      },
    );

    flow(
      "each kind of input is edited, checked and sent",
      () => {
        const texts = { name: "x", note: "x", email: "a@example.com", speed: "normal", skus: [] };
        const times = { day: "2031-01-01", hour: "09:00:00Z", at: "2031-01-01T12:00:00Z" };
        const order = calling("order", { ...texts, ...times, count: 1, price: 1, gift: false });
        return { lang: "fr", tools: [EVERY_INPUT], replies: [order, { text: "Fait." }] };
      },
      async (tab, { runs }) => {
        await tab.say("commander");
        await tab.fill("[name=name]", " ada ");
        await tab.fill("[name=note]", "one\ntwo");
        await tab.fill("[name=email]", "nobody");
        await tab.fill("[name=count]", "2,5");
        await tab.shows(
          PROBLEMS,
          "Saisissez une adresse e-mail, par exemple nom@example.com.",
          "Saisissez un nombre entier.",
        );
        await tab.fill("[name=email]", "b@example.com");
        await tab.fill("[name=count]", "3");
        await tab.fill("[name=price]", "1 234,50");
        await tab.click("[name=gift]");
        await tab.typeIn("[name=speed]", "u");
        // Only the first part, since not every browser moves on to the next by itself.
        await tab.typeIn("[name=day]", "07");
        await tab.typeIn("[name=hour]", "10");
        await tab.typeIn("[name=at]", "02");
        await tab.click(".add");
        await tab.type("bell");
        await tab.click("[part=confirm]");
        await tab.shows(REPLIES, "Fait.");

        // Whether the day or the month comes first is the browser's own choice.
        const { day, at, ...rest } = runs[0].args;
        assert.match(day, /^2031-(07-01|01-07)$/);
        assert.match(at, /^2031-(02-01|01-02)T\d\d:\d\d:00[+-]\d\d:\d\d$/);
        assert.deepEqual(rest, {
          name: "ada",
          note: "one\ntwo",
          email: "b@example.com",
          count: 3,
          price: 1234.5,
          gift: true,
          speed: "urgent",
          hour: "10:00:00Z",
          skus: ["bell"],
        });
      },
    );

    flow(
      "a reload restores the card with its edits, and the call runs once",
      () => ({ replies: [BOOKING, { text: "Booked." }] }),
      async (tab, { runs }) => {
        await tab.say("book two");
        await tab.fill("[name=quantity]", "4");
        await tab.fill("[name=phone]", "555 0100");
        await tab.reload();
        await tab.holds("[name=quantity]", "4");
        await tab.holds("[name=phone]", "555 0100");
        await tab.click("[part=confirm]");
        await tab.shows(REPLIES, "Booked.");
        await tab.reload();
        await tab.shows("[part=call]", "Book this repair · Done");
        assert.deepEqual(runs, [{ name: "book_repair", args: { quantity: 4, phone: "555 0100" } }]);
      },
    );

    flow(
      "a view, a card's items and both kinds of receipt are shown, and outlast a reload",
      () => shopOptions({ replies: [TRACKING, REFUND, WRONG_REFUND, CLAIM] }),
      async (tab) => {
        await tab.say("refund both");
        await tab.shows("[part=preview] .amount", "€59.00", "€45.50", "€32.00");
        await tab.click("[part=confirm]");
        await tab.shows(REPLIES, "✓ Refund — done");
        await tab.reload();
        await tab.shows("[part=view] img + * a", "Helmet");
        await tab.shows("[part=receipt] .total .value", "€136.50");
        await tab.shows(".log > .assistant + [part=receipt] .state", "Not allowed");
      },
    );

    flow(
      "a second tab follows, and writes once the first is done",
      () => ({ replies: [BOOKING, { text: "Booked." }, { text: "At nine." }] }),
      async (tab, { runs, newTab }) => {
        await tab.say("book two");
        await tab.holds("[name=quantity]", "2");
        const second = await newTab();
        await second.shows("[part=call]", "Book this repair · Waiting for your confirmation");
        await second.shows("[part=card]");

        await tab.fill("[name=phone]", "555 0100\n");
        await second.shows(REPLIES, "Booked.");
        await second.say("when do you open");
        await tab.shows(REPLIES, "Booked.", "At nine.");
        assert.equal(runs.length, 1);
      },
    );

    flow(
      "where the page may not compile WebAssembly, a worker checks the card",
      () => ({
        attributes: "inline worker",
        policy: "default-src 'self'; script-src 'self'; require-trusted-types-for 'script'",
        replies: [BOOKING, { text: "Booked." }],
      }),
      async (tab, { runs }) => {
        await tab.say("book two");
        await tab.fill("[name=quantity]", "0");
        await tab.shows(PROBLEMS, "Must be at least 1.");
        await tab.fill("[name=quantity]", "1");
        await tab.fill("[name=phone]", "555 0100\n");
        await tab.shows(REPLIES, "Booked.");
        assert.equal(runs.length, 1);
      },
    );
  });
}
