// What waits for staff, the chart of calls and refusals by tool, what rules did, and the model's use.
import { PERIODS } from "../../server/config/limits.js";
import type { Tally } from "../../server/journal/activity.js";
import { type Content, type Html, html } from "../html.js";
import { CONSOLE_LIMITS } from "../limits.js";
import { ageOf, emptyState, tabs } from "../parts.js";
import type { Page, StaffView } from "../view.js";
import { QUEUES, type Waiting } from "../waiting.js";
import { modelUseCard } from "./model-use.js";
import { ruleCountsCard } from "./rule-counts.js";

const PERIOD_DAYS = [1, 7, 30];

/** The age of each queue's oldest item. Retention never removes one, so a forgotten item shows here. */
function ages(view: StaffView, waiting: Waiting): Content {
  const { overview, sections } = view.words;
  const items = QUEUES.flatMap((queue) => {
    const { oldestAt } = waiting[queue];
    return oldestAt === undefined
      ? []
      : html`<li>${sections[queue]} <strong>${ageOf(view, oldestAt)}</strong></li>`;
  });
  return items.length > 0 && html`<ul class="facts ages"><li>${overview.oldest}</li>${items}</ul>`;
}

/** A table first, so the numbers can be read without the bars. Widths are attributes, for the CSP. */
function chart(view: StaffView, tallies: Tally[]): Html {
  const words = view.words.overview;
  const most = Math.max(...tallies.map(({ ran, refused }) => ran + refused));
  const percent = (count: number) => `${((100 * count) / most).toFixed(2)}%`;

  const rows = tallies.slice(0, CONSOLE_LIMITS.chartTools).map(({ tool, ran, refused }) => {
    const name = tool && html`<a href="${view.link("/journal", { tool })}">${tool}</a>`;
    return html`<tr>
      <th scope="row">
        <div class="bar">
          <span>${name ?? words.undeclared}</span>
          <svg aria-hidden="true">
            <rect class="ran" width="${percent(ran)}" height="100%"/>
            <rect class="refused" x="${percent(ran)}" width="${percent(refused)}" height="100%"/>
          </svg>
        </div>
      </th>
      <td>${view.number(ran)}</td>
      <td>${view.number(refused)}</td>
    </tr>`;
  });
  return html`<table class="chart" aria-labelledby="chart">
    <thead><tr>
      <th scope="col">${view.words.entry.tool}</th>
      <th scope="col" class="ran">${words.ran}</th>
      <th scope="col" class="refused">${words.refused}</th>
    </tr></thead>
    <tbody>${rows}</tbody>
  </table>
  ${tallies.length > rows.length && html`<p class="muted">${words.busiest(rows.length)}</p>`}`;
}

export async function overviewPage(view: StaffView, waiting: Waiting): Promise<Page> {
  const words = view.words.overview;
  const days = PERIOD_DAYS.find((choice) => String(choice) === view.query.get("days")) ?? 7;
  const since = Date.now() - days * PERIODS.day;
  const activity = await view.site.desk.journal.activity(since);
  const tallies = activity.filter(({ ran, refused }) => ran + refused > 0);
  const modelUse = await view.site.desk.modelUse(since);

  const tiles = QUEUES.map((queue) => {
    const backlog = waiting[queue];
    return html`<a class="card ${backlog.count > 0 && "busy"}" href="${view.link(`/${queue}`)}">
      <strong>${view.count(backlog)}</strong> ${words.queues[queue]}
    </a>`;
  });
  const periods = PERIOD_DAYS.map((choice) => ({
    href: view.link("/", { days: choice }),
    isCurrent: choice === days,
    text: words.days(choice),
  }));
  return {
    title: view.words.sections.overview,
    lead: words.lead,
    content: html`<div class="tiles">${tiles}</div>${ages(view, waiting)}
    <section class="card">
      <div class="card-head"><h2 id="chart">${words.chart}</h2>${tabs(words.period, periods)}</div>
      ${tallies.length > 0 ? chart(view, tallies) : emptyState(words.empty)}
    </section>${ruleCountsCard(view, activity, days)}${modelUseCard(view, modelUse)}`,
  };
}
