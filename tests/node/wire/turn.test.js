import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { createGate, stringifyJson } from "callgate";
import { corpusRows, needsCorpora } from "../../support/corpora.js";
import { FORMATS, providerReply, sse } from "../../support/provider-streams.js";
import { chatCalls, chatChunk, feed, gate, read, summary, TOOLS, tool } from "./support.js";

const REPLY = {
  text: "Voilà 🚲, Köln.",
  calls: [
    { name: "buy", arguments: { n: 2, note: 'é "🚲"\n' } },
    { name: "cart", arguments: {} },
  ],
};

test("recorded streams give their calls, whole and byte by byte", needsCorpora, async () => {
  const rows = corpusRows("streams.jsonl");
  const names = new Set(rows.flatMap((row) => row.calls.map((call) => call.name)));
  const open = await createGate({
    tools: [...names].map((name) => tool(name, { type: "object" })),
  });
  for (const { id, format, body, calls } of rows) {
    const ending = read(format, body, open);
    assert.equal(ending.status, "complete", id);
    const found = ending.calls.map(({ name, verdict }) => ({ name, args: verdict.args }));
    assert.deepEqual(found, calls, id);
    assert.ok(
      ending.calls.every(({ verdict }) => verdict.decision === "allow"),
      id,
    );
  }
});

for (const format of FORMATS) {
  describe(format, () => {
    const { stream, whole, messages } = providerReply(format, REPLY);

    test("a stream and a plain response give the text, the calls and the untouched turn", () => {
      for (const body of [stream, JSON.stringify(whole, null, 2)]) {
        const ending = read(format, body);
        assert.equal(ending.status, "complete");
        assert.equal(ending.text, REPLY.text);
        assert.deepEqual(ending.messages, messages);
        const found = ending.calls.map(({ name, verdict }) => ({ name, arguments: verdict.args }));
        assert.deepEqual(found, REPLY.calls);
      }
    });

    test("line ends, a byte order mark, comments and missing blank lines change nothing", () => {
      const expected = read(format, stream);
      for (const body of [
        stream.replaceAll("\n", "\r\n"),
        stream.replaceAll("\n", "\r"),
        `\uFEFF${stream}`,
        `: hello\n\nretry: 5\n${stream.replaceAll("\n\n", "\nid: 1\n: keep-alive\n\ndata:\n\n")}`,
        stream.replaceAll("data: ", "data:"),
        stream.replaceAll("\n\n", "\n"),
        stream.trimEnd(),
      ]) {
        assert.deepEqual(read(format, body), expected);
      }
      assert.deepEqual(
        read(format, stream.replaceAll("data: {", "data: {\r\ndata: ")).messages,
        messages,
      );
    });

    test("events rebuild the text and the arguments", () => {
      const { events } = read(format, stream);
      const of = (type) => events.filter((event) => event.type === type);
      assert.equal(
        of("text")
          .map((event) => event.text)
          .join(""),
        REPLY.text,
      );
      assert.deepEqual(of("call_start"), [
        { type: "call_start", index: 0, name: "buy" },
        { type: "call_start", index: 1, name: "cart" },
      ]);
      const values = {};
      for (const { path, value, append } of of("call_progress").filter(
        ({ index }) => index === 0,
      )) {
        values[path] = append === undefined ? value : values[path] + append;
      }
      assert.deepEqual(values, { "": {}, "/n": 2, "/note": REPLY.calls[0].arguments.note });
    });

    test("a body that stops before the model does releases no call", () => {
      const lastEvent = stream.lastIndexOf(format === "openai-chat" ? "data: {" : "data:");
      for (let length = 0; length < stream.indexOf("\n", lastEvent); length += 3) {
        const { status, error, calls } = feed(format, [stream.slice(0, length)]);
        assert.ok(status !== "complete" && error, `cut at ${length}`);
        assert.ok(calls.every(({ verdict }) => verdict.problems[0].code === "truncated"));
      }
    });

    test("the token cap denies every call, whole ones too", () => {
      const ending = read(format, providerReply(format, { ...REPLY, cutOff: true }).stream);
      assert.equal(ending.status, "truncated");
      assert.match(ending.error, /length|max_(output_)?tokens/i);
      assert.deepEqual(
        ending.calls.map(({ verdict }) => verdict.decision),
        ["deny", "deny"],
      );
    });

    test("an error, alone or in the stream, fails the turn and says why", () => {
      const error = { type: "error", error: { message: "Overloaded" } };
      const head = stream.slice(0, stream.lastIndexOf("\n\n", stream.length - 20) + 2);
      for (const body of [
        JSON.stringify(error),
        JSON.stringify([error], null, 2),
        head + sse([error]),
        head + JSON.stringify(error, null, 2),
        `${head}event: error\ndata: Overloaded\n\n`,
        '{"object":"error","message":"Overloaded"}',
        "<html>Overloaded</html>",
      ]) {
        const ending = read(format, body);
        assert.equal(ending.status, "failed", body);
        assert.match(ending.error, /Overloaded/);
        assert.ok(ending.calls.every(({ verdict }) => verdict.decision === "deny"));
      }
    });

    test("an unreadable event fails the turn rather than leave a hole in it", () => {
      assert.equal(read(format, stream.replace("\n\n", '\n\ndata: {"a":\n\n')).status, "failed");
    });

    test("another format's response is not taken for an empty reply", () => {
      for (const other of FORMATS.filter((name) => name !== format)) {
        assert.equal(feed(format, [providerReply(other, REPLY).stream]).status, "failed");
      }
    });

    test("a big integer keeps its digits in the verdict and the history", () => {
      const { stream: body } = providerReply(format, {
        calls: [{ name: "buy", arguments: { n: 77 } }],
      });
      const ending = read(format, body.replace(/(?<=n\\?":)77|(?<=n\\":)7/g, "900719925474099$&"));
      assert.equal(ending.calls[0].verdict.args.n, 90071992547409977n);
      assert.match(stringifyJson(ending.messages), /90071992547409977/);
    });

    test("calls past callsPerTurn are refused", async () => {
      const small = await createGate({ tools: TOOLS, limits: { callsPerTurn: 1 } });
      const ending = read(format, stream, small);
      assert.equal(ending.calls[0].verdict.decision, "allow");
      assert.equal(summary(ending)[1], "cart {} deny limit");
      assert.equal(ending.events.at(-1).problems[0].code, "limit");
    });

    test("arguments past argumentBytes are refused and not kept", async () => {
      const small = await createGate({ tools: TOOLS, limits: { argumentBytes: 64 } });
      const calls = [{ name: "buy", arguments: { n: 1, note: "é".repeat(300) } }];
      const ending = read(format, providerReply(format, { calls }).stream, small);
      assert.equal(ending.calls[0].verdict.problems[0].code, "too_large");
      assert.ok(ending.calls[0].arguments.length < 80);
      assert.doesNotMatch(JSON.stringify(ending.messages), /é/);
    });

    test("a response past turnBytes fails", async () => {
      const small = await createGate({ tools: TOOLS, limits: { turnBytes: 500 } });
      assert.match(read(format, stream, small).error, /at most 500 bytes/);
    });
  });
}

test("a call is refused at its first offending value, once", () => {
  const turn = gate.turn("openai-chat");
  const push = (call) =>
    turn.push(sse([chatChunk({ tool_calls: [{ index: 0, function: call }] })]));
  push({ name: "buy", arguments: '{"n":' });
  const refused = push({ arguments: '0,"no' }).at(-1);
  assert.equal(refused.type, "call_refused");
  assert.equal(refused.problems[0].code, "minimum");
  assert.deepEqual(push({ arguments: 'te":"x"}' }), []);
});

test("an invented tool is refused as soon as it is named", () => {
  const { events } = read(
    "openai-chat",
    chatCalls([{ index: 0, id: "a", name: "refund", args: "" }]),
  );
  assert.equal(events[1].problems[0].code, "unknown_tool");
});

test("a surrogate pair cut between two events is joined", () => {
  const halves = ['{"n":1,"note":"\ud83d', '\udeb2"}'].map((args) => ({
    index: 0,
    name: "buy",
    args,
  }));
  const text = sse([chatChunk({ content: "\ud83d" }), chatChunk({ content: "\udeb2" })]);
  const ending = read("openai-chat", text + chatCalls(halves));
  assert.deepEqual(ending.events[0], { type: "text", text: "🚲" });
  assert.equal(ending.calls[0].verdict.args.note, "🚲");
});

test("a flood of calls fails the turn", () => {
  const calls = Array.from({ length: 5000 }, (_, index) => ({ index, name: "cart", args: "{}" }));
  assert.match(feed("openai-chat", [chatCalls(calls)]).error, /at most 1024 calls/);
});

test("calls are checked in the turn's context", async () => {
  const staff = await createGate({ tools: [{ ...TOOLS[1], audiences: ["staff"] }] });
  const body = chatCalls([{ index: 0, name: "cart", args: "{}" }]);
  assert.deepEqual(summary(read("openai-chat", body, staff)), ["cart {} deny unknown_tool"]);
  assert.deepEqual(summary(read("openai-chat", body, staff, { audience: "staff" })), [
    "cart {} allow",
  ]);
});

test("a turn outlives its gate", async () => {
  const { stream } = providerReply("anthropic", REPLY);
  const brief = await createGate({ tools: TOOLS });
  const turn = brief.turn("anthropic");
  turn.push(stream.slice(0, -600));
  brief.dispose();
  await createGate({ tools: [tool("other", { type: "object" })] });
  turn.push(stream.slice(-600));
  assert.equal(turn.end().calls[0].verdict.decision, "allow");
});

test("misuse throws and names the cause", () => {
  assert.throws(() => gate.turn("openai"), /one of the formats openai-chat.*got "openai"/);
  const turn = gate.turn("gemini");
  assert.throws(() => turn.push({ candidates: [] }), /pushEvent/);
  assert.throws(() => turn.pushEvent("{}"), /go to push/);
  assert.equal(turn.end(), turn.end());
  assert.throws(() => turn.push("data"), /has ended/);
});
