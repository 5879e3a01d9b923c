// Remembered facts go before a conversation's first message, as they stood when it began: some
// providers refuse a history whose start has changed.
import type { Message } from "../../../core/wire-types.js";
import { ownerName, type Requester } from "../../sessions/caller.js";
import type { ModelRequest } from "../plugin.js";
import type { RelayNeeds } from "./needs.js";

const LABEL = "remembered facts";

/** When the conversation began. The time is kept in a counter's row, which expires by itself. */
async function conversationStart(
  { store, limits }: RelayNeeds,
  requester: Requester,
  conversation: string,
  restart: boolean,
): Promise<number> {
  const row = {
    name: `${ownerName(requester)} conversation ${conversation}`,
    count: Date.now() + 1,
    expires_at: Date.now() + limits.sessionMs,
  };
  const { count } = await store.write(({ db }) =>
    db
      .insertInto("callgate_counters")
      .values(row)
      .onConflict((conflict) =>
        conflict.column("name").doUpdateSet(restart ? row : { expires_at: row.expires_at }),
      )
      .returning("count")
      .executeTakeFirstOrThrow(),
  );
  return count;
}

/** The messages to put before the page's. With no id, a conversation starts at a lone message. */
export async function memoryMessages(
  needs: RelayNeeds,
  { requester, format, messages, conversation }: ModelRequest,
): Promise<Message[]> {
  const { gate, recall } = needs;
  if (!recall) {
    return [];
  }
  const restart = conversation === undefined && messages.length === 1;
  const id = conversation ?? requester.sessionId;
  const facts = await recall(requester, await conversationStart(needs, requester, id, restart));
  return facts.length > 0 ? gate.userMessages(format, [], { label: LABEL, data: facts }) : [];
}
