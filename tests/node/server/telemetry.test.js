// Spans and counts, as OpenTelemetry's own SDK receives them.
import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { metrics, SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import { MeterProvider, MetricReader } from "@opentelemetry/sdk-metrics";
import {
  InMemorySpanExporter,
  NodeTracerProvider,
  SimpleSpanProcessor,
} from "@opentelemetry/sdk-trace-node";
import { startEndpoint } from "../../support/endpoint.js";
import { MEMBER, newShop } from "../../support/records.js";
import { answering, refusing, startRelay } from "../../support/relay.js";

class Reader extends MetricReader {
  async onForceFlush() {}
  async onShutdown() {}
}

const exporter = new InMemorySpanExporter();
new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).register();
beforeEach(() => exporter.reset());

const named = (name) => exporter.getFinishedSpans().filter((span) => span.name === name);
const idOf = (span) => span.spanContext().spanId;

async function openShop(t) {
  const shop = newShop();
  const { refund } = shop.handlers;
  shop.handlers.refund = (args, context) => {
    trace
      .getTracer("shop")
      .startSpan("pay", { attributes: { callId: context.callId } })
      .end();
    return refund(args, context);
  };
  const { visit } = await startEndpoint(t, { manifest: shop.manifest, handlers: shop.handlers });
  return { shop, visit, visitor: await visit(MEMBER) };
}

test("a call's span has its look-ups and its handler's spans, even in a shared commit", async (t) => {
  const { visitor } = await openShop(t);
  const cards = [
    await visitor.call("refund", { order: "a" }),
    await visitor.call("refund", { order: "b" }),
  ];
  await Promise.all(
    cards.map(({ key, preview }) =>
      visitor.request("POST", `/calls/${key}/confirm`, { preview: preview.id }),
    ),
  );

  const calls = named("execute_tool refund");
  const statuses = calls.map(({ attributes }) => attributes["callgate.status"]);
  assert.deepEqual(statuses, ["needs_confirmation", "needs_confirmation", "done", "done"]);
  const parents = named("lookup get_order").map((span) => span.parentSpanContext.spanId);
  assert.deepEqual(parents.sort(), calls.map(idOf).sort());
  assert.equal(named("pay").length, 2);
  for (const { parentSpanContext, attributes } of named("pay")) {
    const call = calls.find((span) => idOf(span) === parentSpanContext.spanId);
    assert.equal(call.attributes["gen_ai.tool.call.id"], attributes.callId);
  }
});

test("a refusal names its rule, a failure is an error, and neither quotes the call", async (t) => {
  const { shop, visitor } = await openShop(t);
  await visitor.call("refund", { order: "theirs", note: "sesame" });
  await visitor.call("sesame", {});
  shop.before = () => Promise.reject(new RangeError("sesame"));
  await visitor.call("refund", { order: "sesame" });

  const [refused, unread] = named("execute_tool refund");
  const {
    "gen_ai.tool.call.id": callId,
    "gen_ai.conversation.id": session,
    ...rest
  } = refused.attributes;
  assert.ok(callId && session);
  assert.deepEqual(rest, {
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": "refund",
    "callgate.decision": "deny",
    "callgate.status": "denied",
    "callgate.problem": "rule",
    "callgate.rule": 0,
    "callgate.source": "server",
  });
  assert.deepEqual(
    [refused.status.code, unread.status.code],
    [SpanStatusCode.UNSET, SpanStatusCode.ERROR],
  );
  assert.equal(named("lookup get_order")[1].attributes["error.type"], "RangeError");
  const said = exporter
    .getFinishedSpans()
    .map(({ name, attributes, events, status }) => [name, attributes, events, status]);
  assert.doesNotMatch(JSON.stringify(said), /sesame|theirs|internal/);
});

test("decisions are counted, even by an SDK that is registered late", async (t) => {
  const { visitor } = await openShop(t);
  await visitor.call("refund", { order: "small" });
  const reader = new Reader();
  metrics.setGlobalMeterProvider(new MeterProvider({ readers: [reader] }));
  for (const key of ["one", "two", "two"]) {
    await visitor.call("refund", { order: "theirs" }, key);
  }
  await visitor.call("refund", { order: "a" });

  const [{ descriptor, dataPoints }] = (await reader.collect()).resourceMetrics.scopeMetrics[0]
    .metrics;
  const counts = dataPoints.map(({ attributes, value }) => [
    attributes["callgate.decision"],
    attributes["callgate.rule"],
    value,
  ]);
  assert.equal(descriptor.name, "callgate.decisions");
  assert.deepEqual(counts, [
    ["deny", 0, 2],
    ["confirm", undefined, 1],
  ]);
});

test("a request to the model has a span, which ends with its reply", async (t) => {
  const { ask } = await startRelay(t, { format: "anthropic" }, (_body, _request, count) =>
    count === 1 ? answering("anthropic") : refusing(401, { message: "sesame" }),
  );
  await ask();
  await ask();
  const [answered, refused] = named("chat small");
  assert.equal(answered.kind, SpanKind.CLIENT);
  assert.equal(answered.attributes["gen_ai.provider.name"], "anthropic");
  assert.equal(answered.attributes["gen_ai.usage.output_tokens"], 1);
  assert.deepEqual(
    [answered.attributes["error.type"], refused.attributes["error.type"]],
    [undefined, "no_answer"],
  );
});
