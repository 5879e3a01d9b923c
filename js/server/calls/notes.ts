import type { Entry } from "../../core/life.js";
import type { Requester } from "../sessions/caller.js";
import type { CallContext } from "./context.js";
import { entryOf, isOpen } from "./record.js";
import { mayJournal, refusalDetails } from "./refusals.js";
import { callByKey } from "./repeats.js";

/** Journals an attempt at a card that leaves its call waiting, within the quota on refusals. */
export function noteAttempt(
  context: CallContext,
  requester: Requester,
  key: string,
  entry: Entry,
  argumentsText: string,
): Promise<void> {
  return context.store.write(async (transaction) => {
    const { call } = await callByKey(transaction.db, requester, key);
    const { tool } = call.row;
    if (isOpen(call) && (await mayJournal(context, transaction, requester, "server", tool))) {
      transaction.append(entryOf(call, entry, refusalDetails(context, tool, argumentsText)));
    }
  });
}
