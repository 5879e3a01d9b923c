// Contacts, sales requests, handovers and unanswered questions.

import type { Arguments } from "../../core/types.js";
import type { InboxKind } from "../../server/plugins/builtins/inbox.js";
import type { Database } from "../../server/store/connection.js";
import type { InboxRow } from "../../server/store/tables.js";
import { actEntry } from "../acts.js";
import { type Content, type Html, html } from "../html.js";
import {
  badge,
  callerLink,
  card,
  cardPage,
  fields,
  foreign,
  objectIn,
  pageWindow,
  postForm,
  shownArguments,
  showValue,
  tabs,
} from "../parts.js";
import { type Page, Refusal, readNumber, type Sequel, type StaffView } from "../view.js";
import { INBOX_ITEM, type Waiting } from "../waiting.js";

const KINDS: InboxKind[] = ["handover", "sales_request", "contact", "unanswered"];

interface Item {
  /** The latest row, and how many it stands for. */
  row: InboxRow;
  count: number;
  lastAt: number;
  /** How to reach the person, if they left their details. */
  contact: InboxRow | undefined;
}

/** The contact details left by the people of these rows, newest first. */
function contactsOf(db: Database, rows: InboxRow[]): Promise<InboxRow[]> {
  return db
    .selectFrom("callgate_inbox")
    .selectAll()
    .where("kind", "=", "contact")
    .where((other) =>
      other.or(rows.map((row) => other(ownerColumn(row), "=", row[ownerColumn(row)]))),
    )
    .orderBy("created_at", "desc")
    .execute();
}

function ownerColumn(row: InboxRow): "session_id" | "user_id" {
  return row.user_id === null ? "session_id" : "user_id";
}

/** The most repeated first, then the newest. Call ids start with their time. */
async function readItems(view: StaffView, kind: InboxKind, isHandled: boolean): Promise<Item[]> {
  const { db } = view.site.runtime.store;
  const { offset, limit } = pageWindow(view);
  const latest = db
    .selectFrom("callgate_inbox")
    .select(({ fn }) => [
      fn.max("call_id").as("id"),
      fn.max("created_at").as("last_at"),
      fn.countAll<number>().as("count"),
    ])
    .where("kind", "=", kind)
    .where("handled_at", isHandled ? "is not" : "is", null)
    .groupBy(INBOX_ITEM);
  const rows = await db
    .selectFrom(latest.as("latest"))
    .innerJoin("callgate_inbox", "call_id", "latest.id")
    .selectAll()
    .orderBy("count", "desc")
    .orderBy("last_at", "desc")
    .orderBy("call_id")
    .limit(limit)
    .offset(offset)
    .execute();

  const needsContact = kind === "handover" || kind === "sales_request";
  const contacts = needsContact ? await contactsOf(db, rows) : [];
  return rows.map((row) => ({
    row,
    count: row.count,
    lastAt: row.last_at,
    contact: contacts.find((contact) => contact[ownerColumn(row)] === row[ownerColumn(row)]),
  }));
}

/** The built-ins' own properties, in words. A manifest's schema may have others, or other values. */
function details(view: StaffView, args: Arguments): Content {
  const { labels, requestKinds } = view.words.inbox;
  const worded = (table: Record<string, string>, key: unknown) =>
    typeof key === "string" && Object.hasOwn(table, key) ? table[key] : undefined;
  const pairs = Object.entries(args).map(([name, value]): [Content, Content] => [
    worded(labels, name) ?? foreign(name),
    (name === "kind" && worded(requestKinds, value)) || showValue(view, value),
  ]);
  return pairs.length > 0 && fields(pairs);
}

function argumentsOf(view: StaffView, row: InboxRow): Arguments {
  return objectIn(shownArguments(view, row)) ?? {};
}

function itemCard(view: StaffView, kind: InboxKind, { row, count, lastAt, contact }: Item): Html {
  const words = view.words.inbox;
  const args = argumentsOf(view, row);
  const { question, urgency } = args;
  const isQuestion = kind === "unanswered" && typeof question === "string";
  const isUrgent = urgency === "urgent";
  // These two are in the heading.
  const others = Object.entries(args).filter(
    ([name]) => !(isQuestion && name === "question") && !(isUrgent && name === "urgency"),
  );

  // A repeat that arrives after this page was drawn stays open.
  const item = { item: row.topic ?? row.call_id, through: lastAt };
  const isHandled = row.handled_at !== null;
  const button = html`<button name="handled" value="${isHandled ? "no" : "yes"}">
    ${isHandled ? words.reopen : words.markHandled}
  </button>`;
  const reach =
    contact &&
    html`<section class="inset">
      <h3>${words.items.contact}</h3>${details(view, argumentsOf(view, contact))}
    </section>`;

  return card({
    title: isQuestion ? showValue(view, question) : words.items[kind],
    mark: [
      kind === "unanswered" && badge(count > 1 ? "info" : "neutral", words.asked(count)),
      isUrgent && badge("bad", words.urgent),
    ],
    facts: [
      view.time(lastAt),
      count === 1 && callerLink(view, row.user_id, row.session_id),
      row.tool !== kind && html`<code>${row.tool}</code>`,
    ],
    body: [
      details(view, Object.fromEntries(others)),
      reach,
      postForm(view, "/inbox", item, button),
    ],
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
    transaction.append(actEntry(member.name, isHandled ? "handled" : "reopened", changed.call_id));
    return { notice: isHandled ? "handled" : "reopened" };
  });
}
