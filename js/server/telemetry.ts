// Spans and counts for OpenTelemetry, named by its GenAI conventions. They do nothing until the site
// registers an SDK. No argument, result or error message goes into them, since any may be personal.
import {
  type Attributes,
  context,
  metrics,
  type Span,
  SpanKind,
  SpanStatusCode,
  trace,
} from "@opentelemetry/api";
import type { TurnResult } from "../core/wire-types.js";

const SCOPE = "callgate";

export function failSpan(span: Span, type: string): void {
  span.setAttribute("error.type", type).setStatus({ code: SpanStatusCode.ERROR });
}

/** Runs `work` in a span of its own, which is the parent of any span that `work` starts. */
export function traced<Result>(
  name: string,
  attributes: Attributes,
  work: (span: Span) => Promise<Result>,
): Promise<Result> {
  return trace.getTracer(SCOPE).startActiveSpan(name, { attributes }, async (span) => {
    try {
      return await work(span);
    } catch (error) {
      failSpan(span, error instanceof Error ? error.constructor.name : "_OTHER");
      throw error;
    } finally {
      span.end();
    }
  });
}

/** `work`, kept in the present span even if another request's commit is what calls it. */
export function inThisSpan<Work>(work: Work): Work {
  return context.bind(context.active(), work);
}

export function countDecision(attributes: Attributes): void {
  // The counter is asked for each time, since a meter from before the SDK was registered stays inert.
  const description = "The checks of calls, by tool, decision and the rule that decided.";
  const options = { description, unit: "{decision}" };
  metrics.getMeter(SCOPE).createCounter("callgate.decisions", options).add(1, attributes);
}

/** Starts the span of a request to the model, and gives what ends it. */
export function traceModel(
  { name, format }: { name: string; format: string },
  sessionId: string,
): (reply: TurnResult | undefined) => void {
  const span = trace.getTracer(SCOPE).startSpan(`chat ${name}`, {
    kind: SpanKind.CLIENT,
    attributes: {
      "gen_ai.operation.name": "chat",
      "gen_ai.provider.name": format.replace(/-.*/, "").replace("gemini", "gcp.gemini"),
      "gen_ai.request.model": name,
      "gen_ai.conversation.id": sessionId,
    },
  });
  return (reply) => {
    span.setAttributes({
      "gen_ai.usage.input_tokens": reply?.usage?.input,
      "gen_ai.usage.output_tokens": reply?.usage?.output,
    });
    if (reply?.status !== "complete") {
      failSpan(span, reply?.status ?? "no_answer");
    }
    span.end();
  };
}
