// Stores conversations, and carries staff's messages to the page through `POST /conversation`, in
// which the page also reports what its visitor said. The relay adds what the model said, and calls no
// model while staff hold the conversation. All state is in the database, so any instance can answer.
import { PERIODS } from "../../config/limits.js";
import { readJson } from "../../http/body.js";
import { type Answer, type Exchange, json, requesterOf } from "../../http/route.js";
import type { CarrierParts } from "../../internals.js";
import { isEmail } from "../../journal/needle.js";
import type { Requester } from "../../sessions/caller.js";
import { quotasOf } from "../../sessions/proxies.js";
import type { Database } from "../../store/connection.js";
import { takeQuota } from "../../store/counters.js";
import { randomId } from "../../store/digest.js";
import { dayOf } from "../../store/model-use.js";
import type { ModelRequest, Plugin } from "../plugin.js";
import { CONVERSATION_LIMITS } from "./limits.js";
import { addLines, type Line, storable } from "./lines.js";
import { latestWords, type PageReport, readPageReport } from "./page-report.js";
import {
  expectsStaff,
  isForStaff,
  keepConversation,
  messagesAfter,
  reopenHandover,
  resumeThread,
  type Thread,
  threadOf,
} from "./threads.js";

const SITE_BYTES = "site conversation bytes";

export function conversationsPlugin(keepsAll: boolean, parts: CarrierParts): Plugin {
  const { store, limits, sessions, report } = parts;
  /** The day on which the owner was last warned that the site's budget was spent. */
  let warned = "";

  async function isWithinBudget(db: Database, requester: Requester, lines: Line[]) {
    const { rowBytes } = CONVERSATION_LIMITS;
    const bytes = lines.reduce((sum, { text }) => sum + Buffer.byteLength(text) + rowBytes, 0);
    const periodMs = PERIODS.day;
    const own = { name: "conversation bytes", periodMs, limit: limits.conversationBytesPerDay };
    const site = { name: SITE_BYTES, periodMs, limit: limits.siteConversationBytesPerDay };
    const spent = await takeQuota(db, [...quotasOf(requester, limits, own), site], bytes);
    if (spent?.name === SITE_BYTES && warned !== dayOf(Date.now())) {
      warned = dayOf(Date.now());
      const limit = `limits.siteConversationBytesPerDay (${site.limit})`;
      report(new Error(`No more of today's conversations is kept, at ${limit}.`), "conversation");
    }
    return !spent;
  }

  /** The daily budget does not apply while staff hold the conversation. `CONVERSATION_LIMITS.lines` does. */
  async function record(db: Database, requester: Requester, lines: Line[], page?: string) {
    const isHeld = (await threadOf(db, requester.sessionId))?.heldUntil !== undefined;
    if (isHeld || (await isWithinBudget(db, requester, lines))) {
      await keepConversation(db, requester.sessionId, page ? { page } : {});
      const thread = await threadOf(db, requester.sessionId);
      if (thread) {
        const concernsStaff = await isForStaff(db, thread);
        const added = await addLines(db, thread, lines);
        if (concernsStaff && added.some(({ speaker }) => speaker === "user")) {
          await reopenHandover(db, thread);
        }
      }
    }
  }

  /** After a page's first report, the relay stores the model's replies, so the page's copies are dropped. */
  function recordReport(requester: Requester, { conversation, lines, isRelayed }: PageReport) {
    return store.write(async ({ db }) => {
      const page = (await threadOf(db, requester.sessionId))?.own.page;
      const relayStoresReplies = isRelayed && page === conversation;
      const news = lines.filter(({ speaker }) => !(relayStoresReplies && speaker === "assistant"));
      await record(db, requester, news, conversation);
    });
  }

  /** Records which of staff's messages the page has received, and gives it the others. */
  async function deliver(thread: Thread, { heard = thread.own.heard }: PageReport) {
    const waiting = await messagesAfter(store.db, thread, Math.min(heard, thread.own.heard));
    const received = waiting.findLast(({ seq }) => seq <= heard)?.seq;
    if (received !== undefined && received > thread.own.heard) {
      await store.write(({ db }) =>
        keepConversation(db, thread.own.session_id, { heard: received }),
      );
    }
    return waiting
      .filter(({ seq }) => seq > heard)
      .map(({ seq, text, written_by }) => {
        // Some sites know their staff by an email address, which is not the visitor's to have.
        const by = written_by && !isEmail(written_by) ? written_by : undefined;
        return { seq, text, by };
      });
  }

  async function serve(exchange: Exchange): Promise<Answer> {
    const requester = await requesterOf(sessions, exchange, { isPolling: true });
    const { sessionId } = requester;
    const sent = readPageReport(sessionId, await readJson(exchange.request, limits.bodyBytes));
    let thread = await threadOf(store.db, sessionId);
    const isKept = keepsAll || thread !== undefined;
    if (isKept && sent.lines.length > 0) {
      // A guest who writes to staff is not idle.
      await requesterOf(sessions, exchange);
      await recordReport(requester, sent);
      thread = await threadOf(store.db, sessionId);
    }
    return json({
      isKept,
      isOpen: thread !== undefined && (await expectsStaff(store.db, thread)),
      isHeld: thread?.heldUntil !== undefined,
      messages: thread ? await deliver(thread, sent) : [],
    });
  }

  function isReported({ conversation }: ModelRequest, thread: Thread | undefined): boolean {
    return conversation !== undefined && thread?.own.page === conversation;
  }

  return {
    routes: [{ method: "POST", path: "/conversation", serve }],

    async describe(requester, previousId) {
      const thread = await resumeThread(store, requester, previousId);
      return {
        conversation: { keepsAll, isOpen: thread ? await expectsStaff(store.db, thread) : false },
      };
    },

    async silences(asked) {
      const thread = await threadOf(store.db, asked.requester.sessionId);
      const isHeld = thread?.heldUntil !== undefined;
      // If the page has not reported this conversation, the visitor's words come from the request.
      const lines = (keepsAll || isHeld) && !isReported(asked, thread) ? latestWords(asked) : [];
      if (lines.length > 0) {
        await store.write(({ db }) => record(db, asked.requester, lines));
      }
      return isHeld;
    },

    async hear({ reply, ...asked }) {
      if (reply.text.trim() === "") {
        return;
      }
      const text = storable(reply.text);
      const line: Line = { id: randomId(), speaker: "assistant", source: "server", text };
      // The write is queued before anything is awaited, so that it precedes what the page does next.
      await store.write(async ({ db }) => {
        if (keepsAll || isReported(asked, await threadOf(db, asked.requester.sessionId))) {
          await record(db, asked.requester, [line]);
        }
      });
    },
  };
}
