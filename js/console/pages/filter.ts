// The journal's search form, and the filter that it stands for.

import { FIXED, PERIODS } from "../../server/config/limits.js";
import type { Filter } from "../../server/journal/filter.js";
import { readMark } from "../../server/journal/marks.js";
import { toolTitle } from "../call-card.js";
import { type Html, html } from "../html.js";
import { LABEL_LENGTH, SESSION_PREFIX } from "../people.js";
import { startOfDay } from "../time.js";
import { LANGUAGES, PageError, type StaffView } from "../view.js";
import { ruleName } from "./rule-counts.js";

const NAMES = [
  "text",
  "tool",
  "status",
  "user",
  "session",
  "callId",
  "since",
  "until",
  "rule",
  "days",
] as const;

/** The form's fields that are filled in. */
export type Search = Partial<Record<(typeof NAMES)[number], string>>;

export function readSearch(given: URLSearchParams): Search {
  const values = NAMES.map((name) => [name, given.get(name)?.trim()]);
  return Object.fromEntries(values.filter(([, value]) => value));
}

/** What follows a word such as "Visitor", in any of the console's languages. */
function afterWord(text: string, word: "user" | "visitor"): string | undefined {
  const [, first = "", rest] = /^(\S+)\s+(.+)$/s.exec(text) ?? [];
  const words = [...LANGUAGES.values()].map(({ parts }) => parts[word].toLowerCase());
  return words.includes(first.toLowerCase()) ? rest : undefined;
}

/** The session that a text stands for: its whole id, or the label that pages show. */
async function sessionNamed({ site }: StaffView, text: string): Promise<string | undefined> {
  const label = afterWord(text, "visitor") ?? text;
  const start = label.length === LABEL_LENGTH ? SESSION_PREFIX + label : label;
  const isId = start.startsWith(SESSION_PREFIX) && start.length > SESSION_PREFIX.length;
  return isId ? site.desk.journal.sessionStartingWith(start) : undefined;
}

/** The tools whose name or title has the text in it, in any of the console's languages. */
function toolsNamed(view: StaffView, text: string): string[] {
  const plain = (words = "") =>
    words
      .toLowerCase()
      .replace(/\s*\?$/, "")
      .replace("’", "'");
  const names = view.site.desk.gate.manifest.tools.map(({ name }) => name);
  return names.filter((name) => {
    const titles = [...LANGUAGES.keys()].map((language) => toolTitle({ ...view, language }, name));
    return [name, ...titles].some((title) => plain(text) && plain(title).includes(plain(text)));
  });
}

/** Turns what pages show, such as "Visitor a1b2c3" or a tool's title, into what entries hold. */
async function namesIn(view: StaffView, search: Search): Promise<Filter> {
  const { text, user, session } = search;
  const filter: Filter = {
    user: user && (afterWord(user, "user") ?? user),
    session: session && ((await sessionNamed(view, session)) ?? session),
  };
  if (text === undefined) {
    return filter;
  }
  const visitor = session === undefined ? await sessionNamed(view, text) : undefined;
  if (visitor) {
    return { ...filter, text: undefined, session: visitor };
  }
  if (search.callId === undefined && /^call_[a-z\d]{24,}$/.test(text)) {
    return { ...filter, text: undefined, callId: text };
  }
  const named = { tools: toolsNamed(view, text), user: afterWord(text, "user") ?? text };
  return { ...filter, named };
}

/** Both days are included, as they fall in the console's time zone. */
export async function filterOf(view: StaffView, search: Search): Promise<Filter> {
  const { site, member, words } = view;
  const { days, ...given } = search;
  const recent = days ? Date.now() - Number(/^\d{1,4}$/.exec(days)?.[0]) * PERIODS.day : undefined;
  const since = search.since ? startOfDay(search.since, site.timeZone) : recent;
  const until = search.until ? startOfDay(search.until, site.timeZone, 1) : undefined;
  const isStatus = search.status === undefined || Object.hasOwn(words.statuses, search.status);
  const isUser = (search.user?.length ?? 0) <= FIXED.nameLength;
  const isRule = search.rule === undefined || readMark(search.rule);
  if (!isRule || Number.isNaN(since) || Number.isNaN(until) || !isStatus || !isUser) {
    throw new PageError(400, "badRequest");
  }
  const status = search.status as Filter["status"];
  const names = await namesIn(view, search);
  return { ...given, ...names, status, since, until, personal: member.seesPersonal };
}

/** These buttons submit the search form. Once that is edited, the stylesheet hides their count. */
export function exportButtons(view: StaffView, total: { count: number; isPartial: boolean }): Html {
  const words = view.words.journal;
  const counted = words.entries(view.count(total), total.isPartial ? 2 : total.count);
  const isKnown = total.count > 0 || !total.isPartial;
  const buttons = Object.entries({ csv: "CSV", jsonl: "JSON Lines" }).map(
    ([format, name]) => html`<button form="search" formmethod="post"
      formaction="${view.link("/journal/export")}" name="format" value="${format}"
    ><span>${words.export} ${isKnown && html`<span class="counted">${counted}</span>`} ${words.as} ${name}</span></button>`,
  );
  return html`<div class="buttons">${buttons}</div>`;
}

export function searchForm(view: StaffView, search: Search): Html {
  const { journal: words, entry: labels, statuses } = view.words;
  const input = (name: keyof Search, label: string, type = "text") =>
    html`<label>${label}<input name="${name}" type="${type}" value="${search[name]}"></label>`;
  const select = (name: keyof Search, label: string, choices: [string, string][]) => {
    const options = choices.map(
      ([value, text]) =>
        html`<option value="${value}" ${value === search[name] && "selected"}>${text}</option>`,
    );
    return html`<label>${label}
      <select name="${name}"><option value="">${words.any}</option>${options}</select>
    </label>`;
  };

  const declared = view.site.desk.gate.manifest.tools.map((tool) => tool.name);
  const tools = [...new Set([...declared, ...(search.tool ? [search.tool] : [])])].sort();
  const { text: _text, tool: _tool, status: _status, rule, days, ...others } = search;
  // The overview's links set these two. A box keeps each in the search until it is unticked.
  const kept = (name: keyof Search, label: string) =>
    html`<label class="kept"><input type="checkbox" name="${name}" value="${search[name]}" checked>${label}</label>`;
  const mark = readMark(rule ?? "");
  const effect = mark && view.words.ruleCounts.effects[mark.effect];
  return html`<search class="card">
    <form id="search" class="search" action="${view.link("/journal")}">
      ${input("text", words.text, "search")}
      ${select(
        "tool",
        labels.tool,
        tools.map((name) => [name, name]),
      )}
      ${select("status", labels.status, Object.entries(statuses))}
      ${mark && kept("rule", `${ruleName(view, search.tool, mark.id)} · ${effect}`)}
      ${days && kept("days", view.words.overview.days(Number(days)))}
      <details ${Object.keys(others).length > 0 && "open"}>
        <summary>${words.more}</summary>
        <div>
          ${input("since", words.since, "date")}${input("until", words.until, "date")}
          ${input("user", labels.user)}${input("session", labels.session)}
          ${input("callId", labels.callId)}
        </div>
      </details>
      <div class="buttons">
        <button class="primary">${words.search}</button>
        ${Object.keys(search).length > 0 && html`<a class="button" href="${view.link("/journal")}">${words.clear}</a>`}
      </div>
    </form>
  </search>`;
}
