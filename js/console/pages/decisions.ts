// The calls that wait for a person: approvals, and writes whose outcome is unknown.
import type { Outcome, OutcomeStatus } from "../../core/types.js";
import { EndpointError } from "../../server/errors.js";
import type { JournalEntry } from "../../server/journal/types.js";
import type { Kept } from "../../server/plugins/kept-call.js";
import type { Backlog } from "../../server/store/backlog.js";
import type { StaffDecision, WaitingCall } from "../../server/types.js";
import { actOf } from "../acts.js";
import { callFields, previewLines, toolHeading } from "../call-card.js";
import { type Content, type Html, html } from "../html.js";
import { CONSOLE_LIMITS } from "../limits.js";
import { messageOf } from "../notes.js";
import {
  badge,
  card,
  emptyState,
  exactText,
  fields,
  foreign,
  historyLink,
  postForm,
  statusBadge,
  waitedFor,
} from "../parts.js";
import { callerLink, contactInset, contactsOf, conversationLinks } from "../people.js";
import {
  type Notice,
  type Page,
  PageError,
  type Query,
  type Redirect,
  readNumber,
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

interface Queue {
  calls: WaitingCall[];
  backlog: Backlog;
  /** The hidden fields and the buttons of each call's form. */
  fieldsOf?(call: WaitingCall): Query;
  buttons: Html;
  emptyText: string;
  /** Shows contact details unmasked, since whoever approves a request must know whose it is. */
  showsContacts?: boolean;
}

function listOptions({ member }: StaffView) {
  return { personal: member.seesPersonal, limit: CONSOLE_LIMITS.pageItems };
}

function callCard(
  view: StaffView,
  queue: Queue,
  call: WaitingCall,
  contact: Kept | undefined,
  chat: Content,
): Html {
  const words = view.words.decisions;
  const tool = view.site.desk.gate.tool(call.tool);
  // Enter in a text input would press the first button, and so decide by accident.
  const controls = html`<label>${words.reason}
      <textarea name="reason" rows="1" maxlength="250"></textarea>
    </label>${queue.buttons}`;

  const reasons =
    call.escalation?.map(
      (rule) =>
        html`<div>${rule.code === "unsettled" ? words.unsettled : foreign(messageOf(view, rule))}</div>`,
    ) ??
    (view.path === "/approvals" && tool?.confirm === "staff" && words.always);
  const behind = call.behind?.map(
    (callId) =>
      html`<div><a href="${view.link("/unknown")}#${callId}">${words.settleFirst}</a></div>`,
  );

  return card({
    id: call.callId,
    title: toolHeading(view, call.tool),
    mark: [
      view.query.get("changed") === call.callId && badge("warn", words.changed),
      tool?.effect === "destructive" && badge("bad", words.destructive),
    ],
    facts: [
      view.time(call.createdAt),
      waitedFor(view, Date.parse(call.createdAt)),
      callerLink(view, call),
      call.expiresAt && html`${words.expires} ${view.time(call.expiresAt)}`,
      historyLink(view, call.callId),
      chat,
    ],
    body: [
      call.preview && previewLines(view, call.preview),
      reasons && fields([[words.escalation, reasons]]),
      behind && fields([[words.behind, behind]]),
      callFields(view, call.tool, call.arguments, call.choices),
      exactText(view, call.arguments),
      contactInset(view, contact, queue.showsContacts),
      postForm(view, view.path, { callId: call.callId, ...queue.fieldsOf?.(call) }, controls),
    ],
  });
}

/** When a colleague decided first, shows their decision: the journal entry in the URL's `first`. */
async function firstAnswer(view: StaffView): Promise<Content> {
  const seq = readNumber(view.query.get("first"));
  const search = { cursor: (seq ?? 0) + 1, limit: 1, personal: view.member.seesPersonal };
  const [entry] = seq === undefined ? [] : await view.site.endpoint.journal.search(search);
  if (!entry?.by || !entry.status) {
    return undefined;
  }
  return html`<p class="card answer">
    <span>${view.words.decisions.first} <strong><bdi>${entry.by}</bdi></strong></span>
    ${view.time(entry.at)}${statusBadge(view, entry.status)}
    ${entry.reason && foreign(entry.reason)}${entry.callId && historyLink(view, entry.callId)}
  </p>`;
}

async function queueContent(view: StaffView, queue: Queue): Promise<Html> {
  const { calls, backlog, emptyText } = queue;
  const contacts = await contactsOf(view, calls);
  const read = queue.showsContacts ? contacts.flatMap((contact) => contact?.callId ?? []) : [];
  await view.site.desk.inbox.recordReading(read, actOf(view.member, "read"));
  const linkOf = await conversationLinks(view, calls);
  const cards = calls.map((call, index) =>
    callCard(view, queue, call, contacts[index], linkOf(call)),
  );
  const more =
    backlog.count > cards.length &&
    cards.length === CONSOLE_LIMITS.pageItems &&
    html`<p class="muted">${view.words.decisions.oldest(cards.length)}</p>`;
  return html`${await firstAnswer(view)}${cards.length > 0 ? cards : emptyState(emptyText)}${more}`;
}

function decisionOf({ member }: StaffView, form: URLSearchParams): StaffDecision {
  return { by: member.name, reason: form.get("reason")?.trim() || undefined };
}

/** The refusals of an approval that leave its call waiting, by their problem's code. */
const STILL_WAITING = new Map<string, Notice>([
  ["lookup_failed", "unchecked"],
  ["busy", "busy"],
  ["unsettled", "unsettled"],
]);

function stillWaitingNotice({ problems = [] }: Pick<Outcome, "problems">): Notice | undefined {
  return problems.map(({ code }) => STILL_WAITING.get(code)).find(Boolean);
}

/** The entry of the decision that took a call out of this page's queue. */
async function decidingEntry(view: StaffView, callId: string): Promise<JournalEntry | undefined> {
  const search = { callId, event: "call", personal: true } as const;
  const history = await view.site.endpoint.journal.search(search);
  // Entries are newest first, so those that settle a call stand before its `unknown` entry.
  const unknown = history.findIndex(({ status }) => status === "unknown");
  const part = view.path === "/unknown" ? history.slice(0, unknown) : history.slice(unknown + 1);
  const waited = part.findIndex(({ status }) => status === "needs_confirmation");
  return part
    .slice(0, waited < 0 ? undefined : waited)
    .find((entry) => entry.by && !stillWaitingNotice(entry));
}

/**
 * Two people may decide one call at once, and the journal says whose decision counted. If it was a
 * colleague's, this person is told so, and their note is journaled too.
 */
async function redirectAfter(
  view: StaffView,
  form: URLSearchParams,
  notice: Notice,
): Promise<Redirect> {
  const callId = form.get("callId") ?? "";
  const { by, reason } = decisionOf(view, form);
  const first = await decidingEntry(view, callId);
  const isOwn = first?.by === by && (first.reason ?? "").startsWith(reason ?? "");
  if (!first || (isOwn && notice !== "lapsed")) {
    return { notice };
  }
  const late = actOf(view.member, "late");
  const text = reason === undefined ? late.reason : `${late.reason}\n${reason}`;
  const { session, user } = first;
  await view.site.desk.journal.record({ by, reason: text, callId, session, user });
  return { notice: "late", path: `${view.path}?first=${first.seq}` };
}

export async function approvalsPage(view: StaffView, waiting: Waiting): Promise<Page> {
  const words = view.words.approvals;
  const content = await queueContent(view, {
    calls: await view.site.endpoint.staff.pending(listOptions(view)),
    backlog: waiting.approvals,
    // The arguments are encoded, since a form would change the line ends of plain text.
    fieldsOf: (call) => ({
      shown: Buffer.from(call.arguments).toString("base64url"),
      preview: call.preview?.id,
      rules: call.escalation?.flatMap(({ rule }) => rule ?? []).join(),
    }),
    buttons: html`<button class="primary" name="decision" value="approve">${words.approve}</button>
      <button name="decision" value="reject">${words.reject}</button>`,
    showsContacts: true,
    emptyText: words.empty,
  });
  return { title: view.words.sections.approvals, lead: words.lead, isPersonal: true, content };
}

async function approve(view: StaffView, form: URLSearchParams): Promise<Redirect> {
  const callId = form.get("callId") ?? "";
  const outcome = await view.site.endpoint.staff.approve(callId, {
    ...decisionOf(view, form),
    arguments: Buffer.from(form.get("shown") ?? "", "base64url").toString(),
    preview: form.get("preview") ?? undefined,
    escalation: (form.get("rules")?.match(/\d+/g) ?? []).map((rule) => ({ rule: Number(rule) })),
  });
  if (outcome.status === "needs_confirmation") {
    const path = `/approvals?${new URLSearchParams({ changed: callId })}`;
    return outcome.confirmBy === "staff"
      ? { notice: "previewChanged", path }
      : { notice: "askedAgain" };
  }
  const stillWaiting = stillWaitingNotice(outcome);
  if (stillWaiting) {
    return { notice: stillWaiting };
  }
  return redirectAfter(view, form, APPROVAL_NOTICES[outcome.status] ?? "lapsed");
}

async function reject(view: StaffView, form: URLSearchParams): Promise<Redirect> {
  const { staff } = view.site.endpoint;
  const { status } = await staff.reject(form.get("callId") ?? "", decisionOf(view, form));
  return redirectAfter(view, form, status === "declined" ? "rejected" : "lapsed");
}

export async function decide(view: StaffView, form: URLSearchParams): Promise<Redirect> {
  const decision = form.get("decision");
  if (decision !== "approve" && decision !== "reject") {
    throw new PageError(400, "badRequest");
  }
  try {
    return await (decision === "approve" ? approve : reject)(view, form);
  } catch (error) {
    // A colleague's approval has sent it back to the visitor since the page was drawn.
    if (error instanceof EndpointError && error.code === "visitor_only") {
      return { notice: "askedAgain" };
    }
    throw error;
  }
}

export async function unknownPage(view: StaffView, waiting: Waiting): Promise<Page> {
  const words = view.words.unknown;
  const content = await queueContent(view, {
    calls: await view.site.endpoint.staff.unknown(listOptions(view)),
    backlog: waiting.unknown,
    buttons: html`<button name="status" value="done">${words.happened}</button>
      <button name="status" value="failed">${words.didNotHappen}</button>`,
    emptyText: words.empty,
  });
  return { title: words.title, lead: words.lead, isPersonal: true, content };
}

export async function settle(view: StaffView, form: URLSearchParams): Promise<Redirect> {
  const status = form.get("status") as "done" | "failed";
  const decision = { ...decisionOf(view, form), status };
  try {
    await view.site.endpoint.staff.settle(form.get("callId") ?? "", decision);
    return { notice: "settled" };
  } catch (error) {
    if (error instanceof EndpointError && error.code === "not_unknown") {
      return redirectAfter(view, form, "lapsed");
    }
    throw error;
  }
}
