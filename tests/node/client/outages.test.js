// The endpoint stops and starts again while a call is being confirmed.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  ASKS_PHONE,
  call,
  collect,
  endOf,
  listModel,
  newStorage,
  startSite,
  statusesOf,
  textOf,
  tool,
  unreachable,
} from "../../support/client.js";
import { eventually } from "../../support/endpoint.js";
import { shortenRetries } from "../../support/pauses.js";

shortenRetries();

const PHONE = "0612345678";
const tools = [tool("book"), tool("ring", ASKS_PHONE)];

/** A site whose model calls `name` until it has a result, and which can be stopped and started. */
async function startFragileSite(t, name) {
  async function fetch(request) {
    const { messages } = await request.clone().json();
    const hasResult = messages.some(({ role }) => role === "tool");
    return listModel(hasResult ? [] : [{ calls: [call(name, { n: 2 })] }])(request);
  }
  const options = { tools, model: { format: "openai-chat", name: "test", fetch } };
  const site = await startSite(t, options);
  const lives = [site.runs];
  return Object.assign(site, {
    allRuns: () => lives.flat(),
    async stop() {
      site.network = unreachable;
      await site.endpoint.close();
    },
    async start() {
      const next = await startSite(t, { ...options, database: site.database });
      lives.push(next.runs);
      Object.assign(site, { endpoint: next.endpoint, network: (_, pass) => pass() });
    },
  });
}

/** Answers with `answer`, and lists what each card showed. The first answer meets a stopped site. */
function visitorOf(site, answer) {
  async function confirm({ args }) {
    if (confirm.cards.push(args) === 1) {
      await site.stop();
    }
    return answer;
  }
  return Object.assign(confirm, { cards: [] });
}

const STEPS = ["/sessions/current", "/model", "/calls", "/confirm", "/model"];

test("stopped at any step, the write runs once with the visitor's values", {
  concurrency: true,
}, async (t) => {
  async function stopAt(t, step, isCarriedOut, reloads) {
    const site = await startFragileSite(t, "book");
    let cards = 0;
    const options = { storage: newStorage(), confirm: () => ++cards && { arguments: { n: 5 } } };
    let client = await site.connect(options);
    let count = 0;
    site.network = async (path, pass) => {
      if (count++ < step) {
        return pass();
      }
      assert.ok(path.endsWith(STEPS[step]), path);
      if (isCarriedOut) {
        await (await pass()).text();
      }
      await site.stop();
      return unreachable();
    };
    assert.equal(endOf(await collect(client.chat("Book"))), "offline");

    await site.start();
    if (reloads) {
      await client.close();
      client = await site.connect(options);
    }
    await collect(reloads ? client.resume() : client.retry());
    assert.deepEqual([cards, site.allRuns()], [1, [{ name: "book", n: 5 }]]);
    const transcript = await client.transcript();
    assert.deepEqual([textOf(transcript), statusesOf(transcript)], ["BookDone.", ["done"]]);
  }

  const cases = [...STEPS.keys()].flatMap((step) =>
    [false, true].flatMap((isCarriedOut) =>
      [false, true].map((reloads) => [step, isCarriedOut, reloads]),
    ),
  );
  await Promise.all(
    cases.map(([step, isCarriedOut, reloads]) =>
      t.test(
        `${isCarriedOut ? "after" : "before"} step ${step + 1}, then ${reloads ? "a reload" : "a retry"}`,
        (t) => stopAt(t, step, isCarriedOut, reloads),
      ),
    ),
  );
});

test("an answer outlasts an outage", { concurrency: true }, async (t) => {
  async function answerInOutage(t, name, answer) {
    const site = await startFragileSite(t, name);
    const options = { storage: newStorage(), confirm: visitorOf(site, answer) };
    const client = await site.connect(options);
    assert.equal(endOf(await collect(client.chat("Go"))), "offline");
    assert.ok(![...options.storage.items.values()].join().includes(PHONE));
    await site.start();
    return { site, client, options, cards: options.confirm.cards };
  }
  const typed = { arguments: { n: 5, phone: PHONE } };

  await Promise.all([
    t.test("a Decline is sent, with no second card", async (t) => {
      const { site, client, cards } = await answerInOutage(t, "book", false);
      await collect(client.retry());
      const [last] = await site.endpoint.journal.search({ limit: 1 });
      assert.deepEqual([cards.length, last.status], [1, "declined"]);
    }),
    t.test("a Confirm is sent with the next message", async (t) => {
      const { site, client } = await answerInOutage(t, "book", { arguments: { n: 5 } });
      await collect(client.chat("Did that work?"));
      assert.deepEqual(site.allRuns(), [{ name: "book", n: 5 }]);
    }),
    t.test("askVisitor values are sent from memory", async (t) => {
      const { site, client, cards } = await answerInOutage(t, "ring", typed);
      await collect(client.retry());
      assert.deepEqual([cards.length, site.allRuns()], [1, [{ name: "ring", n: 5, phone: PHONE }]]);
    }),
    t.test("after a reload they are asked for again, beside the other edits", async (t) => {
      const { site, client, options, cards } = await answerInOutage(t, "ring", typed);
      await client.close();
      await collect((await site.connect(options)).resume());
      assert.deepEqual([cards, site.allRuns().length], [[{ n: 2 }, { n: 5 }], 1]);
    }),
  ]);
});

test("a report made in an outage is sent by the next page, once", async (t) => {
  const site = await startSite(t, { tools: [tool("mark", { run: "page", confirm: "none" })] });
  const options = { storage: newStorage(), handlers: { mark: () => "marked" } };
  const first = await site.connect(options);
  site.network = unreachable;
  await first.run(call("mark"));
  await first.close();

  site.network = (_, pass) => pass();
  const pages = await Promise.all([site.connect(options), site.connect(options)]);
  await eventually(async () => (await site.entries()).length > 0);
  await Promise.all(pages.map((page) => page.close()));
  assert.deepEqual(
    (await site.entries()).map(({ result }) => result),
    ["marked"],
  );
});
