// Runs the tools that need no handler: `http`, `webhook` and the built-ins.
import type { ResolvedTool } from "../../../core/manifest.js";
import { personalPointers } from "../../journal/personal.js";
import type { KeptCall } from "../../store/tables.js";
import { recallFacts, rememberFact } from "../builtins/facts.js";
import { fileInInbox } from "../builtins/inbox.js";
import type { Execution, Plugin, PluginContext, Runner } from "../plugin.js";
import { Courier } from "./courier.js";
import { httpRunner } from "./http.js";
import { createGuard } from "./outbound/guard.js";
import { enqueue } from "./outbox.js";
import { webhookOf } from "./webhook.js";

function keptCall(tool: ResolvedTool, call: Execution): KeptCall {
  return {
    call_id: call.callId,
    session_id: call.sessionId,
    user_id: call.userId,
    created_at: Date.now(),
    tool: tool.name,
    arguments: call.arguments,
    personal: JSON.stringify(personalPointers(tool)),
  };
}

/** A built-in's row, a webhook's place in the outbox and the call's outcome share one commit. */
function storingRunner(tool: ResolvedTool, courier: Courier | undefined): Runner {
  return {
    async transact(call, transaction) {
      const { db } = transaction;
      const kept = keptCall(tool, call);
      if (tool.builtin === "remember") {
        await rememberFact(db, kept, call.args);
      } else if (tool.builtin) {
        await fileInInbox(db, tool.builtin, kept, call.args);
      }
      if (courier) {
        await enqueue(db, kept, call.audience);
        transaction.afterCommit(() => courier.wake());
      }
      return tool.builtin ? { recorded: true } : { queued: true };
    },
  };
}

export function actionPlugin(context: PluginContext): Plugin {
  const { manifest } = context.gate;
  const guard = createGuard(manifest.egress);
  const courier = new Courier(context, guard);
  const remembers = manifest.tools.some((tool) => tool.builtin === "remember");

  return {
    runner(tool) {
      const { run } = tool;
      if (typeof run === "string") {
        return tool.builtin && storingRunner(tool, undefined);
      }
      if ("http" in run) {
        return httpRunner(context, guard, tool, run.http);
      }
      courier.serve(tool.name, webhookOf(context, run.webhook, tool.timeoutMs));
      return storingRunner(tool, courier);
    },
    start: () => courier.start(),
    close: () => courier.close(),
    recall: async (owner, before) =>
      remembers ? recallFacts(context.store.db, owner, before) : [],
  };
}
