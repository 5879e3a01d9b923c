// The host's side of records. What the core decides is tested in tests/core/gate/records_test.cpp.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { setImmediate as tick } from "node:timers/promises";
import { createGate, inquire, ManifestError } from "callgate";
import { seeded } from "../../support/random.js";

const declared = { description: "A tool.", inputSchema: { type: "object" } };

function gateWith(policy, top = {}) {
  const find = { ...declared, name: "find", effect: "read", audiences: [] };
  return createGate({ ...top, tools: [{ ...declared, name: "order", ...policy }, find] });
}

const requiring = (require) => gateWith({ rules: [{ require, message: "No." }] });
const order = (args = {}) => ({ name: "order", arguments: args });
const codes = ({ problems }) => problems.map(({ code }) => code);

test("a check is synchronous unless its look-up is not", async () => {
  const gate = await requiring("args.id == 0 || lookup('find', {'id': args.id}).isOpen");
  const lookup = (tool, { id }) => ({ isOpen: tool === "find" && id === 1 });
  assert.equal(gate.check(order({ id: 1 }), { lookup }).decision, "confirm");
  assert.deepEqual(codes(gate.check(order({ id: 2 }), { lookup })), ["rule"]);

  const later = async (...given) => lookup(...given);
  for (const id of [0, 1]) {
    const verdict = gate.check(order({ id }), { lookup: later });
    assert.ok(verdict instanceof Promise);
    assert.equal((await verdict).decision, "confirm");
  }
});

test("a round's records are fetched together, and each once, with every digit", async () => {
  const gate = await requiring(
    "args.ids.all(id, lookup('find', {'id': id, 'a': 1}).id == lookup('find', {'a': 1.0, 'id': id}).id)",
  );
  const events = [];
  const lookup = async (_tool, { id }) => {
    events.push(id);
    await tick();
    events.push("answer");
    return { id };
  };
  const verdict = await gate.check(order('{"ids": [1, 9007199254740993, 1]}'), { lookup });
  assert.deepEqual(codes(verdict), []);
  assert.deepEqual(events, [1, 9007199254740993n, "answer", "answer"]);
});

test("null and undefined mean no such record, and any way of failing is lookup_failed", async () => {
  const gate = await requiring("lookup('find') == null");
  for (const absent of [null, undefined]) {
    assert.deepEqual(codes(gate.check(order(), { lookup: () => absent })), []);
  }
  const circular = {};
  circular.self = circular;
  const failures = [
    undefined,
    () => assert.fail("The service is down."),
    () => Promise.reject(new Error("The service is down.")),
    () => new Error("The service is down."),
    () => circular,
    () => "x".repeat(2 ** 24),
  ];
  for (const lookup of failures) {
    const verdict = await gate.check(order(), { lookup });
    assert.deepEqual(codes(verdict), ["lookup_failed"]);
    assert.doesNotMatch(JSON.stringify(verdict), /is down/);
  }
});

test("history comes from an object or a function, and is never taken to be empty", async () => {
  const gate = await requiring(
    "history.order.filter(c, c.at > now - duration('24h')).map(c, c.args.n).sum() < 5",
  );
  const now = "2030-01-31T09:00:00Z";
  const calls = [
    { at: "2030-01-29T09:00:00Z", args: { n: 9 } },
    { at: new Date("2030-01-31T08:00:00Z"), args: { n: 4 } },
  ];
  assert.deepEqual(codes(gate.check(order(), { now, history: { order: calls } })), []);
  assert.deepEqual(codes(gate.check(order(), { now, history: {} })), []);
  assert.deepEqual(codes(gate.check(order(), { now })), ["lookup_failed"]);

  const history = async (tool, range) => {
    assert.deepEqual(
      [tool, range],
      ["order", { since: Date.parse("2030-01-01T09:00Z"), limit: 1001 }],
    );
    return [...calls, { at: Date.parse(now), args: { n: 1 } }];
  };
  assert.deepEqual(codes(await gate.check(order(), { now, history })), ["rule"]);
});

test("steps take and give plain data, so a gate can be held in a worker", async () => {
  const gate = await requiring("lookup('find', {'id': lookup('find').next}).isLast");
  const step = async (known) => structuredClone(gate.step(order(), {}, structuredClone(known)));
  const lookup = (_tool, { id }) => (id ? { isLast: true } : { next: 7 });
  const verdict = await inquire(step, { lookup });
  assert.equal(verdict.decision, "confirm");
  assert.deepEqual(verdict.lookups, [
    { tool: "find", arguments: {}, found: true },
    { tool: "find", arguments: { id: 7 }, found: true },
  ]);

  const unanswered = await inquire(step, {});
  assert.equal(unanswered.decision, "deny");
  assert.deepEqual(Object.values(unanswered.needs), [{ tool: "find", arguments: {} }]);
});

test("named zones agree with Intl, across changes of the clocks", async () => {
  const gate = await requiring(
    "now.getHours(args.zone) == args.hour && now.getMinutes(args.zone) == args.minute",
  );
  const random = seeded(5);
  const change = Date.parse("2030-03-31T01:00:00Z");
  const times = [change - 1, change, ...Array.from({ length: 40 }, () => random.below(2e6) * 1e6)];
  for (const zone of ["Europe/Paris", "America/St_Johns", "Asia/Kathmandu", "Africa/Abidjan"]) {
    const clock = new Intl.DateTimeFormat("en-GB", { timeZone: zone, timeStyle: "short" });
    for (const now of times) {
      const [hour, minute] = clock.format(now).split(":").map(Number);
      assert.deepEqual(codes(gate.check(order({ zone, hour, minute }), { now })), [], zone + now);
    }
  }
  assert.deepEqual(codes(gate.check(order({ zone: "Europe/Nowhere" }))), ["rule"]);
});

test("a zone that does not exist is a load error, at the place that names it", async () => {
  const policy = { rules: [{ require: "hour > 8", message: "Closed." }] };
  const error = await gateWith(policy, { let: { hour: "now.getHours('Europe/Pariss')" } }).catch(
    (thrown) => thrown,
  );
  assert.ok(error instanceof ManifestError);
  assert.equal(error.problems[0].path, "/let/hour");
});

test("a turn's verdicts have their zones and records", async () => {
  const gate = await requiring(
    "timestamp(args.at).getHours('Europe/Paris') == lookup('find').hour",
  );
  const decide = (context) => {
    const turn = gate.turn("anthropic", context);
    const call = {
      type: "tool_use",
      id: "a",
      name: "order",
      input: { at: "2030-07-01T07:00:00Z" },
    };
    turn.pushEvent({
      type: "message",
      role: "assistant",
      content: [call],
      stop_reason: "tool_use",
    });
    return codes(turn.end().calls[0].verdict);
  };
  assert.deepEqual(decide({ lookup: () => ({ hour: 9 }) }), []);
  assert.deepEqual(decide({}), ["lookup_failed"]);
});

test("a preview's id is the SHA-256 of its lines, cut to 128 bits", async () => {
  const gate = await gateWith({ preview: [{ label: "Note", value: "args.note" }] });
  for (let length = 0; length < 140; length += 1) {
    const { id, lines } = gate.check(order({ note: "é".padEnd(length, "x") })).preview;
    assert.equal(id, createHash("sha256").update(JSON.stringify(lines)).digest("hex").slice(0, 32));
  }
});

test("an edit cannot change a readOnly value, even of a tool with no rule", async () => {
  const gate = await gateWith({ inputSchema: { properties: { id: { readOnly: true }, n: {} } } });
  const context = { stage: "confirmed", proposed: { arguments: '{"id": 1, "n": 1}' } };
  assert.deepEqual(codes(gate.check(order({ id: 1, n: 2 }), context)), []);
  assert.deepEqual(codes(gate.check(order({ id: 2, n: 1 }), context)), ["readOnly"]);
});

test("a request takes its tool's values, with their types", async () => {
  const http = { method: "POST", url: "https://a.test/{ref}", body: { amount: "{due}" } };
  const gate = await gateWith(
    { let: { due: "args.n * 19.99", ref: "'a/b'" }, run: { http }, result: { model: [] } },
    { egress: { origins: ["https://a.test"] } },
  );
  const verdict = gate.check(order({ n: 3 }));
  const { request } = gate.httpRequest("order", verdict.arguments, null, verdict.values);
  assert.deepEqual([request.url, request.body], ["https://a.test/a%2Fb", '{"amount":59.97}']);
});

test("the gate says what a tool reads, through its values and messages", async () => {
  const gate = await gateWith(
    {
      let: { spent: "history.order.map(c, c.args.n).sum()" },
      rules: [{ require: "me.limit > args.n", message: "You have spent {spent}." }],
    },
    { let: { me: "lookup('find', {'id': user.id})" } },
  );
  const { rules, shown, ...all } = gate.reads("order");
  assert.deepEqual(
    [all.user, all.calls, all.lookups, all.history],
    [true, false, ["find"], ["order"]],
  );
  assert.deepEqual([rules[0].arguments, rules[0].history], [["n"], []]);
  assert.deepEqual([shown.lookups, shown.history], [[], ["order"]]);
});
