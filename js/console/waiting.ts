// How much waits for staff, for the navigation and the overview.
import { setImmediate } from "node:timers/promises";
import type { Desk } from "../server/desk.js";
import type { InboxKind } from "../server/plugins/builtins/inbox.js";
import type { Backlog } from "../server/store/backlog.js";

export const QUEUES = ["inbox", "approvals", "unknown", "webhooks"] as const;
export const INBOX_KINDS: InboxKind[] = ["handover", "sales_request", "contact", "unanswered"];

export interface Waiting {
  inbox: Backlog;
  approvals: Backlog;
  unknown: Backlog;
  webhooks: Backlog;
  /** The inbox's open items, for each built-in that has some. */
  kinds: Map<InboxKind, Backlog>;
}

export async function countWaiting(desk: Desk): Promise<Waiting> {
  const kinds = new Map<InboxKind, Backlog>();
  for (const kind of INBOX_KINDS) {
    const backlog = await desk.inbox.backlog(kind);
    if (backlog.count > 0) {
      kinds.set(kind, backlog);
    }
  }
  // SQLite answers on the event loop, so visitors' calls are let in between two parts of a page.
  await setImmediate();
  const open = [...kinds.values()];
  const times = open.flatMap(({ oldestAt }) => oldestAt ?? []);
  const waiting = {
    inbox: {
      count: open.reduce((total, { count }) => total + count, 0),
      isPartial: open.some(({ isPartial }) => isPartial),
      oldestAt: times.length > 0 ? Math.min(...times) : undefined,
    },
    approvals: await desk.callBacklog("needs_confirmation"),
    unknown: await desk.callBacklog("unknown"),
    webhooks: await desk.webhooks.backlog(),
    kinds,
  };
  await setImmediate();
  return waiting;
}
