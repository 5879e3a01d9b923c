// What a stranger can make the server write is bounded: a refusal or a browser's report keeps only
// the start of its text, and past a quota only a count.

import type { Entry } from "../../core/life.js";
import { PERIODS } from "../config/limits.js";
import { refusalPointers, withoutCode } from "../journal/personal.js";
import { prefixOf } from "../journal/text.js";
import type { Requester } from "../sessions/caller.js";
import { increment, takeQuota } from "../store/counters.js";
import type { Transaction } from "../store/transaction.js";
import type { CallContext } from "./context.js";
import { type Details, entryOf, isOpen, type StoredCall } from "./record.js";
import { callByKey } from "./repeats.js";

const OVERFLOW = "overflow ";

/**
 * Whether there is room to journal one more. If not, it is counted. Reports have quotas of their
 * own, so that they cannot crowd out the server's refusals.
 */
export async function mayJournal(
  { limits, gate }: CallContext,
  { db }: Transaction,
  { bucket }: Requester,
  source: "server" | "client",
  name: string,
): Promise<boolean> {
  const spent = await takeQuota(db, [
    { name: `${bucket} refusals ${source}`, periodMs: PERIODS.hour, limit: limits.refusalsPerHour },
    { name: `site refusals ${source}`, periodMs: PERIODS.day, limit: limits.siteRefusalsPerDay },
  ]);
  if (spent) {
    const counter = `${OVERFLOW}${source} ${gate.tool(name) ? name : ""}`;
    await increment(db, counter, Date.now() + PERIODS.minute);
  }
  return !spent;
}

/** What is journaled of a refused call's arguments. */
export function refusalDetails({ limits, gate }: CallContext, name: string, text: string): Details {
  const tool = gate.tool(name);
  const kept = prefixOf(text, limits.refusalBytes);
  return {
    arguments: withoutCode(tool, kept),
    personal: refusalPointers(gate, tool, kept),
    truncated: kept.length < text.length || undefined,
  };
}

/** Journals an attempt at a card that leaves its call waiting, within the quota on refusals. */
export async function journalAttempt(
  context: CallContext,
  transaction: Transaction,
  requester: Requester,
  call: StoredCall,
  entry: Entry,
  argumentsText: string,
): Promise<void> {
  const { tool } = call.row;
  if (isOpen(call) && (await mayJournal(context, transaction, requester, "server", tool))) {
    transaction.append(entryOf(call, entry, refusalDetails(context, tool, argumentsText)));
  }
}

/** `journalAttempt`, in a transaction of its own. */
export function noteAttempt(
  context: CallContext,
  requester: Requester,
  key: string,
  entry: Entry,
  argumentsText: string,
): Promise<void> {
  return context.store.write(async (transaction) => {
    const { call } = await callByKey(transaction.db, requester, key);
    await journalAttempt(context, transaction, requester, call, entry, argumentsText);
  });
}

/** Moves into the journal the counts that are due by the time `until`. */
export async function journalOverflow(transaction: Transaction, until: number): Promise<void> {
  const counters = await transaction.db
    .deleteFrom("callgate_counters")
    .where("expires_at", "<=", until)
    .where("name", "like", `${OVERFLOW}%`)
    .returningAll()
    .execute();
  for (const { name, count } of counters) {
    const [, source = "", tool] = name.split(" ");
    const note = JSON.stringify({ count });
    transaction.append({ event: "overflow", source, tool: tool || null, note });
  }
}
