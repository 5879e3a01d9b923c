// Pieces that several pages share.
import { parseJson, stringifyJson } from "../core/json.js";
import type { OutcomeStatus } from "../core/types.js";
import { isObject } from "../server/config/check.js";
import { PERIODS } from "../server/config/limits.js";
import { MASK } from "../server/journal/entry.js";
import type { Kept } from "../server/plugins/kept-call.js";
import { type Content, type Html, html } from "./html.js";
import { CONSOLE_LIMITS } from "./limits.js";
import { currentPage, type Query, readNumber, type StaffView, type View } from "./view.js";

type Tone = "good" | "bad" | "warn" | "info" | "neutral";

const TONES: Record<OutcomeStatus, Tone> = {
  done: "good",
  denied: "bad",
  failed: "bad",
  unknown: "warn",
  needs_confirmation: "info",
  running: "neutral",
  declined: "neutral",
  expired: "neutral",
};

export function badge(tone: Tone, text: string): Html {
  return html`<span class="badge ${tone}">${text}</span>`;
}

export function statusBadge({ words }: View, status: OutcomeStatus): Html {
  return badge(TONES[status], words.statuses[status]);
}

export function hiddenFields(fields: Query): Content {
  return Object.entries(fields).map(
    ([name, value]) =>
      value !== undefined && html`<input type="hidden" name="${name}" value="${value}">`,
  );
}

/** A form that comes back to the present page. */
export function postForm(view: View, action: string, fields: Query, controls: Content): Html {
  return html`<form method="post" action="${view.link(action)}">
    ${hiddenFields({ back: currentPage(view), ...fields })}${controls}
  </form>`;
}

export function emptyState(text: string): Html {
  return html`<p class="empty">${text}</p>`;
}

export function tabs(label: string, items: { href: string; isCurrent: boolean; text: Content }[]) {
  const links = items.map(
    ({ href, isCurrent, text }) =>
      html`<a href="${href}" ${isCurrent && html`aria-current="true"`}>${text}</a>`,
  );
  return html`<nav class="tabs" aria-label="${label}">${links}</nav>`;
}

/** A list of labelled values. Those that are undefined are left out. */
export function fields(pairs: [Content, Content][]): Html {
  const rows = pairs.map(
    ([label, value]) => value !== undefined && html`<div><dt>${label}</dt><dd>${value}</dd></div>`,
  );
  return html`<dl class="fields">${rows}</dl>`;
}

/** Text from a visitor, a model or a tool, isolated so that right-to-left text reorders nothing else. */
export function foreign(text: string): Html {
  return html`<bdi class="foreign">${text}</bdi>`;
}

export function showValue(view: StaffView, value: unknown): Html {
  if (value === MASK && !view.member.seesPersonal) {
    return html`<span class="masked">${view.words.parts.masked}</span>`;
  }
  return typeof value === "string"
    ? foreign(value)
    : html`<code class="foreign">${stringifyJson(value)}</code>`;
}

/** Undefined for a refused call's text that is not a JSON object, or too deep to write again. */
export function objectIn(text: string): Record<string, unknown> | undefined {
  try {
    const value = parseJson(text);
    stringifyJson(value);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

export function argumentList(view: StaffView, text: string): Html {
  const members = Object.entries(objectIn(text) ?? {});
  return members.length === 0
    ? html`<p><code class="foreign">${text}</code></p>`
    : fields(members.map(([name, value]) => [foreign(name), showValue(view, value)]));
}

/** The arguments as they were sent, since parsing rounds long numbers and merges repeated keys. */
export function exactText({ words }: View, text: string): Html {
  return html`<details class="exact">
    <summary>${words.parts.exact}</summary><code class="foreign">${text}</code>
  </details>`;
}

/** The arguments of an inbox or outbox row, as this person may see them. */
export function shownArguments({ site, member }: StaffView, call: Kept): string {
  return member.seesPersonal
    ? call.arguments
    : site.desk.mask(call.personal, call.arguments, {}).arguments;
}

/** The age of unfinished work, in its largest whole unit. */
export function ageOf({ words }: View, since: number): Content {
  const ageMs = Date.now() - since;
  const unit = (["day", "hour"] as const).find((name) => ageMs >= PERIODS[name]) ?? "minute";
  const count = Math.max(1, Math.floor(ageMs / PERIODS[unit]));
  const text = count.toLocaleString(words.locale, { style: "unit", unit, unitDisplay: "long" });
  return ageMs > CONSOLE_LIMITS.overdueMs ? badge("warn", text) : text;
}

export function waitedFor(view: View, since: number): Html {
  return html`${view.words.parts.waiting} ${ageOf(view, since)}`;
}

export function historyLink(view: View, callId: string): Html {
  return html`<a href="${view.link("/journal", { callId })}">${view.words.parts.history}</a>`;
}

interface CardParts {
  /** For links to the card. */
  id?: string;
  title: Content;
  mark?: Content;
  facts: Content[];
  body: Content;
}

export function card(parts: CardParts): Html {
  const facts = parts.facts.map((fact) => fact && html`<li>${fact}</li>`);
  return html`<article class="card"${parts.id && html` id="${parts.id}"`}>
    <div class="card-head"><h2>${parts.title}</h2>${parts.mark}</div>
    <ul class="facts">${facts}</ul>
    ${parts.body}
  </article>`;
}

/** The rows to ask for: one more than a page, which tells whether there is a next. */
export function pageWindow({ query }: View): { offset: number; limit: number } {
  return { offset: readNumber(query.get("from")) ?? 0, limit: CONSOLE_LIMITS.pageItems + 1 };
}

export function pager(view: View, previous: Query | false, next: Query | false): Content {
  const words = view.words.parts;
  const link = (change: Query | false, text: string) =>
    change &&
    html`<a class="button"
      href="${view.link(view.path, { ...Object.fromEntries(view.query), notice: undefined, ...change })}"
    >${text}</a>`;
  return (
    (previous || next) &&
    html`<nav class="pager" aria-label="${words.pages}">
      ${link(previous, words.previous)}${link(next, words.next)}
    </nav>`
  );
}

/** The cards of one `pageWindow`, with the links to its neighbours. */
export function cardPage(view: View, cards: Html[], emptyText: string): Html {
  const { offset } = pageWindow(view);
  const size = CONSOLE_LIMITS.pageItems;
  const previous = offset > 0 && { from: offset > size ? offset - size : undefined };
  const next = cards.length > size && { from: offset + size };
  return html`${cards.length > 0 ? cards.slice(0, size) : emptyState(emptyText)}
    ${pager(view, previous, next)}`;
}
