// One table of scenarios, against a page tool and a server tool. tests/core/dispatch runs it too.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { ToolError } from "callgate";
import { call, collect, startSite, tool } from "../../support/client.js";
import { eventually, latch } from "../../support/endpoint.js";

const table = JSON.parse(readFileSync(new URL("../../support/scenarios.json", import.meta.url)));

const ENDINGS = {
  returns: () => "ok",
  refuses: () => Promise.reject(new ToolError("No.")),
  throws: () => Promise.reject(new Error("Broken.")),
  "returns a failure": () => ({ isError: true, content: [] }),
  "returns a cycle"() {
    const cycle = {};
    return Object.assign(cycle, { cycle });
  },
};

/** A site whose tools all run in `place`, through `handler`. */
async function start(t, place, { tools, handler, replies, ...options }) {
  const logged = t.mock.method(console, "error", () => {});
  const handlers = Object.fromEntries(tools.map(({ name }) => [name, handler]));
  const site = await startSite(t, {
    tools: place === "page" ? tools.map((each) => ({ ...each, run: "page" })) : tools,
    handlers,
    replies,
  });
  const client = await site.connect({ handlers, ...options });
  return { site, client, faults: () => logged.mock.callCount() + site.errors.length };
}

for (const place of ["page", "server"]) {
  describe(`in the ${place}`, () => {
    for (const { name, calls, runs } of table.scenarios) {
      test(name, async (t) => {
        let row;
        let ran = 0;
        const held = latch();
        const { site, client } = await start(t, place, {
          tools: table.tools,
          handler() {
            ran++;
            return row.ends === "hangs" ? held.promise : ENDINGS[row.ends ?? "returns"]();
          },
          confirm() {
            const text = row.answers.shift();
            return text !== null && { arguments: text };
          },
        });

        for (row of structuredClone(calls)) {
          const outcome = await client.run(call(row.name, row.arguments));
          assert.equal(outcome.status, row.status);
          assert.deepEqual(row.answers ?? [], []);
          if (row.edited) {
            assert.deepEqual(outcome.edited, row.edited);
          }
          if (row.late) {
            held.resolve(ENDINGS[row.late]());
            const isSettled = ({ status }) => status === "done" || status === "failed";
            await eventually(
              async () => row.late === "throws" || (await site.entries()).some(isSettled),
            );
          }
        }
        assert.equal(ran, runs);
      });
    }

    for (const [what, handler] of Object.entries({
      "an Error": () => new Error("Out of stock."),
      "a Response": () => Response.json({ ok: true }),
      "a generator": function* () {},
      "an async generator": async function* () {},
    })) {
      test(`${what} is never a success, and the owner is told`, async (t) => {
        const { client, faults } = await start(t, place, { tools: table.tools, handler });
        assert.equal((await client.run(call("look"))).status, "failed");
        assert.equal((await client.run(call("save"))).status, "unknown");
        assert.equal(faults(), 2);
      });
    }

    test("the same write twice in a turn runs once, whatever the order of its keys", async (t) => {
      const handler = t.mock.fn();
      const calls = [call("save", '{"n":1,"note":"a"}'), call("save", '{"note":"a", "n":1}')];
      const { client } = await start(t, place, {
        tools: table.tools,
        handler,
        replies: [{ calls }],
      });
      await collect(client.chat("Save it."));
      assert.equal(handler.mock.callCount(), 1);
    });

    test("two cards for one write run it once", async (t) => {
      const handler = t.mock.fn();
      const both = latch();
      let cards = 0;
      function confirm() {
        if (++cards === 2) {
          both.resolve(true);
        }
        return both.promise;
      }
      const { client } = await start(t, place, { tools: [tool("book")], handler, confirm });
      const outcomes = await Promise.all([client.run(call("book")), client.run(call("book"))]);
      assert.deepEqual(
        outcomes.map(({ status }) => status),
        ["done", "done"],
      );
      assert.equal(handler.mock.callCount(), 1);
    });

    test("the model and onRecord hear of an edit, but not of a typed value", async (t) => {
      const records = [];
      const { site, client } = await start(t, place, {
        tools: table.tools,
        handler: () => ({ booked: true }),
        replies: [{ calls: [call("ask", { n: 2 })] }],
        confirm: () => ({ arguments: { n: 5, note: "secret" } }),
        onRecord: (record) => records.push(record),
      });
      await collect(client.chat("Book for two."));
      const message =
        "The visitor changed these arguments before the call ran. Tell them the new values.";
      assert.deepEqual(site.model.results(), [
        { status: "done", result: { booked: true }, argumentsChangedByVisitor: { n: 5 }, message },
      ]);
      assert.equal(records[0].arguments, '{"n":5}');
      assert.doesNotMatch(JSON.stringify([records, site.model.requests]), /secret/);
    });
  });
}
