// A conversation as a chat, with its calls in place.
import type { ConversationEntry } from "../server/types.js";
import { reasonOf } from "./acts.js";
import { toolHeading } from "./call-card.js";
import { type Content, type Html, html } from "./html.js";
import { noteSummary } from "./notes.js";
import { argumentList, badge, foreign, statusBadge } from "./parts.js";
import { anchorOf } from "./people.js";
import type { StaffView } from "./view.js";

type Call = Extract<ConversationEntry, { type: "call" }>;

function unverified({ words }: StaffView, { source }: ConversationEntry): Content {
  return source === "client" && badge("warn", words.conversation.unverified);
}

function callItem(view: StaffView, call: Call): Html {
  const { seq, tool = "", status, arguments: text, problems = [], escalation = [] } = call;
  const reasons = [...problems, ...escalation].map((note) => {
    const hidden = note.code === "unknown_tool" && reasonOf(view.words, call);
    return html`<p>${hidden || noteSummary(view, note, (whole) => whole)}</p>`;
  });
  return html`<li class="call" id="${anchorOf(call)}">
    <div class="card-head">
      <a href="${view.link("/journal/entry", { seq })}"><bdi>${toolHeading(view, tool)}</bdi></a>
      <span>${unverified(view, call)} ${status && statusBadge(view, status)}</span>
    </div>
    ${reasons}
    ${text && html`<details><summary>${view.words.entry.arguments}</summary>${argumentList(view, text)}</details>`}
  </li>`;
}

export function chatItem(view: StaffView, entry: ConversationEntry): Html {
  if (entry.type === "call") {
    return callItem(view, entry);
  }
  const words = view.words.conversation;
  const isStaff = entry.type === "staff";
  // A visitor's words always come from their page, so only other lines are marked as doing so.
  return html`<li class="said ${entry.type}">
    <p class="speaker">
      <strong>${isStaff ? html`<bdi>${entry.by}</bdi>` : words.speakers[entry.type]}</strong>
      ${view.time(entry.at)}
      ${entry.type === "assistant" && unverified(view, entry)}
      ${isStaff && html`<span>${entry.delivered ? words.delivered : words.undelivered}</span>`}
    </p>
    <p class="bubble">${foreign(entry.text)}</p>
  </li>`;
}
