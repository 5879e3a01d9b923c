// The list of the conversations that are kept, and its search.
import { FIXED } from "../../server/config/limits.js";
import { excerptOf, textNeedle } from "../../server/journal/needle.js";
import { html } from "../html.js";
import { badge, card, cardPage, foreign, pageWindow } from "../parts.js";
import { callerLink, conversationLink } from "../people.js";
import type { Page, StaffView } from "../view.js";

export async function conversationsPage(view: StaffView): Promise<Page> {
  const { conversation: words, journal, inbox, erase, sections } = view.words;
  const { seesPersonal } = view.member;
  const text = (view.query.get("text") ?? "")
    .replaceAll("\0", "")
    .trim()
    .slice(0, FIXED.nameLength);
  const search = text ? textNeedle(text) : undefined;
  const kept = await view.site.desk.conversations.list(
    { ...pageWindow(view), search },
    seesPersonal,
  );

  const cards = kept.map((conversation) => {
    const { opening, match, unread, activeAt, isHeld, isHandedOver } = conversation;
    const title = opening ? html`<bdi>${excerptOf(opening)}</bdi>` : words.title;
    return card({
      title: conversationLink(view, conversation, title),
      mark: [
        unread > 0 && badge("warn", words.unread(unread)),
        isHeld ? badge("info", words.held) : isHandedOver && badge("neutral", inbox.items.handover),
      ],
      facts: [html`${erase.lastSeen} ${view.time(activeAt)}`, callerLink(view, conversation)],
      body:
        match &&
        match !== excerptOf(opening ?? "") &&
        html`<p class="inset">${foreign(excerptOf(match, search))}</p>`,
    });
  });
  return {
    title: sections.conversations,
    lead: words.listLead,
    isPersonal: true,
    content: html`<search class="card">
        <form action="${view.link("/conversations")}">
          <label>${journal.text}<input type="search" name="text" value="${text}"></label>
          <button>${journal.search}</button>
        </form>
        ${search && !seesPersonal && html`<p class="muted">${journal.masked}</p>`}
      </search>
      ${cardPage(view, cards, search ? words.noMatch : words.none)}`,
  };
}
