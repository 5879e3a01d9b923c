// What waits for staff, and the chart of calls and refusals by tool.
import { setImmediate } from "node:timers/promises";
import { PERIODS } from "../../server/config/limits.js";
import type { Note } from "../../server/journal/entry.js";
import type { Database } from "../../server/store/connection.js";
import { type Html, html } from "../html.js";
import { CONSOLE_LIMITS } from "../limits.js";
import { emptyState, tabs } from "../parts.js";
import type { Page, StaffView } from "../view.js";
import type { Waiting } from "../waiting.js";

const PERIOD_DAYS = [1, 7, 30];
const QUEUES = ["inbox", "approvals", "unknown", "webhooks"] as const;

/** The statuses of the one entry that stands for a call that ran, by who journaled it. */
const RAN: Record<string, (string | null)[]> = {
  server: ["running"],
  client: ["done", "failed", "unknown"],
};

interface Tally {
  /** Null for the names that no tool has. */
  tool: string | null;
  ran: number;
  refused: number;
}

/** Reads a stretch of the chain at a time, because SQLite answers on the event loop. */
async function tallySince(db: Database, since: number): Promise<Tally[]> {
  const journal = db.selectFrom("callgate_journal");
  const first = await journal
    .select("seq")
    .where("at", ">=", since)
    .orderBy("at")
    .orderBy("seq")
    .limit(1)
    .executeTakeFirst();
  const last = await journal.select("seq").orderBy("seq", "desc").limit(1).executeTakeFirst();

  const tallies = new Map<string | null, Tally>();
  const step = CONSOLE_LIMITS.chartEntries;
  for (let from = first?.seq ?? Infinity; from <= (last?.seq ?? 0); from += step) {
    const groups = await journal
      .select(["tool", "source", "status", "note", db.fn.countAll<number>().as("count")])
      .where((row) => row.between("seq", from, from + step - 1))
      .where("event", "in", ["call", "overflow"])
      .groupBy(["tool", "source", "status", "note"])
      .execute();
    for (const { tool, source, status, note, count } of groups) {
      const tally = tallies.get(tool) ?? { tool, ran: 0, refused: 0 };
      tallies.set(tool, tally);
      if (note !== null) {
        tally.refused += count * (JSON.parse(note) as Note).count;
      } else if (status === "denied") {
        tally.refused += count;
      } else if (RAN[source]?.includes(status)) {
        tally.ran += count;
      }
    }
    await setImmediate();
  }
  const total = (tally: Tally) => tally.ran + tally.refused;
  return [...tallies.values()].filter(total).sort((left, right) => total(right) - total(left));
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
  const tallies = await tallySince(view.site.runtime.store.db, Date.now() - days * PERIODS.day);

  const tiles = QUEUES.map(
    (
      queue,
    ) => html`<a class="card ${waiting[queue] > 0 && "busy"}" href="${view.link(`/${queue}`)}">
      <strong>${view.number(waiting[queue])}</strong> ${words.queues[queue]}
    </a>`,
  );
  const periods = PERIOD_DAYS.map((choice) => ({
    href: view.link("/", { days: choice }),
    isCurrent: choice === days,
    text: words.days(choice),
  }));
  return {
    title: view.words.sections.overview,
    lead: words.lead,
    content: html`<div class="tiles">${tiles}</div>
    <section class="card">
      <div class="card-head"><h2 id="chart">${words.chart}</h2>${tabs(words.period, periods)}</div>
      ${tallies.length > 0 ? chart(view, tallies) : emptyState(words.empty)}
    </section>`,
  };
}
