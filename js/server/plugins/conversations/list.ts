// The conversations that are kept, as staff look through them.
import { setImmediate } from "node:timers/promises";
import type { Needle } from "../../journal/needle.js";
import type { Database } from "../../store/connection.js";
import type { ConversationRow } from "../../store/tables.js";
import { CONVERSATION_LIMITS } from "./limits.js";
import { type Privacy, shownTexts } from "./reading.js";
import { type Thread, threadOf } from "./threads.js";

export interface ConversationSummary {
  session: string;
  user: string | undefined;
  activeAt: number;
  isHandedOver: boolean;
  isHeld: boolean;
  /** The visitor's first message. */
  opening: string | undefined;
  /** A line that holds what was searched for. */
  match: string | undefined;
  /** The visitor's messages that no member of staff has seen. */
  unread: number;
}

export interface Listing {
  offset: number;
  limit: number;
  search?: Needle | undefined;
}

/** The latest active first. With a search, only those that may match. */
async function* rowsByActivity(db: Database, search?: Needle): AsyncGenerator<ConversationRow> {
  const { scanRows } = CONVERSATION_LIMITS;
  const latest = db
    .selectFrom("callgate_conversations")
    .selectAll()
    .orderBy("active_at", "desc")
    .orderBy("session_id", "desc")
    .limit(scanRows);
  for (let rows = await latest.execute(); rows[0]; await setImmediate()) {
    const sessions = rows.map((row) => row.session_id);
    const lines = db
      .selectFrom("callgate_lines")
      .select("session_id")
      .where("session_id", "in", sessions);
    const found = search && (await lines.where(search.narrow("text")).distinct().execute());
    yield* rows.filter((row) => found?.some((line) => line.session_id === row.session_id) ?? true);

    const { active_at, session_id } = rows.at(-1) as ConversationRow;
    rows = await latest
      .where(({ eb, refTuple, tuple }) =>
        eb(refTuple("active_at", "session_id"), "<", tuple(active_at, session_id)),
      )
      .execute();
  }
}

async function summaryOf(db: Database, thread: Thread, privacy: Privacy, search?: Needle) {
  const lines = db.selectFrom("callgate_lines").where("session_id", "in", thread.sessions);
  const visitors = lines.where("speaker", "=", "user");
  const first = await visitors.select("text").orderBy("seq").limit(1).executeTakeFirst();
  const found = search
    ? await lines
        .select("text")
        .where("speaker", "<>", "call")
        .where(search.narrow("text"))
        .orderBy("seq")
        .limit(CONVERSATION_LIMITS.scanRows)
        .execute()
    : [];
  const { unread } = await visitors
    .select(db.fn.countAll<number>().as("unread"))
    .where("seq", ">", thread.seen)
    .executeTakeFirstOrThrow();

  // The search reads what is shown, so that it cannot reveal a hidden value.
  const texts = [first?.text ?? "", ...found.map(({ text }) => text)];
  const [opening, ...shown] = await shownTexts(db, thread, texts, privacy);
  return {
    session: thread.own.session_id,
    user: thread.own.user_id ?? undefined,
    activeAt: thread.activeAt,
    isHandedOver: thread.isHandedOver,
    isHeld: thread.heldUntil !== undefined,
    opening: first && opening,
    match: shown.find((text) => search?.isIn(text)),
    unread,
  };
}

/** A conversation that went on in another session is listed once. */
export async function listConversations(
  db: Database,
  { offset, limit, search }: Listing,
  privacy: Privacy,
): Promise<ConversationSummary[]> {
  const threads = new Set<string>();
  const summaries: ConversationSummary[] = [];
  for await (const row of rowsByActivity(db, search)) {
    // Without a search, each thread counts, so those of earlier pages need not be read.
    if (threads.has(row.thread) || (threads.add(row.thread).size <= offset && !search)) {
      continue;
    }
    const thread = await threadOf(db, row.session_id);
    const summary = thread && (await summaryOf(db, thread, privacy, search));
    if (summary && (!search || summary.match !== undefined)) {
      summaries.push(summary);
    }
    if (summaries.length === limit + (search ? offset : 0)) {
      break;
    }
    await setImmediate();
  }
  return summaries.slice(search ? offset : 0);
}
