// The journal as a list, and the check of its chain.

import { prefixOf } from "../../server/journal/text.js";
import type { JournalEntry } from "../../server/journal/types.js";
import { reasonOf } from "../acts.js";
import { type Content, type Html, html } from "../html.js";
import { CONSOLE_LIMITS } from "../limits.js";
import { noteSummary } from "../notes.js";
import { badge, emptyState, fields, foreign, pager, statusBadge } from "../parts.js";
import { callerLink, conversationLinks } from "../people.js";
import { type Page, readNumber, type StaffView } from "../view.js";
import { exportButtons, filterOf, readSearch, type Search, searchForm } from "./filter.js";

function preview(text: string): string {
  const start = prefixOf(text, CONSOLE_LIMITS.previewBytes);
  return start.length < text.length ? `${start}…` : text;
}

export function entryBadge(view: StaffView, { event, status }: JournalEntry): Html {
  const { events, webhooks } = view.words;
  if (event === "webhook") {
    return status === "done" ? badge("good", webhooks.delivered) : badge("bad", webhooks.givenUp);
  }
  return status ? statusBadge(view, status) : badge("neutral", events[event]);
}

function summaryOf(view: StaffView, entry: JournalEntry): Content {
  if (entry.erased) {
    return view.words.entry.erased;
  }
  const [problem] = entry.problems ?? [];
  // The model is not told why a tool is closed to its visitor, but staff are.
  if (problem && !(problem.code === "unknown_tool" && entry.reason)) {
    return noteSummary(view, problem, preview);
  }
  const message = reasonOf(view.words, entry) ?? entry.error;
  if (message !== undefined) {
    return foreign(preview(message));
  }
  if (entry.count !== undefined) {
    return view.words.journal.entries(view.number(entry.count), entry.count);
  }
  return entry.arguments && html`<code class="foreign">${preview(entry.arguments)}</code>`;
}

function entryRow(view: StaffView, entry: JournalEntry, chat: Content): Html {
  const { seq, tool, session, by, source } = entry;
  return html`<tr>
    <td class="when"><a href="${view.link("/journal/entry", { seq })}">${view.time(entry.at)}</a></td>
    <td class="status">${entryBadge(view, entry)}</td>
    <td class="tool">
      ${tool && html`<code><bdi>${preview(tool)}</bdi></code>`}
      ${source === "client" && html`<small>${view.words.journal.reported}</small>`}
    </td>
    <td class="who">${by ? html`<bdi>${by}</bdi>` : session && callerLink(view, entry)}${chat && html`<small>${chat}</small>`}</td>
    <td class="what"><div>${summaryOf(view, entry)}</div></td>
  </tr>`;
}

export async function entryTable(view: StaffView, entries: JournalEntry[]): Promise<Html> {
  const linkOf = await conversationLinks(view, entries);
  const { entry: labels, journal: words } = view.words;
  const headings = [labels.at, labels.status, labels.tool, words.who, words.details];
  return html`<table class="entries">
    <thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
    <tbody>${entries.map((entry) => entryRow(view, entry, linkOf(entry)))}</tbody>
  </table>`;
}

/** Says what a search has not looked at. It reveals nothing of what is there. */
function searchNotes(
  view: StaffView,
  { text }: Search,
  { entries, isPartial }: { entries: JournalEntry[]; isPartial: boolean },
): Content {
  const words = view.words.journal;
  const whole = view.link("/journal", { ...Object.fromEntries(view.query), whole: "yes" });
  return [
    text && !view.member.seesPersonal && html`<p class="muted">${words.masked}</p>`,
    text && entries.length === 0 && html`<p class="muted">${words.searched}</p>`,
    isPartial &&
      html`<p class="notice warn">
        ${words.partial(view.number(CONSOLE_LIMITS.searchReach))} <a href="${whole}">${words.whole}</a>
      </p>`,
  ];
}

export async function journalPage(view: StaffView): Promise<Page> {
  const words = view.words.journal;
  const size = CONSOLE_LIMITS.pageItems;
  const search = readSearch(view.query);
  const before = readNumber(view.query.get("before"));
  const after = readNumber(view.query.get("after"));

  const { journal } = view.site.desk;
  const filter = await filterOf(view, search);
  const reach = view.query.has("whole") ? undefined : CONSOLE_LIMITS.searchReach;
  const cursor = after ?? before;
  const order = after === undefined ? "newest" : "oldest";
  const page = await journal.page({ ...filter, order, cursor, limit: size + 1 }, reach);
  const { entries: found, isPartial } = page;
  const entries = found.slice(0, size).sort((left, right) => right.seq - left.seq);
  const hasMore = found.length > size;
  const hasNewer = after === undefined ? before !== undefined : hasMore;
  const hasOlder = after !== undefined || hasMore;

  const total =
    cursor === undefined && !hasMore
      ? { count: found.length, isPartial }
      : await journal.count(filter, reach);
  return {
    title: view.words.sections.journal,
    lead: words.lead,
    isPersonal: true,
    content: html`${searchForm(view, search)}${searchNotes(view, search, page)}
      ${entries.length > 0 ? html`<div class="card flush">${await entryTable(view, entries)}</div>` : emptyState(words.empty)}
      ${pager(
        view,
        hasNewer && { after: entries[0]?.seq, before: undefined },
        hasOlder && { before: entries.at(-1)?.seq, after: undefined },
      )}
      <div class="toolbar">
        ${exportButtons(view, total)}
        <a class="button" href="${view.link("/journal/verify")}">${view.words.verify.title}</a>
      </div>`,
  };
}

export async function verifyPage(view: StaffView): Promise<Page> {
  const words = view.words.verify;
  const verification = await view.site.endpoint.journal.verify();
  if (!verification.valid) {
    const content = html`<p class="notice bad">${words.broken(verification.seq)}</p>
      <p class="card" lang="en">${verification.message}</p>`;
    return { title: words.title, content };
  }
  const { seq, hash } = verification.checkpoint;
  return {
    title: words.title,
    content: html`<p class="notice good">${words.whole}</p>
      <section class="card">
        <h2>${words.checkpoint}</h2>
        <p class="muted">${words.advice}</p>
        ${fields([
          [view.words.entry.title, seq],
          [view.words.entry.hash, html`<code>${hash}</code>`],
        ])}
      </section>`,
  };
}
