// The journal's search form, and the filter that it stands for.

import { FIXED } from "../../server/config/limits.js";
import type { JournalFilter } from "../../server/journal/types.js";
import { type Html, html } from "../html.js";
import { startOfDay } from "../time.js";
import { Refusal, type StaffView } from "../view.js";

const NAMES = ["text", "tool", "status", "user", "session", "callId", "since", "until"] as const;

/** The form's fields that are filled in. */
export type Search = Partial<Record<(typeof NAMES)[number], string>>;

export function readSearch(given: URLSearchParams): Search {
  const values = NAMES.map((name) => [name, given.get(name)?.trim()]);
  return Object.fromEntries(values.filter(([, value]) => value));
}

/** Both days are included, as they fall in the console's time zone. */
export function filterOf({ site, member, words }: StaffView, search: Search): JournalFilter {
  const since = search.since ? startOfDay(search.since, site.timeZone) : undefined;
  const until = search.until ? startOfDay(search.until, site.timeZone, 1) : undefined;
  const isStatus = search.status === undefined || Object.hasOwn(words.statuses, search.status);
  const isUser = (search.user?.length ?? 0) <= FIXED.nameLength;
  if (Number.isNaN(since) || Number.isNaN(until) || !isStatus || !isUser) {
    throw new Refusal(400, "badRequest");
  }
  const status = search.status as JournalFilter["status"];
  return { ...search, status, since, until, personal: member.seesPersonal };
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

  const declared = view.site.runtime.gate.manifest.tools.map((tool) => tool.name);
  const tools = [...new Set([...declared, ...(search.tool ? [search.tool] : [])])].sort();
  const { text: _text, tool: _tool, status: _status, ...others } = search;
  return html`<search class="card">
    <form class="search" action="${view.link("/journal")}">
      ${input("text", words.text, "search")}
      ${select(
        "tool",
        labels.tool,
        tools.map((name) => [name, name]),
      )}
      ${select("status", labels.status, Object.entries(statuses))}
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
