// The webhooks that have failed at least once and have not arrived since.
import { retryNow } from "../../server/executors/outbox.js";
import type { OutboxRow } from "../../server/store/tables.js";
import { actEntry } from "../acts.js";
import { type Html, html } from "../html.js";
import {
  argumentList,
  badge,
  callerLink,
  card,
  cardPage,
  historyLink,
  pageWindow,
  postForm,
  shownArguments,
} from "../parts.js";
import type { Page, Sequel, StaffView } from "../view.js";

function webhookCard(view: StaffView, row: OutboxRow): Html {
  const words = view.words.webhooks;
  const run = view.site.runtime.gate.tool(row.tool)?.run;
  const hasReceiver = typeof run === "object" && "webhook" in run;
  const button = html`<button name="callId" value="${row.call_id}">${words.retry}</button>`;

  return card({
    title: html`<code>${row.tool}</code>`,
    mark: row.due_at === null ? badge("bad", words.givenUp) : badge("warn", words.retrying),
    facts: [
      view.time(row.created_at),
      callerLink(view, row.user_id, row.session_id),
      words.attempts(row.attempts),
      row.due_at !== null && html`${words.next} ${view.time(row.due_at)}`,
      historyLink(view, row.call_id),
    ],
    body: html`<p class="inset" lang="en">${row.error}</p>
      ${argumentList(view, shownArguments(view, row))}
      ${hasReceiver ? postForm(view, "/webhooks", {}, button) : html`<p class="muted">${words.orphan}</p>`}`,
  });
}

export async function webhooksPage(view: StaffView): Promise<Page> {
  const words = view.words.webhooks;
  const { offset, limit } = pageWindow(view);
  const rows = await view.site.runtime.store.db
    .selectFrom("callgate_outbox")
    .selectAll()
    .where("error", "is not", null)
    .orderBy("created_at")
    .orderBy("call_id")
    .limit(limit)
    .offset(offset)
    .execute();

  const cards = rows.map((row) => webhookCard(view, row));
  const retryAll = html`<button name="all" value="yes">${words.retryAll}</button>`;
  return {
    title: words.title,
    lead: words.lead,
    isPersonal: true,
    content: html`${rows.length > 1 && postForm(view, "/webhooks", {}, retryAll)}
      ${cardPage(view, cards, words.empty)}`,
  };
}

export function retry({ site, member }: StaffView, form: URLSearchParams): Promise<Sequel> {
  const callId = form.get("all") === "yes" ? undefined : (form.get("callId") ?? "");
  return site.runtime.store.write(async (transaction) => {
    if (!(await retryNow(transaction, callId))) {
      return { notice: "gone" };
    }
    transaction.append(actEntry(member.name, callId ? "retried" : "retriedAll", callId));
    return { notice: "retrying" };
  });
}
