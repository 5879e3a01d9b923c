import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { providerReply, sse } from "../../support/provider-streams.js";
import { answerAll, read, summary } from "./support.js";

describe("Anthropic", () => {
  const call = { type: "tool_use", id: "t", name: "buy", input: { n: 1 } };
  const whole = (content, reason = "tool_use") =>
    read("anthropic", JSON.stringify({ type: "message", content, stop_reason: reason }));

  test("blocks go back in order, and the provider's own tools are not calls", () => {
    const content = [
      { type: "thinking", thinking: "a", signature: "s" },
      { type: "text", text: "Looking." },
      { type: "redacted_thinking", data: "d" },
      { ...call, type: "server_tool_use", id: "s" },
      { ...call, type: "mcp_tool_use", id: "m" },
      call,
    ];
    const ending = whole(content);
    assert.deepEqual(ending.messages, [{ role: "assistant", content }]);
    assert.deepEqual(summary(ending), ['buy {"n":1} allow']);
  });

  test("a call may come whole at the start of its block or of the message", () => {
    const stop = { type: "message_stop" };
    const inMessage = [
      { type: "message_start", message: { content: [call], stop_reason: "tool_use" } },
    ];
    const inBlock = [
      { type: "content_block_start", index: 0, content_block: call },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: "tool_use" } },
    ];
    for (const events of [inMessage, inBlock]) {
      assert.deepEqual(summary(read("anthropic", sse([...events, stop]))), ['buy {"n":1} allow']);
    }
  });

  test("only known reasons are a clean end", () => {
    const reasons = ["pause_turn", "refusal", "schema_enforcement_failed", "novel", null];
    assert.deepEqual(
      reasons.map((reason) => whole([call], reason).status),
      ["truncated", "failed", "failed", "failed", "truncated"],
    );
  });

  test("a duplicate key in an object of arguments is still seen", () => {
    const body = JSON.stringify({ type: "message", content: [call], stop_reason: "tool_use" });
    const ending = read("anthropic", body.replace('"n":1', '"n":1,"n":9'));
    assert.equal(ending.calls[0].verdict.problems[0].code, "malformed_json");
  });

  test("blank text and unsigned thinking do not go back", () => {
    assert.deepEqual(whole([{ type: "text", text: "\n" }, call]).messages[0].content, [call]);
    const { events } = providerReply("anthropic", { text: "Hello" });
    assert.deepEqual(read("anthropic", sse(events.slice(0, 4))).messages, []);
  });

  test("two messages spliced together fail", () => {
    const { events } = providerReply("anthropic", { calls: [{ name: "cart" }] });
    assert.equal(read("anthropic", sse([...events.slice(0, -3), ...events])).status, "failed");
  });
});

describe("Gemini", () => {
  const chunk = (parts, finishReason) => ({ candidates: [{ content: { parts }, finishReason }] });
  const pieces = (...partialArgs) =>
    read(
      "gemini",
      sse([
        chunk([{ functionCall: { name: "cart", willContinue: true }, thoughtSignature: "c2ln" }]),
        ...partialArgs.map((piece) =>
          chunk([{ functionCall: { partialArgs: [piece], willContinue: true } }]),
        ),
        chunk([], "STOP"),
      ]),
    );

  test("a body that is one array is read, and must close", () => {
    const { events, messages } = providerReply("gemini", {
      text: "Hello there",
      calls: [{ name: "cart" }],
    });
    const body = JSON.stringify(events, null, 2);
    assert.deepEqual(read("gemini", body).messages, messages);
    assert.equal(read("gemini", body.slice(0, -1)).status, "truncated");
  });

  test("a candidate with only a reason, or a blocked prompt, is a failure", () => {
    for (const [body, reason] of [
      [{ candidates: [{ finishReason: "MALFORMED_FUNCTION_CALL" }] }, /MALFORMED_FUNCTION_CALL/],
      [{ promptFeedback: { blockReason: "SAFETY" } }, /SAFETY/],
    ]) {
      const { status, error, messages } = read("gemini", JSON.stringify(body));
      assert.deepEqual([status, messages], ["failed", []]);
      assert.match(error, reason);
    }
  });

  test("thoughts are not text, and a signed part is joined to no other", () => {
    const parts = [
      { text: "Hm.", thought: true },
      { text: "Hello" },
      { text: "", thoughtSignature: "c2ln" },
    ];
    const ending = read("gemini", sse([...parts.map((part) => chunk([part])), chunk([], "STOP")]));
    assert.deepEqual([ending.text, ending.messages[0].parts], ["Hello", parts]);
  });

  test("a result has an id only if its call came with one", () => {
    const parts = [
      { functionCall: { name: "cart" } },
      { functionCall: { name: "stock", id: "g1" } },
    ];
    const ending = read("gemini", JSON.stringify(chunk(parts, "STOP")));
    assert.deepEqual(ending.messages[0].parts, parts);
    assert.deepEqual(ending.calls[0].verdict.repairs, []);
    const [answers] = answerAll("gemini", ending);
    assert.deepEqual(
      answers.parts.map((part) => part.functionResponse.id),
      [undefined, "g1"],
    );
  });

  test("arguments that come by path are put together, with keys as data", () => {
    const { calls, messages } = pieces(
      { jsonPath: "$.a[0].b", stringValue: 'x"', willContinue: true },
      { jsonPath: "$.a[0].b", stringValue: "y" },
      { jsonPath: "$.a[1][0]", numberValue: 1.5 },
      { jsonPath: "$['c.d']", nullValue: "NULL_VALUE" },
      { jsonPath: "$.__proto__.vip", boolValue: false },
    );
    const text = '{"a":[{"b":"x\\"y"},[1.5]],"c.d":null,"__proto__":{"vip":false}}';
    assert.deepEqual([calls[0].arguments, calls[0].verdict.decision], [text, "allow"]);
    assert.deepEqual(messages[0].parts, [
      { functionCall: { name: "cart", args: JSON.parse(text) }, thoughtSignature: "c2ln" },
    ]);
  });

  test("paths that repeat, skip or stop inside a value run nothing", () => {
    const number = (jsonPath) => ({ jsonPath, numberValue: 1 });
    for (const list of [
      [number("$.n"), number("$.n")],
      [number("$.a[4000000000]")],
      [number("$.a[0]"), number("$.a[2]")],
      [number("n")],
      [{ jsonPath: "$.s", stringValue: "12 Main", willContinue: true }],
      [],
    ]) {
      assert.equal(pieces(...list).calls[0].verdict.decision, "deny", JSON.stringify(list));
    }
  });
});
