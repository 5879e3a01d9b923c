// The calls that wait for a person: approvals, and writes whose end was not seen.
import type { OutcomeStatus } from "../../core/types.js";
import type { StaffDecision, WaitingCall } from "../../server/types.js";
import { type Content, type Html, html } from "../html.js";
import { CONSOLE_LIMITS } from "../limits.js";
import {
  argumentList,
  badge,
  callerLink,
  card,
  emptyState,
  exactText,
  historyLink,
  postForm,
  toolHeading,
} from "../parts.js";
import {
  type Notice,
  type Page,
  type Query,
  Refusal,
  type Sequel,
  type StaffView,
} from "../view.js";
import type { Waiting } from "../waiting.js";

/** An approved call is checked again and run, so it can end in any way. */
const APPROVAL_NOTICES: Partial<Record<OutcomeStatus, Notice>> = {
  done: "approved",
  running: "running",
  denied: "denied",
  failed: "failed",
  unknown: "unknown",
};

function listOptions({ member }: StaffView) {
  return { personal: member.seesPersonal, limit: CONSOLE_LIMITS.pageItems };
}

function callCard(view: StaffView, call: WaitingCall, extra: Query, buttons: Html): Html {
  const words = view.words.decisions;
  const tool = view.site.runtime.gate.tool(call.tool);
  // Enter in a text input would press the first button, and so decide by accident.
  const controls = html`<label>${words.reason}
      <textarea name="reason" rows="1" maxlength="250"></textarea>
    </label>${buttons}`;

  return card({
    title: toolHeading(view, call.tool),
    mark: tool?.effect === "destructive" && badge("bad", words.destructive),
    facts: [
      view.time(call.createdAt),
      callerLink(view, call.user, call.session),
      call.expiresAt && html`${words.expires} ${view.time(call.expiresAt)}`,
      historyLink(view, call.callId),
    ],
    body: html`${tool && html`<p class="muted">${tool.description}</p>`}
      ${argumentList(view, call.arguments)}${exactText(view, call.arguments)}
      ${postForm(view, view.path, { callId: call.callId, ...extra }, controls)}`,
  });
}

function queue(view: StaffView, cards: Html[], total: number, emptyText: string): Html {
  const more: Content =
    total > cards.length &&
    cards.length === CONSOLE_LIMITS.pageItems &&
    html`<p class="muted">${view.words.decisions.oldest(cards.length)}</p>`;
  return html`${cards.length > 0 ? cards : emptyState(emptyText)}${more}`;
}

function decisionOf({ member }: StaffView, form: URLSearchParams): StaffDecision {
  return { by: member.name, reason: form.get("reason")?.trim() || undefined };
}

export async function approvalsPage(view: StaffView, waiting: Waiting): Promise<Page> {
  const words = view.words.approvals;
  const buttons = html`<button class="primary" name="decision" value="approve">${words.approve}</button>
    <button name="decision" value="reject">${words.reject}</button>`;
  const calls = await view.site.endpoint.staff.pending(listOptions(view));
  // A form would change the line ends in plain text.
  const cards = calls.map((call) =>
    callCard(view, call, { shown: Buffer.from(call.arguments).toString("base64url") }, buttons),
  );
  return {
    title: view.words.sections.approvals,
    lead: words.lead,
    isPersonal: true,
    content: queue(view, cards, waiting.approvals, words.empty),
  };
}

export async function decide(view: StaffView, form: URLSearchParams): Promise<Sequel> {
  const { staff } = view.site.endpoint;
  const callId = form.get("callId") ?? "";
  if (form.get("decision") === "reject") {
    const { status } = await staff.reject(callId, decisionOf(view, form));
    return { notice: status === "declined" ? "rejected" : "lapsed" };
  }
  if (form.get("decision") !== "approve") {
    throw new Refusal(400, "badRequest");
  }
  const shown = Buffer.from(form.get("shown") ?? "", "base64url").toString();
  const { status } = await staff.approve(callId, { ...decisionOf(view, form), arguments: shown });
  return { notice: APPROVAL_NOTICES[status] ?? "lapsed" };
}

export async function unknownPage(view: StaffView, waiting: Waiting): Promise<Page> {
  const words = view.words.unknown;
  const buttons = html`<button name="status" value="done">${words.happened}</button>
    <button name="status" value="failed">${words.didNotHappen}</button>`;
  const calls = await view.site.endpoint.staff.unknown(listOptions(view));
  const cards = calls.map((call) => callCard(view, call, {}, buttons));
  return {
    title: words.title,
    lead: words.lead,
    isPersonal: true,
    content: queue(view, cards, waiting.unknown, words.empty),
  };
}

export async function settle(view: StaffView, form: URLSearchParams): Promise<Sequel> {
  const status = form.get("status") as "done" | "failed";
  const decision = { ...decisionOf(view, form), status };
  await view.site.endpoint.staff.settle(form.get("callId") ?? "", decision);
  return { notice: "settled" };
}
