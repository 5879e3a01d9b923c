// The webhooks that have failed and have not arrived since, or that can no longer be sent.
import { retryNow } from "../../server/plugins/actions/outbox.js";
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
  toolHeading,
} from "../parts.js";
import type { Page, Sequel, StaffView } from "../view.js";
import { hasWebhook, stuckWebhooks } from "../waiting.js";

function webhookCard(view: StaffView, row: OutboxRow): Html {
  const words = view.words.webhooks;
  const hasReceiver = hasWebhook(view.site.runtime.gate.tool(row.tool));
  const dueAt = hasReceiver ? row.due_at : null;
  const button = html`<button name="callId" value="${row.call_id}">${words.retry}</button>`;

  return card({
    title: toolHeading(view, row.tool),
    mark: dueAt === null ? badge("bad", words.givenUp) : badge("warn", words.retrying),
    facts: [
      view.time(row.created_at),
      callerLink(view, row.user_id, row.session_id),
      words.attempts(row.attempts),
      dueAt !== null && html`${words.next} ${view.time(dueAt)}`,
      historyLink(view, row.call_id),
    ],
    body: html`${row.error !== null && html`<p class="inset" lang="en">${row.error}</p>`}
      ${argumentList(view, shownArguments(view, row))}
      ${hasReceiver ? postForm(view, "/webhooks", {}, button) : html`<p class="muted">${words.orphan}</p>`}`,
  });
}

export async function webhooksPage(view: StaffView): Promise<Page> {
  const words = view.words.webhooks;
  const { offset, limit } = pageWindow(view);
  const rows = await stuckWebhooks(view.site.runtime)
    .selectAll()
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
