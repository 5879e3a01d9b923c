// Tells whoever watches the endpoint what became of each call: OpenTelemetry, and `serve`'s log.
import type { Outcome, Problem } from "../../core/types.js";
import { countDecision, failSpan, traced } from "../telemetry.js";
import type { CallContext, CallSummary } from "./context.js";
import { answer } from "./execute.js";
import type { KeyedCall } from "./record.js";

export function causeOf(problems: Problem[] = []): Pick<CallSummary, "problem" | "rule"> {
  return {
    problem: problems[0]?.code,
    rule: problems.find(({ rule }) => rule !== undefined)?.rule,
  };
}

function attributesOf({ tool, decision, status, problem, rule, source }: CallSummary) {
  return {
    ...(tool && { "gen_ai.tool.name": tool }),
    ...(decision && { "callgate.decision": decision }),
    "callgate.status": status,
    ...(problem && { "callgate.problem": problem }),
    ...(rule !== undefined && { "callgate.rule": rule }),
    "callgate.source": source,
  };
}

export function countCall(summary: CallSummary): void {
  countDecision(attributesOf(summary));
}

export function announce({ watchers }: CallContext, summary: CallSummary): void {
  for (const watcher of watchers) {
    watcher(summary);
  }
}

/** Answers a request that proposes, confirms or approves a call, once `decide` has stored it. */
export function watched(context: CallContext, decide: () => Promise<KeyedCall>): Promise<Outcome> {
  const started = performance.now();
  return traced("execute_tool", { "gen_ai.operation.name": "execute_tool" }, async (span) => {
    const decided = await decide();
    const { row, work } = decided.call;
    const outcome = await answer(context, decided);
    const { status, problems, escalation } = outcome;
    const summary: CallSummary = {
      tool: context.gate.tool(row.tool)?.name,
      decision: status === "denied" ? "deny" : work?.decision,
      status,
      ...causeOf(problems ?? escalation),
      source: "server",
      callId: row.id,
      durationMs: Math.round(performance.now() - started),
    };
    span.updateName(summary.tool ? `execute_tool ${summary.tool}` : "execute_tool");
    span.setAttributes({
      ...attributesOf(summary),
      "gen_ai.tool.call.id": row.id,
      "gen_ai.conversation.id": row.session_id,
    });
    // A refusal is the policy at work, unless the policy could not be applied.
    const isUndecided = ["rule_error", "lookup_failed"].includes(summary.problem ?? "");
    if (isUndecided || status === "failed" || status === "unknown") {
      failSpan(span, isUndecided ? `${summary.problem}` : status);
    }
    announce(context, summary);
    return outcome;
  });
}
