// Sends the transcript to an endpoint that keeps it, and fetches what staff wrote. It polls only
// while staff may be writing.
import type { Outcome } from "../../core/types.js";
import type { Connection } from "../connection.js";
import { SENT_ENTRIES, SENT_LENGTH, STAFF_POLL_MAX_MS, STAFF_POLL_MIN_MS } from "../limits.js";
import type { Notebook } from "../notes.js";
import type { ClientEvent, Standing } from "../types.js";
import { ignore } from "../waiting.js";
import type { Conversation } from "./conversation.js";
import { type Change, staffChanged, staffWrote } from "./state.js";

/** What `POST /conversation` answers. */
interface StaffUpdate extends Standing {
  messages: { seq: number; text: string; by?: string }[];
}

export class StaffChannel {
  readonly #connection: Connection;
  readonly #conversation: Conversation;
  readonly #notes: Notebook;
  /** A call has just reached staff, and the endpoint has yet to be sent the transcript. */
  #mustSend = false;
  #isFollowing = false;
  /** When either side last wrote, or else when the page was opened. */
  #activeAt = Date.now();

  constructor(connection: Connection, conversation: Conversation, notes: Notebook) {
    this.#connection = connection;
    this.#conversation = conversation;
    this.#notes = notes;
  }

  standing({ staff } = this.#conversation.read()): Standing {
    const { conversation } = this.#connection.session;
    const isHeld = Boolean(conversation && staff.isHeld);
    const hasReachedStaff = isHeld || staff.sent !== undefined || this.#mustSend;
    const isOpen = Boolean(conversation && (conversation.isOpen || staff.isOpen));
    return { isKept: conversation?.keepsAll || hasReachedStaff, isOpen, isHeld };
  }

  /** After a handover, or a call that waits for staff, sends the transcript and starts polling. */
  note({ tool, status, confirmBy }: Outcome): void {
    const connection = this.#connection;
    const isHandover =
      connection.tool(tool)?.builtin === "handover" &&
      ["done", "running", "unknown"].includes(status);
    if (connection.session.conversation && (isHandover || confirmBy === "staff")) {
      connection.session.conversation.isOpen = true;
      this.#mustSend = true;
      this.follow();
    }
  }

  /** Polls while staff may write, less often as the chat grows quiet. */
  async follow(): Promise<void> {
    const connection = this.#connection;
    if (!this.#isFollowing) {
      this.#isFollowing = true;
      let polledAt = 0;
      while (!connection.closing.aborted && this.standing().isOpen) {
        const pause = Math.min((Date.now() - this.#activeAt) / 20, STAFF_POLL_MAX_MS);
        if (!globalThis.document?.hidden && Date.now() >= polledAt + pause) {
          polledAt = Date.now();
          await this.catchUp();
        }
        await connection.pause(STAFF_POLL_MIN_MS);
      }
      this.#isFollowing = false;
    }
  }

  /** Fetches staff's new messages, if there may be any. It never rejects. */
  async catchUp(): Promise<void> {
    await (this.standing().isOpen && this.sync().catch(ignore));
  }

  /** Sends the new transcript entries and fetches staff's messages, unless there can be neither. */
  async sync(): Promise<void> {
    const connection = this.#connection;
    const { session, storage } = connection;
    if (!session.conversation) {
      return;
    }
    const before = this.#conversation.read();
    const { id, transcript, staff } = before;
    const { isKept, isOpen: mayHaveNews } = this.standing(before);
    const from = Math.max(staff.sent ?? 0, transcript.length - SENT_ENTRIES);
    const said = (isKept ? transcript.slice(from) : []).map((entry) => ({
      type: entry.type,
      text: "text" in entry ? entry.text.slice(0, SENT_LENGTH) : entry.outcome.key,
    }));
    if (!(said[0] || mayHaveNews)) {
      return;
    }
    const { token } = session;
    const isRelayed = !connection.options.model;
    const body = { conversation: id, from, said, heard: staff.received, isRelayed };
    const update = await connection.ask<StaffUpdate>("/conversation", { token, body });
    const { isOpen, isHeld } = update;
    session.conversation.isOpen = isOpen;

    // Most answers change nothing, and need no lock.
    const hasMessages = said[0] || update.messages[0] || this.#mustSend;
    if (hasMessages || isHeld !== staff.isHeld || isOpen !== staff.isOpen) {
      this.#activeAt = Date.now();
      await storage.whileLocked(() => {
        // A conversation that was empty had no lasting id. Any other may have been reset meanwhile.
        const isSame = this.#conversation.read().id === id || !transcript[0];
        this.#mustSend &&= !isKept;
        const isStored = isKept && update.isKept && isSame;
        this.#store(token, update, isStored ? transcript.length : undefined);
      });
      // Polling stops in a chat that has gone quiet, and a new message starts it again.
      void this.follow();
    }
  }

  /** Stores the endpoint's answer. `sent` is how many transcript entries it now has. */
  #store(token: string, { isOpen, isHeld, messages }: StaffUpdate, sent: number | undefined): void {
    const connection = this.#connection;
    const { staff } = this.#conversation.read();
    const events: ClientEvent[] = isHeld === !staff.isHeld ? [{ type: "hold", isHeld }] : [];
    const changes: Change[] = [];
    for (const { seq, ...message } of messages) {
      // Another tab, or another request of this one, may have brought it first.
      if (seq > (staff.received ?? 0)) {
        const entry = { type: "staff", ...message } as const;
        changes.push(staffWrote(connection.session, seq, entry));
        events.push(entry);
      }
    }
    const counted = sent !== undefined && { sent };
    this.#conversation.edit(token, ...changes, staffChanged({ isOpen, isHeld, ...counted }));
    if (staff.isHeld && !isHeld) {
      const { transcript } = this.#conversation.read();
      this.#notes.addHandBack(transcript.filter(({ type }) => type !== "call").length);
    }
    for (const event of events) {
      connection.announce(event);
    }
  }
}
