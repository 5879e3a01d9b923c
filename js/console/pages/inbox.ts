// Contacts, sales requests, handovers and unanswered questions.
import type { InboxItem } from "../../server/plugins/builtins/desk.js";
import type { InboxKind } from "../../server/plugins/builtins/inbox.js";
import type { Kept } from "../../server/plugins/kept-call.js";
import { COUNTED_ROWS } from "../../server/store/backlog.js";
import { actOf } from "../acts.js";
import { type Content, type Html, html } from "../html.js";
import { CONSOLE_LIMITS } from "../limits.js";
import {
  badge,
  card,
  cardPage,
  objectIn,
  pageWindow,
  postForm,
  shownArguments,
  showValue,
  tabs,
  waitedFor,
} from "../parts.js";
import {
  builtinDetails,
  callerLink,
  contactInset,
  contactsOf,
  conversationLinks,
  eraseLink,
} from "../people.js";
import { type Page, PageError, type Redirect, readNumber, type StaffView } from "../view.js";
import { INBOX_KINDS, type Waiting } from "../waiting.js";
import { answerForm, searchesDocuments } from "./answers.js";

/** Staff cannot answer a lead that they cannot read, so an open one is not masked. */
function isOpenLead(kind: InboxKind, item: InboxItem): boolean {
  return kind !== "unanswered" && item.handledAt === undefined;
}

function itemCard(
  view: StaffView,
  kind: InboxKind,
  item: InboxItem,
  contact: Kept | undefined,
  chat: Content,
): Html {
  const words = view.words.inbox;
  const { count, createdAt, handledAt, handledBy } = item;
  const isReadable = isOpenLead(kind, item);
  const args = objectIn(isReadable ? item.arguments : shownArguments(view, item)) ?? {};
  const { question, urgency } = args;
  const isQuestion = kind === "unanswered" && typeof question === "string";
  const isUrgent = urgency === "urgent";
  // The question and the urgency are left out, since the heading shows them.
  const others = Object.entries(args).filter(
    ([name]) => !(isQuestion && name === "question") && !(isUrgent && name === "urgency"),
  );

  const isHandled = handledAt !== undefined;
  const controls = html`${kind === "handover" && chat && html`<span class="onward">${chat}</span>`}
    <button name="handled" value="${isHandled ? "no" : "yes"}">
      ${isHandled ? words.reopen : words.markHandled}
    </button>
    ${count === 1 && html`<a class="aside" href="${eraseLink(view, item)}">${view.words.erase.title}…</a>`}`;
  const handler = handledBy ? html`${words.handledBy} <bdi>${handledBy}</bdi>` : words.wasHandled;

  return card({
    title: isQuestion ? showValue(view, question) : words.items[kind],
    mark: [
      kind === "unanswered" && badge(count > 1 ? "info" : "neutral", words.asked(count)),
      isUrgent && badge("bad", words.urgent),
    ],
    facts: [
      view.time(createdAt),
      isHandled ? html`${handler}, ${view.time(handledAt)}` : waitedFor(view, createdAt),
      count === 1 && callerLink(view, item),
      count === 1 && kind !== "handover" && chat,
      item.tool !== kind && html`<code>${item.tool}</code>`,
    ],
    body: [
      builtinDetails(view, others),
      contactInset(view, contact, isReadable),
      isQuestion &&
        !isHandled &&
        searchesDocuments(view) &&
        answerForm(view, { item: item.id, through: createdAt }, question),
      // A repeat that arrives after this page was drawn stays open.
      postForm(view, "/inbox", { item: item.id, through: createdAt }, controls),
    ],
  });
}

async function itemCards(view: StaffView, kind: InboxKind, isHandled: boolean): Promise<Html[]> {
  const { inbox } = view.site.desk;
  const items = await inbox.items({ kind, isHandled, ...pageWindow(view) });
  const needsContact = kind === "handover" || kind === "sales_request";
  const contacts = needsContact ? await contactsOf(view, items) : [];

  const read = items
    .slice(0, CONSOLE_LIMITS.pageItems)
    .flatMap((item, index) => (isOpenLead(kind, item) ? [item, contacts[index]] : []));
  const callIds = read.flatMap((call) => call?.callId ?? []);
  await inbox.recordReading(callIds, actOf(view.member, "read"));
  const linkOf = await conversationLinks(view, items);
  const { title, answer } = view.words.conversation;
  const label = kind === "handover" && !isHandled ? answer : title;
  return items.map((item, index) =>
    itemCard(view, kind, item, contacts[index], linkOf(item, label)),
  );
}

export async function inboxPage(view: StaffView, waiting: Waiting): Promise<Page> {
  const words = view.words.inbox;
  const kind =
    INBOX_KINDS.find((choice) => choice === view.query.get("kind")) ??
    INBOX_KINDS.find((choice) => waiting.kinds.has(choice)) ??
    "handover";
  const isHandled = view.query.get("show") === "handled";
  const show = isHandled ? "handled" : undefined;
  // The kind goes in the address, so that a form returns to it even once it has nothing open.
  view.query.set("kind", kind);

  const kinds = INBOX_KINDS.map((choice) => {
    const backlog = waiting.kinds.get(choice);
    const count = backlog && html` <span class="count">${view.count(backlog)}</span>`;
    return {
      href: view.link("/inbox", { kind: choice, show }),
      isCurrent: choice === kind,
      text: [words.kinds[choice], count],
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
  const isCut = kind === "unanswered" && !isHandled && waiting.kinds.get(kind)?.isPartial;
  return {
    title: view.words.sections.inbox,
    lead: words.lead,
    isPersonal: true,
    content: html`<div class="toolbar">${tabs(words.kind, kinds)}${tabs(words.state, states)}</div>
      ${kind === "unanswered" && searchesDocuments(view) && html`<p><a href="${view.link("/answers")}">${view.words.answers.title}</a></p>`}
      ${isCut && html`<p class="muted">${words.newest(view.number(COUNTED_ROWS))}</p>`}
      ${cardPage(view, await itemCards(view, kind, isHandled), words.empty)}`,
  };
}

export async function markHandled(view: StaffView, form: URLSearchParams): Promise<Redirect> {
  const id = form.get("item");
  const through = readNumber(form.get("through"));
  const isHandled = form.get("handled") === "yes";
  if (!id || through === undefined) {
    throw new PageError(400, "badRequest");
  }
  const act = isHandled ? "handled" : "reopened";
  const change = { id, through, isHandled };
  const isChanged = await view.site.desk.inbox.setHandled(change, actOf(view.member, act));
  return { notice: isChanged ? act : "gone" };
}
