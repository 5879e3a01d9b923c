// The conversation's line to staff. It tells the endpoint what was said, where that is kept, and
// brings back what a person wrote. It asks by itself only while staff may be writing.
import type { Outcome } from "../../core/types.js";
import { STAFF_POLL_MS, TOLD_ENTRIES, TOLD_LENGTH } from "../limits.js";
import type { Link } from "../link.js";
import type { ClientEvent, Standing } from "../types.js";
import { ignore } from "../waiting.js";
import { type Conversation, hasWork } from "./conversation.js";

/** What `POST /conversation` answers. */
interface News extends Standing {
  messages: { seq: number; text: string; by?: string }[];
}

export class StaffLine {
  readonly #link: Link;
  readonly #conversation: Conversation;
  /** A call has just reached staff, and the endpoint has yet to be told the conversation. */
  #isOwed = false;
  #isFollowing = false;

  constructor(link: Link, conversation: Conversation) {
    this.#link = link;
    this.#conversation = conversation;
  }

  standing(state = this.#conversation.read()): Standing {
    const { conversation } = this.#link.session;
    const isHeld = Boolean(conversation && state.isHeld);
    const hasReached = isHeld || state.told !== undefined || this.#isOwed;
    const isOpen = Boolean(conversation && (conversation.isOpen || state.isOpen));
    return { isKept: conversation?.keepsAll || hasReached, isOpen, isHeld };
  }

  /** A handover, or a call that waits for staff, brings its conversation along. */
  note({ tool, status, confirmBy }: Outcome): void {
    const link = this.#link;
    const isHandover =
      link.tool(tool)?.builtin === "handover" && ["done", "running", "unknown"].includes(status);
    if (link.session.conversation && (isHandover || confirmBy === "staff")) {
      link.session.conversation.isOpen = true;
      this.#isOwed = true;
      this.follow();
    }
  }

  async follow(): Promise<void> {
    const link = this.#link;
    if (!this.#isFollowing) {
      this.#isFollowing = true;
      while (!link.closing.aborted && this.standing().isOpen) {
        await (globalThis.document?.hidden || this.catchUp());
        await link.pause(STAFF_POLL_MS);
      }
      this.#isFollowing = false;
    }
  }

  /** Takes the messages that wait, if there may be any. It never rejects. */
  async catchUp(): Promise<void> {
    await (this.standing().isOpen && this.exchange().catch(ignore));
  }

  /** Sends what is new and takes what has come, unless there can be neither. */
  async exchange(): Promise<void> {
    const link = this.#link;
    const { session, store } = link;
    if (!session.conversation) {
      return;
    }
    const before = this.#conversation.read();
    const { id, transcript, told = 0, heard } = before;
    const { isKept, isOpen: mayHaveNews } = this.standing(before);
    const from = Math.max(told, transcript.length - TOLD_ENTRIES);
    const said = (isKept ? transcript.slice(from) : []).map((entry) => ({
      type: entry.type,
      text: "text" in entry ? entry.text.slice(0, TOLD_LENGTH) : entry.outcome.key,
    }));
    if (!(said[0] || mayHaveNews)) {
      return;
    }
    const { token } = session;
    const body = { conversation: id, from, said, heard, isRelayed: !link.options.model };
    const news = await link.ask<News>("/conversation", { token, body });
    const { isOpen, isHeld } = news;
    session.conversation.isOpen = isOpen;

    const take = () => {
      const events: ClientEvent[] = [];
      this.#conversation.edit(token, (state) => {
        // A conversation that was empty had no lasting id. Any other may have been reset meanwhile.
        if (isKept && news.isKept && (state.id === id || !transcript[0])) {
          state.told = transcript.length;
        }
        this.#isOwed &&= !isKept;
        if (isHeld === !state.isHeld) {
          events.push({ type: "hold", isHeld });
        }
        Object.assign(state, { isOpen, isHeld });
        for (const { seq, ...message } of news.messages) {
          // Another tab, or another request of this one, may have brought it first.
          if (seq > (state.heard ?? 0)) {
            const entry = { type: "staff", ...message } as const;
            // A person's message is for the visitor to answer, and not for the model.
            state.isStopped ||= !hasWork(link, state);
            state.heard = seq;
            state.told ??= 0;
            state.transcript.push(entry);
            state.inbox.push({
              label: "what a person on our team told the visitor",
              data: message,
            });
            events.push(entry);
          }
        }
      });
      for (const event of events) {
        link.announce(event);
      }
    };
    // Most answers change nothing, and need no lock.
    if (
      said[0] ||
      this.#isOwed ||
      news.messages[0] ||
      isHeld !== before.isHeld ||
      isOpen !== before.isOpen
    ) {
      await (store.isLocked ? take() : store.lock(take, Infinity));
    }
  }
}
