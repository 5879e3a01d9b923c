// The webhooks that have failed and have not arrived since, or that can no longer be sent.
import type { StuckWebhook } from "../../server/plugins/actions/desk.js";
import { actOf } from "../acts.js";
import { callFields, toolHeading } from "../call-card.js";
import { type Html, html } from "../html.js";
import {
  badge,
  card,
  cardPage,
  historyLink,
  pageWindow,
  postForm,
  shownArguments,
  waitedFor,
} from "../parts.js";
import { callerLink } from "../people.js";
import type { Page, Redirect, StaffView } from "../view.js";

function webhookCard(view: StaffView, webhook: StuckWebhook): Html {
  const words = view.words.webhooks;
  const { id, receiver, callId, tool, createdAt, nextAt, error, hasReceiver } = webhook;
  const isGivenUp = nextAt === undefined;
  const buttons = [
    hasReceiver && html`<button name="callId" value="${id}">${words.retry}</button>`,
    isGivenUp &&
      html`<details class="aside">
        <summary>${words.discard}</summary>
        <button class="danger" name="discard" value="${id}">${words.discardForGood}</button>
      </details>`,
  ];

  return card({
    title: toolHeading(view, tool),
    mark: isGivenUp ? badge("bad", words.givenUp) : badge("warn", words.retrying),
    facts: [
      view.time(createdAt),
      waitedFor(view, createdAt),
      callerLink(view, webhook),
      receiver && html`<code>${receiver}</code>`,
      words.attempts(webhook.attempts),
      !isGivenUp && html`${words.next} ${view.time(nextAt)}`,
      historyLink(view, callId),
    ],
    body: [
      error !== undefined && html`<p class="inset" lang="en">${error}</p>`,
      callFields(view, tool, shownArguments(view, webhook)),
      !hasReceiver && html`<p class="muted">${words.orphan}</p>`,
      postForm(view, "/webhooks", {}, buttons),
    ],
  });
}

export async function webhooksPage(view: StaffView): Promise<Page> {
  const words = view.words.webhooks;
  const webhooks = await view.site.desk.webhooks.list(pageWindow(view));
  const cards = webhooks.map((webhook) => webhookCard(view, webhook));
  const retryAll = html`<button name="all" value="yes">${words.retryAll}</button>`;
  return {
    title: words.title,
    lead: words.lead,
    isPersonal: true,
    content: html`${cards.length > 1 && postForm(view, "/webhooks", {}, retryAll)}
      ${cardPage(view, cards, words.empty)}`,
  };
}

export async function retry({ site, member }: StaffView, form: URLSearchParams): Promise<Redirect> {
  const { webhooks } = site.desk;
  const discarded = form.get("discard");
  if (discarded !== null) {
    const wasThere = await webhooks.discard({ ...actOf(member, "discarded"), callId: discarded });
    return { notice: wasThere ? "discarded" : "gone" };
  }
  const callId = form.get("all") === "yes" ? undefined : (form.get("callId") ?? "");
  const act = actOf(member, callId === undefined ? "retriedAll" : "retried");
  return { notice: (await webhooks.retry({ ...act, callId })) ? "retrying" : "gone" };
}
