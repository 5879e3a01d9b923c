// Runs `webhook` tools: a call puts a row in the outbox, and the courier delivers it.
import type { Gate } from "../../../core/gate.js";
import type { Report } from "../../config/report.js";
import type { Secret } from "../../config/secrets.js";
import type { Store } from "../../store/store.js";
import { keptCall } from "../kept-call.js";
import type { Plugin } from "../plugin.js";
import { Courier } from "./courier.js";
import { createGuard } from "./outbound/guard.js";
import { enqueue } from "./outbox.js";
import { webhookOf } from "./webhook.js";

interface Needs {
  gate: Gate;
  store: Store;
  secret: Secret;
  report: Report;
}

export function webhookPlugin({ gate, store, secret, report }: Needs): Plugin {
  const courier = new Courier({ store, report, guard: createGuard(gate.manifest.egress) });

  return {
    runner(tool, builtin) {
      const { run } = tool;
      if (typeof run === "string" || !("webhook" in run)) {
        return undefined;
      }
      courier.serve(tool.name, webhookOf(secret, run.webhook, tool.timeoutMs));
      return {
        // A built-in's row, the webhook's place in the outbox and the outcome share one commit.
        async transact(call, transaction) {
          await enqueue(transaction.db, keptCall(tool, call), call.audience);
          transaction.afterCommit(() => courier.wake());
          return builtin && "transact" in builtin
            ? builtin.transact(call, transaction)
            : { queued: true };
        },
      };
    },
    start: () => courier.start(),
    flush: () => courier.flush(),
    close: () => courier.close(),
  };
}
