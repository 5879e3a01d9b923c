// Contacts, sales requests, handovers and unanswered questions.
import type { InboxKind } from "../../server/builtins/inbox.js";
import { staffEntry } from "../../server/journal/entry.js";
import type { Database } from "../../server/store/connection.js";
import type { InboxRow } from "../../server/store/tables.js";
import { type Html, html } from "../html.js";
import {
  argumentList,
  badge,
  callerLink,
  card,
  cardPage,
  foreign,
  objectIn,
  pageWindow,
  postForm,
  shownArguments,
  tabs,
} from "../parts.js";
import { type Page, Refusal, readNumber, type Sequel, type StaffView } from "../view.js";
import { INBOX_ITEM, type Waiting } from "../waiting.js";

const KINDS: InboxKind[] = ["handover", "sales_request", "contact", "unanswered"];

interface Item {
  /** The latest row, and how many it stands for. */
  row: InboxRow;
  count: number;
  /** How to reach the person, if they left their details. */
  contact: InboxRow | undefined;
}

function contactOf(db: Database, row: InboxRow): Promise<InboxRow | undefined> {
  return db
    .selectFrom("callgate_inbox")
    .selectAll()
    .where(row.user_id === null ? "session_id" : "user_id", "=", row.user_id ?? row.session_id)
    .where("kind", "=", "contact")
    .orderBy("created_at", "desc")
    .limit(1)
    .executeTakeFirst();
}

/** The most repeated first, then the newest. Call ids start with their time. */
async function readItems(view: StaffView, kind: InboxKind, isHandled: boolean): Promise<Item[]> {
  const { db } = view.site.runtime.store;
  const { offset, limit } = pageWindow(view);
  const latest = db
    .selectFrom("callgate_inbox")
    .select(({ fn }) => [fn.max("call_id").as("id"), fn.countAll<number>().as("count")])
    .where("kind", "=", kind)
    .where("handled_at", isHandled ? "is not" : "is", null)
    .groupBy(INBOX_ITEM);
  const rows = await db
    .selectFrom(latest.as("latest"))
    .innerJoin("callgate_inbox", "call_id", "latest.id")
    .selectAll()
    .orderBy("count", "desc")
    .orderBy("created_at", "desc")
    .orderBy("call_id")
    .limit(limit)
    .offset(offset)
    .execute();

  const needsContact = kind === "handover" || kind === "sales_request";
  return Promise.all(
    rows.map(async (row) => ({
      row,
      count: row.count,
      contact: needsContact ? await contactOf(db, row) : undefined,
    })),
  );
}

function itemCard(view: StaffView, kind: InboxKind, { row, count, contact }: Item): Html {
  const words = view.words.inbox;
  const text = shownArguments(view, row);
  const { question, urgency, ...others } = objectIn(text) ?? {};
  const isQuestion = kind === "unanswered" && typeof question === "string";
  const isHandled = row.handled_at !== null;

  // A repeat that arrives after this page was drawn stays open.
  const item = { item: row.topic ?? row.call_id, through: row.created_at };
  const button = html`<button name="handled" value="${isHandled ? "no" : "yes"}">
    ${isHandled ? words.reopen : words.markHandled}
  </button>`;
  const isTitleEnough = isQuestion && urgency === undefined && Object.keys(others).length === 0;

  return card({
    title: isQuestion ? foreign(question) : words.items[kind],
    mark: [
      kind === "unanswered" && badge(count > 1 ? "info" : "neutral", words.asked(count)),
      urgency === "urgent" && badge("bad", words.urgent),
    ],
    facts: [
      view.time(row.created_at),
      count === 1 && callerLink(view, row.user_id, row.session_id),
      row.tool !== kind && html`<code>${row.tool}</code>`,
    ],
    body: html`${!isTitleEnough && argumentList(view, text, words.labels)}
      ${
        contact &&
        html`<section class="inset">
          <h3>${words.items.contact}</h3>
          ${argumentList(view, shownArguments(view, contact), words.labels)}
        </section>`
      }
      ${postForm(view, "/inbox", item, button)}`,
  });
}

export async function inboxPage(view: StaffView, waiting: Waiting): Promise<Page> {
  const words = view.words.inbox;
  const kind =
    KINDS.find((choice) => choice === view.query.get("kind")) ??
    KINDS.find((choice) => waiting.kinds.has(choice)) ??
    "handover";
  const isHandled = view.query.get("show") === "handled";
  const show = isHandled ? "handled" : undefined;
  // Forms come back to this kind, even once it has nothing open.
  view.query.set("kind", kind);

  const kinds = KINDS.map((choice) => {
    const count = waiting.kinds.get(choice);
    return {
      href: view.link("/inbox", { kind: choice, show }),
      isCurrent: choice === kind,
      text: [words.kinds[choice], count && html` <span class="count">${view.number(count)}</span>`],
    };
  });
  const states = [
    { href: view.link("/inbox", { kind }), isCurrent: !isHandled, text: words.open },
    {
      href: view.link("/inbox", { kind, show: "handled" }),
      isCurrent: isHandled,
      text: words.handled,
    },
  ];
  const cards = (await readItems(view, kind, isHandled)).map((item) => itemCard(view, kind, item));
  return {
    title: view.words.sections.inbox,
    lead: words.lead,
    isPersonal: true,
    content: html`<div class="toolbar">${tabs(words.kind, kinds)}${tabs(words.state, states)}</div>
      ${cardPage(view, cards, words.empty)}`,
  };
}

export async function markHandled(
  { site, member }: StaffView,
  form: URLSearchParams,
): Promise<Sequel> {
  const item = form.get("item");
  const through = readNumber(form.get("through"));
  const isHandled = form.get("handled") === "yes";
  if (!item || through === undefined) {
    throw new Refusal(400, "badRequest");
  }

  return site.runtime.store.write(async (transaction) => {
    const [changed] = await transaction.db
      .updateTable("callgate_inbox")
      .set({ handled_at: isHandled ? Date.now() : null })
      .where((row) => row.or({ call_id: item, topic: item }))
      .where("created_at", "<=", through)
      .where("handled_at", isHandled ? "is" : "is not", null)
      .returning("call_id")
      .execute();
    if (!changed) {
      return { notice: "gone" };
    }
    const reason = isHandled ? "Marked an inbox item as handled." : "Reopened an inbox item.";
    transaction.append(staffEntry({ by: member.name, reason, callId: changed.call_id }));
    return { notice: isHandled ? "handled" : "reopened" };
  });
}
