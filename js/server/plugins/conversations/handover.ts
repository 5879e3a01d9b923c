import type { Execution } from "../../calls/runner.js";
import type { Services } from "../../services.js";
import type { Database } from "../../store/connection.js";
import type { Plugin } from "../plugin.js";
import { keepConversation, threadOf } from "./threads.js";

const NEXT =
  "Tell the visitor that their request is with the team, that nobody has joined yet, and that a " +
  "person will answer later. Promise no time.";
const ASK =
  " The team cannot reach the visitor if they leave: ask for an email address or phone number";

/** Whether staff can reach the visitor. A signed-in one always can be, through the site. */
async function isReachable(db: Database, { sessionId, userId }: Execution): Promise<boolean> {
  if (userId !== null) {
    return true;
  }
  const sessions = (await threadOf(db, sessionId))?.sessions ?? [sessionId];
  const left = db.selectFrom("callgate_inbox").select("kind").where("session_id", "in", sessions);
  return (await left.execute()).some(({ kind }) => kind === "contact");
}

export function handoverPlugin({ gate }: Services): Plugin {
  function askFor({ audience }: Execution): string {
    const tool = gate.offers(audience).find(({ name }) => gate.tool(name)?.builtin === "contact");
    return tool ? `${ASK}, and once they give it call ${tool.name}.` : `${ASK}.`;
  }

  return {
    runner(tool, builtin) {
      if (tool.builtin !== "handover" || !builtin || !("transact" in builtin)) {
        return undefined;
      }
      return {
        async transact(call, transaction) {
          const result = await builtin.transact(call, transaction);
          await keepConversation(transaction.db, call.sessionId, { handed_over: 1 });
          const reachable = await isReachable(transaction.db, call);
          return { ...Object(result), reachable, next: reachable ? NEXT : NEXT + askFor(call) };
        },
      };
    },
    awaitsStaff: ({ sessionId }, { db }) => keepConversation(db, sessionId),
  };
}
