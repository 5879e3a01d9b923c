import type { ResolvedTool, Webhook } from "../../../core/manifest.js";
import type { Execution } from "../../calls/runner.js";
import type { NotifyOptions } from "../../config/notify.js";
import type { Secret } from "../../config/secrets.js";
import type { Services } from "../../services.js";
import type { Transaction } from "../../store/transaction.js";
import { InboxDesk } from "../builtins/desk.js";
import { keptCall } from "../kept-call.js";
import type { Plugin } from "../plugin.js";
import { Courier, type Receiver } from "./courier.js";
import { composer } from "./notices/notice.js";
import { isStored, listenersOf } from "./notices/team.js";
import { templateOf } from "./notices/template.js";
import { createGuard } from "./outbound/guard.js";
import { enqueue, noticeOf, type Waits } from "./outbox.js";
import { addressOf, envelopeOf, keysOf, webhookReceiver } from "./webhook.js";

type NotifiedCall = Omit<Execution, "args" | "values">;

export async function outboxPlugin(
  notify: NotifyOptions | undefined,
  secret: Secret,
  services: Services,
): Promise<Plugin> {
  const { gate, store, mask } = services;
  const { consoleUrl, language = "en" } = notify ?? {};
  const compose = composer({
    gate,
    language,
    inbox: new InboxDesk(store),
    consoleUrl: typeof consoleUrl === "function" ? consoleUrl : () => consoleUrl,
  });
  const listeners = notify ? await listenersOf(notify, gate, compose) : [];
  const receivers = new Map(listeners.map(({ name, receiver }) => [name, receiver]));
  const { egress, tools } = gate.manifest;

  function ownReceiver({ name, timeoutMs }: ResolvedTool, webhook: Webhook): Receiver {
    const { body } = webhook;
    return webhookReceiver({
      url: addressOf(secret, webhook.url, egress),
      guard: createGuard(egress),
      keys: webhook.secret === undefined ? [] : keysOf(secret, webhook.secret),
      timeoutMs,
      bodyOf: body
        ? templateOf(body, `The webhook of "${name}"`, [gate.outline(name)], compose)
        : envelopeOf,
    });
  }

  for (const tool of tools) {
    if (typeof tool.run === "object" && "webhook" in tool.run) {
      receivers.set(tool.name, ownReceiver(tool, tool.run.webhook));
    }
  }
  const courier = new Courier(receivers, services);

  async function tellTeam(
    tool: ResolvedTool,
    call: NotifiedCall,
    transaction: Transaction,
    waits: Waits = false,
  ) {
    const kept = keptCall(tool, call);
    if (waits) {
      // A built-in's arguments were left for the team to read. Other tools' personal values are masked.
      kept.arguments = mask(JSON.parse(kept.personal), kept.arguments, {}).arguments;
    }
    for (const { name } of listeners.filter(({ tools }) => tools.includes(tool.name))) {
      await enqueue(transaction.db, noticeOf(kept, name, waits, call.user), call.audience);
    }
    transaction.afterCommit(() => courier.wake());
  }

  return {
    runner(tool, builtin) {
      if (!receivers.has(tool.name) && !isStored(tool)) {
        return undefined;
      }
      return {
        // A built-in's row, its place in the outbox and the outcome share one commit.
        async transact(call, transaction) {
          if (receivers.has(tool.name)) {
            await enqueue(transaction.db, keptCall(tool, call), call.audience);
            transaction.afterCommit(() => courier.wake());
          }
          if (!builtin || !("transact" in builtin)) {
            return { queued: true };
          }
          await tellTeam(tool, call, transaction);
          return builtin.transact(call, transaction);
        },
      };
    },
    awaitsStaff(call, transaction) {
      const waits = call.isUnknown ? "unknown" : true;
      return tellTeam(gate.tool(call.tool) as ResolvedTool, call, transaction, waits);
    },
    receivers: [...receivers.keys()],
    start: () => courier.start(),
    flush: () => courier.flush(),
    close: () => courier.close(),
  };
}
