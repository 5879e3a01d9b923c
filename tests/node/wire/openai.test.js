import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { providerReply, sse } from "../../support/provider-streams.js";
import { chatCalls, chatChunk, gate, read, summary } from "./support.js";

const chat = (deltas, finish) => read("openai-chat", chatCalls(deltas, finish));
const ONE = 'buy {"n":1} allow';
const TWO = 'buy {"n":2} allow';

describe("which call a Chat delta belongs to", () => {
  const buy = (args, more) => ({ name: "buy", args, ...more });
  const cases = {
    "no index: the id, or else the open call": [
      [
        buy('{"n"', { id: "a" }),
        buy('{"n"', { id: "b" }),
        { args: ":2}" },
        { id: "a", args: ":1}" },
      ],
      [ONE, TWO],
    ],
    "one index for all: a new id with a name starts a call": [
      [buy('{"n":1}', { index: 0, id: "a" }), buy('{"n":2}', { index: 0, id: "b" })],
      [ONE, TWO],
    ],
    "a new id without a name continues": [
      [buy("", { index: 0, id: "a" }), { index: 0, id: "b", args: '{"n":1}' }],
      [ONE],
    ],
    "a new index with neither id nor name continues": [
      [buy("", { index: 0, id: "a" }), { index: 1, args: '{"n"' }, { index: 2, args: ":1}" }],
      [ONE],
    ],
    "a repeated, empty or null id continues": [
      [
        buy("{", { index: 0, id: "a" }),
        ...["a", "", null].map((id, at) => ({ index: 0, id, args: ['"n"', ":1", "}"][at] })),
      ],
      [ONE],
    ],
    "a repeated or empty name changes nothing": [
      [buy('{"n"', { index: 0 }), buy(":1", { index: 0 }), { index: 0, name: "", args: "}" }],
      [ONE],
    ],
    "calls may be interleaved": [
      [
        buy('{"n"', { index: 0, id: "a" }),
        buy('{"n"', { index: 1, id: "b" }),
        { index: 0, args: ":1}" },
        { index: 1, args: ":2}" },
      ],
      [ONE, TWO],
    ],
    "whole calls with nothing to tell them apart stay two": [
      [buy('{"n":1}', { index: 0, id: "null" }), buy('{"n":2}', { index: 0, id: "null" })],
      [ONE, TWO],
    ],
    "a name may come late or in pieces": [
      [
        { index: 0, id: "a" },
        { index: 0, name: "bu" },
        { index: 0, name: "y" },
        { index: 0, args: '{"n":1}' },
      ],
      [ONE],
    ],
    "the tail of a name is never run as a tool": [
      [
        { index: 0, name: "empty_" },
        { index: 0, name: "cart", args: "{}" },
      ],
      ["empty_cart {} deny unknown_tool"],
    ],
    "arguments may be an object": [[buy({ n: 1 }, { id: "a" })], [ONE]],
    "text after a whole value spoils it": [
      [buy('{"n":1}', { index: 0 }), { index: 0, args: ',"dryRun":true}' }],
      ['buy {"n":1},"dryRun":true} deny malformed_json'],
    ],
    "arguments sent again from the start are refused": [
      [buy('{"n":', { index: 0 }), { index: 0, args: '{"n":1}' }],
      ['buy {"n":{"n":1} deny truncated'],
    ],
  };
  for (const [name, [deltas, expected]] of Object.entries(cases)) {
    test(name, () => {
      const ending = chat(deltas);
      assert.deepEqual(summary(ending), expected);
      const isRefused = ending.events.some((event) => event.type === "call_refused");
      assert.equal(isRefused, expected[0].includes("deny"));
    });
  }
});

test("`stop` with calls is a clean end, and a call's extensions go back", () => {
  const extra = { google: { thought_signature: "c2ln" } };
  const { messages } = chat([{ id: "a", name: "cart", args: "{}", extra_content: extra }], "stop");
  assert.deepEqual(messages[0].tool_calls, [
    {
      id: "a",
      type: "function",
      function: { name: "cart", arguments: "{}" },
      extra_content: extra,
    },
  ]);
});

test("only known reasons are a clean end", () => {
  const statuses = ["model_length", "content_filter", "error", "novel", null].map(
    (reason) => chat([{ id: "a", name: "cart", args: "{}" }], reason).status,
  );
  assert.deepEqual(statuses, ["truncated", "failed", "failed", "failed", "truncated"]);
});

test("a finish reason does not cover a call that starts after it", () => {
  const call = (index) => ({ tool_calls: [{ index, function: { name: "cart", arguments: "" } }] });
  const body = sse([chatChunk(call(0), "tool_calls"), chatChunk(call(1))]);
  assert.equal(read("openai-chat", body).status, "truncated");
});

test("a cut-off call under a normal label truncates the turn, and goes back as {}", () => {
  const ending = chat([
    { index: 0, id: "a", name: "cart", args: "{}" },
    { index: 1, id: "b", name: "buy", args: '{"n":12' },
  ]);
  assert.deepEqual(summary(ending), ["cart {} deny truncated", 'buy {"n":12 deny truncated']);
  assert.equal(ending.messages[0].tool_calls[1].function.arguments, "{}");
});

test("empty and twice-encoded arguments are repaired, and go back as objects", () => {
  const { calls, messages } = chat([
    { index: 0, name: "cart", args: "" },
    { index: 1, name: "functions.buy", args: JSON.stringify('{"n":2}') },
  ]);
  assert.deepEqual(
    calls.map(({ verdict }) => [verdict.tool, verdict.args]),
    [
      ["cart", {}],
      ["buy", { n: 2 }],
    ],
  );
  assert.deepEqual(
    messages[0].tool_calls.map((call) => call.function),
    [
      { name: "cart", arguments: "{}" },
      { name: "functions_buy", arguments: '{"n":2}' },
    ],
  );
});

test("a missing or doubled id is replaced, in the call and the history alike", () => {
  const ids = ["x", "x", undefined];
  const { calls, messages } = chat([
    ids.map((id, index) => ({ index, id, name: "cart", args: "{}" })),
  ]);
  assert.match(calls.map((call) => call.id).join(), /^x,(\w{9}),(?!\1)\w{9}$/);
  assert.deepEqual(
    messages[0].tool_calls.map((call) => call.id),
    calls.map((call) => call.id),
  );
});

test("reasoning is gathered in each server's shape, and is not text", () => {
  const thinking = (text) => [{ type: "thinking", thinking: [{ type: "text", text }] }];
  const detail = (text, more) => [{ type: "reasoning.text", index: 0, text, ...more }];
  const { text, messages } = read(
    "openai-chat",
    sse([
      chatChunk({ content: thinking("Hm"), reasoning: "a", reasoning_details: detail("x") }),
      chatChunk({
        content: thinking("m."),
        reasoning: "b",
        reasoning_details: detail("y", { signature: "s" }),
      }),
      chatChunk({ content: "Hel", reasoning: null }),
      chatChunk({ content: "lo" }, "stop"),
      { choices: [], usage: {} },
    ]),
  );
  assert.equal(text, "Hello");
  assert.deepEqual(messages, [
    {
      role: "assistant",
      content: [...thinking("Hmm."), { type: "text", text: "Hello" }],
      reasoning: "ab",
      reasoning_details: detail("xy", { signature: "s" }),
    },
  ]);
});

test("the null that strict mode writes for an optional property is removed", () => {
  const body = chatCalls([{ index: 0, id: "a", name: "buy", args: '{"n":1,"note":null}' }]);
  const { verdict } = read("openai-chat", body).calls[0];
  assert.deepEqual([verdict.args, verdict.repairs[0].code], [{ n: 1 }, "null_removed"]);
  const loose = read("openai-chat", body, gate, { strict: false });
  assert.equal(loose.calls[0].verdict.problems[0].code, "type");
});

test("other choices are ignored", () => {
  const other = { choices: [{ index: 1, delta: { content: "B" }, finish_reason: "length" }] };
  const { status, text } = read("openai-chat", sse([other, chatChunk({ content: "A" }, "stop")]));
  assert.deepEqual([status, text], ["complete", "A"]);
});

test("the events of Mistral's SDK are read in camel case", () => {
  const turn = gate.turn("openai-chat");
  const toolCalls = [{ id: "null", index: 0, function: { name: "buy", arguments: { n: 1 } } }];
  turn.pushEvent({
    data: { choices: [{ index: 0, delta: { toolCalls }, finishReason: "tool_calls" }] },
  });
  assert.deepEqual(summary(turn.end()), [ONE]);
});

describe("Responses", () => {
  const reply = { text: "One moment.", calls: [{ name: "buy", arguments: { n: 1 } }] };
  const { events, messages } = providerReply("openai-responses", reply);
  const readEvents = (list) => read("openai-responses", sse(list));

  test("any of the places that give an item is enough", () => {
    for (const missing of [/delta/, /arguments/, /item.done/, /added|delta|done/]) {
      const ending = readEvents(events.filter((event) => !missing.test(event.type)));
      assert.deepEqual(
        [ending.text, summary(ending), ending.messages],
        [reply.text, [ONE], messages],
      );
    }
  });

  test("a final list that is empty or shorter adds no second call", () => {
    for (const output of [[], messages.slice(1)]) {
      const last = { type: "response.completed", response: { status: "completed", output } };
      assert.deepEqual(readEvents([...events.slice(0, -1), last]).messages, messages);
    }
  });

  test("a call that was announced and never written does not run", () => {
    const item = { type: "function_call", id: "f", call_id: "c", name: "cart", arguments: "" };
    const ending = readEvents([
      { type: "response.output_item.added", output_index: 0, item },
      { type: "response.completed", response: { status: "completed", output: [] } },
    ]);
    assert.deepEqual([ending.status, summary(ending)], ["truncated", ["cart deny truncated"]]);
  });

  test("items are followed by index, since a proxy changes their ids", () => {
    const ending = readEvents(events.map((event, at) => ({ ...event, item_id: `other${at}` })));
    assert.deepEqual(summary(ending), [ONE]);
  });

  test("a refusal stands when the final item has other arguments than the deltas", () => {
    const ending = read(
      "openai-responses",
      sse(events).replace('"delta":"{\\"n\\":1}"', '"delta":"{\\"n\\":0}"'),
    );
    assert.equal(ending.events.at(-1).type, "call_refused");
    assert.deepEqual(summary(ending), ['buy {"n":1} deny minimum']);
  });

  test("reasoning never goes back without the item that follows it", () => {
    const cutAt = (type) =>
      readEvents(events.slice(0, events.findIndex((event) => event.type.endsWith(type)) + 1));
    assert.deepEqual(cutAt("item.done").messages, []);
    assert.deepEqual(cutAt("text.delta").messages, [{ role: "assistant", content: "One mom" }]);
  });

  test("the provider's own tools are passed on and never run", () => {
    const output = [{ type: "mcp_call", id: "m", name: "buy", arguments: '{"n":1}' }];
    const ending = read("openai-responses", JSON.stringify({ status: "completed", output }));
    assert.deepEqual([ending.calls, ending.messages], [[], output]);
  });

  test("a failed or filtered response says so", () => {
    const end = (type, response) => readEvents([...events.slice(0, -1), { type, response }]);
    assert.match(end("response.failed", { error: { message: "Boom" } }).error, /Boom/);
    const filtered = end("response.incomplete", {
      incomplete_details: { reason: "content_filter" },
    });
    assert.equal(filtered.status, "failed");
  });
});
