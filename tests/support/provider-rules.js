// The rules that each provider holds a request to, from its SDK's types, its documents and reports
// of what it refuses. Each function throws where the provider would answer 400.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";

const NAME = /^[\w-]{1,64}$/;

function checkTool(name, schema) {
  assert.match(name, NAME);
  assert.equal(schema.type, "object", "a tool's schema must be an object");
  for (const keyword of ["anyOf", "oneOf", "allOf"]) {
    assert.ok(!(keyword in schema), `${keyword} at the top of a schema`);
  }
}

function checkCall(seen, id, name, input) {
  assert.ok(id && !seen.has(id), `the id ${id} is missing or used twice`);
  seen.add(id);
  assert.match(name, NAME);
  assert.equal(input?.constructor, Object, "arguments must be an object");
}

function openAiChat({ model, messages, tools, ...body }) {
  const isMistral = /mistral/.test(model);
  const refusedCap = /^gpt-/.test(model) ? "max_tokens" : "max_completion_tokens";
  assert.ok(!(refusedCap in body), `${refusedCap} is not supported`);
  assert.notEqual(tools?.length, 0, "tools may not be empty");
  for (const tool of tools ?? []) {
    checkTool(tool.function.name, tool.function.parameters);
  }
  const seen = new Set();
  const open = new Set();
  let previous;
  for (const message of messages) {
    if (message.role === "tool") {
      assert.ok(open.delete(message.tool_call_id), "a result answers no open call");
      assert.equal(typeof message.content, "string");
    } else {
      assert.equal(open.size, 0, "a call has no result");
      assert.ok(previous !== "tool" || message.role !== "user", "a user message after a result");
      assert.notEqual(message.role, previous, "roles must alternate");
      assert.ok(message.content || message.tool_calls?.length, "a message is empty");
    }
    for (const call of message.tool_calls ?? []) {
      checkCall(seen, call.id, call.function.name, JSON.parse(call.function.arguments));
      assert.match(call.id, isMistral ? /^[A-Za-z0-9]{9}$/ : /^.{1,40}$/);
      assert.equal(call.type, "function");
      assert.ok(message.reasoning_content, "reasoning_content must be passed back");
      open.add(call.id);
    }
    previous = message.role;
  }
  assert.equal(open.size, 0, "a call has no result");
}

function openAiResponses({ input, tools = [], store }) {
  for (const tool of tools) {
    checkTool(tool.name, tool.parameters);
    assert.equal(typeof tool.strict, "boolean", "strict is left to the server");
  }
  const seen = new Set();
  const open = new Set();
  const turnOf = (item) => item?.id?.split("_")[1];
  for (const [index, item] of input.entries()) {
    assert.ok(item.role !== "user" || input[index - 1]?.role !== "user", "roles must alternate");
    if (item.type === "reasoning") {
      assert.equal(turnOf(input[index + 1]), turnOf(item), "reasoning without its next item");
      assert.ok(store !== false || item.encrypted_content === `sealed${turnOf(item)}`, "not found");
    } else if (item.id) {
      assert.equal(turnOf(input[index - 1]), turnOf(item), "an item without its reasoning");
    }
    if (item.type === "function_call") {
      checkCall(seen, item.call_id, item.name, JSON.parse(item.arguments));
      assert.ok(item.call_id.length <= 64 && !("parsed_arguments" in item));
      open.add(item.call_id);
    } else if (item.type === "function_call_output") {
      assert.ok(open.delete(item.call_id), "an output answers no open call");
    }
  }
  assert.equal(open.size, 0, "a call has no output");
}

/** A thinking block is bound to the system prompt, the tools and every message before it. */
export function anthropicSignature({ system, tools, messages }, length = messages.length) {
  const bound = JSON.stringify([system, tools, messages.slice(0, length)]);
  return createHash("sha256").update(bound).digest("base64");
}

function anthropic(body) {
  assert.ok(body.max_tokens > 0, "max_tokens is required");
  for (const tool of body.tools ?? []) {
    checkTool(tool.name, tool.input_schema);
  }
  const seen = new Set();
  let open = [];
  for (const [index, { role, content }] of body.messages.entries()) {
    assert.equal(role, index % 2 === 0 ? "user" : "assistant", "roles must alternate");
    const blocks = typeof content === "string" ? [{ type: "text", text: content }] : content;
    assert.ok(blocks.length > 0, "a message is empty");
    const answered = blocks.slice(0, open.length).map((block) => block.tool_use_id);
    assert.deepEqual(answered.sort(), open.sort(), "results must come first in the next message");
    open = [];
    for (const block of blocks.slice(answered.length)) {
      assert.notEqual(block.type, "tool_result", "a result answers no open call");
      assert.ok(block.type !== "text" || block.text.trim(), "a text block is blank");
      if (block.type === "thinking") {
        assert.equal(block.signature, anthropicSignature(body, index), "invalid signature");
      } else if (block.type === "tool_use") {
        checkCall(seen, block.id, block.name, block.input);
        assert.match(block.id, /^[\w-]+$/);
        open.push(block.id);
      }
    }
  }
  assert.deepEqual(open, [], "a call has no result");
}

function gemini({ contents, tools = [], ...body }) {
  assert.ok(!("model" in body || "stream" in body), "unknown field");
  for (const tool of tools.flatMap((group) => group.functionDeclarations)) {
    checkTool(tool.name, tool.parametersJsonSchema);
  }
  const identify = ({ id, name }) => ({ id, name });
  let open = [];
  for (const [index, { role, parts }] of contents.entries()) {
    assert.equal(role, index % 2 === 0 ? "user" : "model", "roles must alternate");
    assert.ok(parts.length > 0 && parts.every((part) => part.text !== ""), "a part is empty");
    const responses = parts.flatMap((part) => part.functionResponse ?? []);
    assert.deepEqual(responses.map(identify), open, "responses must match the calls");
    assert.ok(open.length === 0 || parts.length === open.length, "text beside the responses");
    assert.ok(responses.every(({ response }) => response.constructor === Object));
    const calls = parts.filter((part) => part.functionCall);
    assert.ok(calls.length === 0 || calls[0].thoughtSignature, "missing thought signature");
    open = calls.map((part) => identify(part.functionCall));
  }
  assert.deepEqual(open, [], "a call has no response");
}

const RULES = { "openai-chat": openAiChat, "openai-responses": openAiResponses, anthropic, gemini };

/** Throws unless the provider would take this body, which is JSON text. */
export function checkRequest(format, text) {
  const body = JSON.parse(text, (_, value) => {
    assert.ok(typeof value !== "string" || value.isWellFormed(), "half a surrogate pair");
    return value;
  });
  RULES[format](body);
  return body;
}
