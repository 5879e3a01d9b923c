// One journal entry in full, with the other entries of its call.
import type { Fault, Problem } from "../../core/types.js";
import { MASK } from "../../server/journal/entry.js";
import type { JournalEntry } from "../../server/journal/types.js";
import { reasonOf } from "../acts.js";
import { previewLines } from "../call-card.js";
import { type Content, html } from "../html.js";
import { CONSOLE_LIMITS } from "../limits.js";
import { noteInFull } from "../notes.js";
import { argumentList, exactText, fields, foreign, showValue } from "../parts.js";
import { conversationLinks, eraseLink } from "../people.js";
import { type Page, PageError, readNumber, type StaffView } from "../view.js";
import { entryBadge, entryTable } from "./journal.js";

function section(title: string, content: Content): Content {
  return content !== undefined && html`<section class="card"><h2>${title}</h2>${content}</section>`;
}

/** Each tool once, with how many records it was asked for. */
function lookupList(view: StaffView, lookups: string[]): Content {
  const items = [...new Set(lookups)].map((tool) => {
    const count = lookups.filter((other) => other === tool).length;
    return html`<li><code>${tool}</code>${count > 1 && ` × ${view.number(count)}`}</li>`;
  });
  return html`<ol class="items">${items}</ol>`;
}

/** The part of the manifest's expression that went wrong, its pointer, and why. */
function faultList(view: StaffView, faults: Fault[]): Content {
  return faults.map(({ path, text, message }) => {
    const [, rule] = /^\/tools\/\d+\/rules\/(\d+)/.exec(path) ?? [];
    const place = rule
      ? view.words.entry.rule(Number(rule) + 1)
      : path.replace(/^\/(tools\/\d+\/)?/, "");
    return html`<p>
      <strong>${place}</strong> <code class="foreign">${text}</code><br>
      <span lang="en">${foreign(message)}</span>
    </p>`;
  });
}

function facts(view: StaffView, entry: JournalEntry, chat: Content): Content {
  const words = view.words.entry;
  const searchLink = (name: "tool" | "user" | "session" | "callId") =>
    entry[name] &&
    html`<a href="${view.link("/journal", { [name]: entry[name] })}"><bdi>${entry[name]}</bdi></a>`;
  const { durationMs, count } = entry;
  const reason = reasonOf(view.words, entry);

  return fields([
    [words.status, entryBadge(view, entry)],
    [words.at, view.time(entry.at)],
    [words.tool, searchLink("tool")],
    [words.source, words.sources[entry.source]],
    [words.user, entry.user === MASK ? showValue(view, MASK) : searchLink("user")],
    [words.session, searchLink("session")],
    [view.words.conversation.title, chat || undefined],
    [words.audience, entry.audience && foreign(entry.audience)],
    [words.callId, searchLink("callId")],
    [words.duration, durationMs === undefined ? undefined : `${view.number(durationMs)} ms`],
    [words.by, entry.by && foreign(entry.by)],
    [words.reason, reason && foreign(reason)],
    [words.count, count === undefined ? undefined : view.number(count)],
    [words.revision, entry.revision && html`<code>${entry.revision}</code>`],
    [words.hash, html`<code>${entry.hash}</code>`],
  ]);
}

export async function entryPage(view: StaffView): Promise<Page> {
  const { journal } = view.site.endpoint;
  const words = view.words.entry;
  const personal = view.member.seesPersonal;
  const seq = readNumber(view.query.get("seq")) ?? 0;
  const [entry] = await journal.search({ cursor: seq + 1, limit: 1, personal });
  if (entry?.seq !== seq) {
    throw new PageError(404, "notFound");
  }

  const { callId, session, arguments: text } = entry;
  const limit = CONSOLE_LIMITS.pageItems;
  const history = callId ? await journal.search({ callId, order: "oldest", limit, personal }) : [];
  const chat = (await conversationLinks(view, [entry]))(entry, view.words.conversation.read);
  const noteList = (notes: Problem[] | undefined, label: string) =>
    notes?.map((note) => noteInFull(view, note, label, entry.tool));
  const value = (shown: unknown) =>
    shown === undefined ? undefined : html`<p>${showValue(view, shown)}</p>`;

  return {
    title: `${words.title} ${seq}`,
    isPersonal: true,
    content: html`${entry.erased && html`<p class="notice warn">${words.erased}</p>`}
      ${entry.truncated && html`<p class="notice warn">${words.truncated}</p>`}
      <div class="card">${facts(view, entry, chat)}</div>
      ${section(words.problems, noteList(entry.problems, words.forModel))}
      ${section(words.faults, entry.faults && faultList(view, entry.faults))}
      ${section(words.logged, noteList(entry.logged, words.asJournaled))}
      ${section(view.words.decisions.escalation, noteList(entry.escalation, words.asJournaled))}
      ${section(words.preview, entry.preview && previewLines(view, entry.preview))}
      ${section(words.lookups, entry.lookups && lookupList(view, entry.lookups))}
      ${section(words.arguments, text ? [argumentList(view, text), exactText(view, text)] : undefined)}
      ${section(words.repairs, noteList(entry.repairs, words.asJournaled))}
      ${section(words.result, value(entry.result))}
      ${section(words.display, value(entry.display))}
      ${section(words.error, entry.error && html`<p><code class="foreign">${entry.error}</code></p>`)}
      ${
        history.length > 1 &&
        html`<section class="card flush"><h2>${words.history}</h2>${await entryTable(view, history)}</section>`
      }
      ${session && html`<p><a class="button" href="${eraseLink(view, entry)}">${view.words.erase.title}…</a></p>`}`,
  };
}
