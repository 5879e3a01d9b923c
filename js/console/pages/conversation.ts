// The page on which staff read a conversation and answer in it.
import type { Standing } from "../../server/plugins/conversations/desk.js";
import { CONVERSATION_LIMITS } from "../../server/plugins/conversations/limits.js";
import { randomId } from "../../server/store/digest.js";
import { actOf } from "../acts.js";
import { chatItem } from "../chat.js";
import { type Content, type Html, html } from "../html.js";
import { badge, emptyState, objectIn, postForm } from "../parts.js";
import { builtinDetails, callerLink, contactInset, contactsOf, eraseLink } from "../people.js";
import { type Page, PageError, type Redirect, type StaffView } from "../view.js";

function sessionIn(fields: URLSearchParams): string {
  const session = fields.get("session") ?? "";
  if (!/^[\w-]{1,64}$/.test(session)) {
    throw new PageError(400, "badRequest");
  }
  return session;
}

async function lineList(view: StaffView, session: string): Promise<Html> {
  const { conversations } = view.site.desk;
  await conversations.markSeen(session);
  const entries = await conversations.entries(session, view.member.seesPersonal);
  const items = entries.map((entry) => chatItem(view, entry));
  return html`<ol id="lines">${items}</ol>`;
}

function pageOf(session: string): string {
  return `/conversation?session=${session}`;
}

/** The side panel: whether staff or the assistant is answering, and how to reach the visitor. */
async function sidePanel(view: StaffView, session: string, standing: Standing): Promise<Html> {
  const words = view.words.conversation;
  const { user, sessions, handover, heldUntil, canWrite } = standing;
  const callers = user === undefined ? sessions.map((each) => ({ session: each })) : [{ user }];
  const contact = (await contactsOf(view, callers)).find(Boolean);
  // As in the inbox, an open handover is not masked, and its reading is journaled.
  const read = handover ? [handover.callId, ...(contact ? [contact.callId] : [])] : [];
  await view.site.desk.inbox.recordReading(read, actOf(view.member, "read"));

  const back = pageOf(session);
  const handBack = html`<button name="handBack" value="yes">${words.handBack}</button>`;
  const markHandled = html`<button name="handled" value="yes">${view.words.inbox.markHandled}</button>`;
  const state = heldUntil
    ? html`${badge("info", words.held)} ${words.heldUntil} ${view.time(heldUntil)}`
    : canWrite
      ? words.open
      : words.closed;
  return html`<div id="standing" class="stack">
    <section class="card">
      <p>${state}</p>${heldUntil && postForm(view, "/conversation", { back, session }, handBack)}
    </section>
    ${
      handover &&
      html`<section class="card">
        <h2>${view.words.inbox.items.handover}</h2>
        ${builtinDetails(view, Object.entries(objectIn(handover.arguments) ?? {}))}
        ${postForm(view, "/inbox", { back, item: handover.callId, through: handover.createdAt }, markHandled)}
      </section>`
    }
    ${contactInset(view, contact, handover !== undefined)}
  </div>`;
}

function replyForm(view: StaffView, session: string): Content {
  const words = view.words.conversation;
  const controls = html`<label class="wide">${words.message}
      <textarea name="text" rows="3" maxlength="${CONVERSATION_LIMITS.lineLength}" required
        ${view.query.get("notice") === "sent" && "autofocus"}></textarea>
    </label>
    <button class="primary">${words.send}</button>
    <small class="muted">${words.signed}</small>`;
  // The key makes a second press, or a form that is posted again, harmless.
  const form = postForm(view, "/conversation", { session, key: randomId() }, controls);
  return html`<div id="reply">${form}</div>`;
}

export async function conversationPage(view: StaffView): Promise<Page> {
  const words = view.words.conversation;
  const session = sessionIn(view.query);
  const standing = await view.site.desk.conversations.standing(session);
  if (!standing) {
    const journal = view.link("/journal", { session });
    const content = html`${emptyState(words.unkept)}<p><a href="${journal}">${words.calls}</a></p>`;
    return { title: words.title, content };
  }
  const caller = { session, user: standing.user };
  return {
    title: words.title,
    lead: words.lead,
    isPersonal: true,
    isLive: true,
    content: html`<p id="stale" class="notice warn" role="status" hidden>${words.stale}</p>
      <div class="conversation">
        <section class="card">
          <ul class="facts">
            <li>${callerLink(view, caller)}</li>
            <li class="aside"><a href="${eraseLink(view, caller)}">${view.words.erase.title}…</a></li>
          </ul>
          <div id="chat" role="log" tabindex="0" aria-label="${words.title}"
            data-source="${view.link("/conversation/live", { session })}">${await lineList(view, session)}</div>
          ${standing.canWrite && replyForm(view, session)}
        </section>
        ${await sidePanel(view, session, standing)}
      </div>`,
  };
}

/** The parts of that page that its script keeps up to date. */
export async function liveParts(view: StaffView): Promise<Html> {
  const session = sessionIn(view.query);
  const standing = await view.site.desk.conversations.standing(session);
  const side = standing
    ? await sidePanel(view, session, standing)
    : html`<div id="standing">${emptyState(view.words.conversation.unkept)}</div>`;
  return html`${await lineList(view, session)}${side}`;
}

export async function answerVisitor(view: StaffView, form: URLSearchParams): Promise<Redirect> {
  const { conversations } = view.site.desk;
  const session = sessionIn(form);
  const by = view.member.name;
  const path = pageOf(session);
  if (form.has("handBack")) {
    await conversations.handBack(session, { by });
    return { path, notice: "handedBack" };
  }
  const key = form.get("key") ?? undefined;
  await conversations.reply(session, { by, text: form.get("text") ?? "", key });
  return { path, notice: "sent" };
}
