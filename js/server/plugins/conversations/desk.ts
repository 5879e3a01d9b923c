import { refuseUnknownKeys } from "../../../core/options.js";
import { expectMember, readStaffName } from "../../calls/requests.js";
import { EndpointError } from "../../errors.js";
import { staffEntry } from "../../journal/entry.js";
import type { Services } from "../../services.js";
import type { Database } from "../../store/connection.js";
import { digestOf, randomId } from "../../store/digest.js";
import type { Transaction } from "../../store/transaction.js";
import type { ConversationEntry, StaffConversations } from "../../types.js";
import { type Kept, keptOf } from "../kept-call.js";
import { CONVERSATION_LIMITS } from "./limits.js";
import { addLines, storable } from "./lines.js";
import { type ConversationSummary, type Listing, listConversations } from "./list.js";
import { type Privacy, readThread } from "./reading.js";
import { isOpen, isUnfinished, openHandover, type Thread, threadOf } from "./threads.js";

/** Who has a conversation, and whether staff can write in it. */
export interface Standing {
  user: string | undefined;
  /** Every session of the conversation. */
  sessions: string[];
  /** Its handover, until that is marked as handled. */
  handover: Kept | undefined;
  heldUntil: number | undefined;
  /** Whether a message of staff would reach the visitor's chat, now or on their return. */
  canWrite: boolean;
}

/** The journal's words for what staff do here. The message itself is not journaled. */
export const CONVERSATION_ACTS = {
  wrote: "Wrote to a visitor.",
  handedBack: "Handed a conversation back to the assistant.",
};

function readSession(session: unknown): string {
  expectMember(typeof session === "string", "session", "a session's id");
  return session;
}

async function findThread(db: Database, session: string): Promise<Thread> {
  const thread = await threadOf(db, readSession(session));
  if (!thread) {
    const message = "No conversation is kept for that session.";
    throw new EndpointError(404, "unknown_conversation", message);
  }
  return thread;
}

/** Holds a thread until a time, or with 0 hands it back, and journals who did. */
async function hold(transaction: Transaction, { own }: Thread, by: string, until: number) {
  await transaction.db
    .updateTable("callgate_conversations")
    .set({ held_until: until, handed_over: 1 })
    .where("thread", "=", own.thread)
    .execute();
  const reason = CONVERSATION_ACTS[until > 0 ? "wrote" : "handedBack"];
  const visitor = { session: own.session_id, user: own.user_id ?? undefined };
  transaction.append(staffEntry({ by, reason, ...visitor }));
}

export class ConversationDesk implements StaffConversations {
  readonly #needs: Services;

  constructor(needs: Services) {
    this.#needs = needs;
  }

  async conversation(
    session: string,
    options: { personal?: boolean } = {},
  ): Promise<ConversationEntry[]> {
    refuseUnknownKeys("the options of a conversation", options, ["personal"]);
    // A reply that has just ended may still wait for its commit.
    await this.#needs.store.write(async () => {});
    return this.entries(session, options.personal === true);
  }

  /** `conversation` without its wait for pending writes, for a page that polls. */
  async entries(session: string, isPersonal: boolean): Promise<ConversationEntry[]> {
    const { db } = this.#needs.store;
    const thread = await threadOf(db, readSession(session));
    return thread ? readThread(db, thread, this.#privacy(isPersonal)) : [];
  }

  async reply(session: string, message: { by: string; text: string; key?: string }): Promise<void> {
    refuseUnknownKeys("a reply", message, ["by", "text", "key"]);
    const { store, limits } = this.#needs;
    const { lineLength } = CONVERSATION_LIMITS;
    const { text: given, key = randomId() } = message ?? {};
    const by = storable(readStaffName(message?.by));
    const text = typeof given === "string" ? given.replace(/\r\n?/g, "\n").trim() : "";
    expectMember(text !== "" && text.length <= lineLength, "text", `1 to ${lineLength} characters`);
    expectMember(typeof key === "string", "key", "a string");

    await store.write(async (transaction) => {
      const { db } = transaction;
      const thread = await findThread(db, session);
      const id = digestOf(session, "staff", key, text);
      const stored = db.selectFrom("callgate_lines").select("id").where("id", "=", id);
      if (!(await stored.executeTakeFirst())) {
        await addLines(db, thread, [
          { id, speaker: "staff", source: "server", text: storable(text), written_by: by },
        ]);
        await hold(transaction, thread, by, Date.now() + limits.staffSilenceMs);
      }
    });
    await this.markSeen(session);
  }

  async handBack(session: string, signature: { by: string }): Promise<void> {
    refuseUnknownKeys("a hand-back", signature, ["by"]);
    const by = storable(readStaffName(signature?.by));
    await this.#needs.store.write(async (transaction) => {
      const thread = await findThread(transaction.db, session);
      if (thread.heldUntil !== undefined) {
        await hold(transaction, thread, by, 0);
      }
    });
  }

  /** Undefined if no conversation is stored for the session. */
  async standing(session: string): Promise<Standing | undefined> {
    const { db } = this.#needs.store;
    const thread = await threadOf(db, session);
    if (!thread) {
      return undefined;
    }
    const { own, sessions, heldUntil } = thread;
    const handover = await openHandover(db, thread);
    const live = await db
      .selectFrom("callgate_sessions")
      .select("session_id")
      .where("session_id", "in", sessions)
      .where("expires_at", ">", Date.now())
      .executeTakeFirst();
    const mayReturn =
      live !== undefined || own.user_id !== null || (await isUnfinished(db, thread));
    return {
      user: own.user_id ?? undefined,
      sessions,
      handover: handover && keptOf(handover),
      heldUntil,
      canWrite: mayReturn && (await isOpen(db, thread)),
    };
  }

  /** Those of the sessions whose conversation is kept. */
  async keptAmong(sessions: (string | undefined)[]): Promise<Set<string>> {
    const rows = await this.#needs.store.db
      .selectFrom("callgate_conversations")
      .select("session_id")
      // An empty list is no valid SQL.
      .where("session_id", "in", ["", ...sessions.map((session) => session ?? "")])
      .execute();
    return new Set(rows.map((row) => row.session_id));
  }

  list(listing: Listing, isPersonal: boolean): Promise<ConversationSummary[]> {
    return listConversations(this.#needs.store.db, listing, this.#privacy(isPersonal));
  }

  /** Notes that staff have seen all that was said so far. It writes only if something was new. */
  async markSeen(session: string): Promise<void> {
    const { store } = this.#needs;
    const thread = await threadOf(store.db, session);
    const unseen =
      thread &&
      (await store.db
        .selectFrom("callgate_lines")
        .select(({ fn }) => fn.max("seq").as("seq"))
        .where("session_id", "in", thread.sessions)
        .where("seq", ">", thread.seen)
        .executeTakeFirst());
    if (unseen?.seq) {
      await store.write(({ db }) =>
        db
          .updateTable("callgate_conversations")
          .set({ seen: unseen.seq })
          .where("session_id", "=", session)
          .execute(),
      );
    }
  }

  #privacy(isPersonal: boolean): Privacy {
    const { gate, mask } = this.#needs;
    return {
      mask: isPersonal ? undefined : mask,
      isBuiltin: (tool) => gate.tool(tool ?? "")?.builtin !== undefined,
    };
  }
}
