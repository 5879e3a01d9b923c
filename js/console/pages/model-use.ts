// The overview's table of the model's requests and tokens by day, against the daily budget.
import type { ModelUseRow } from "../../server/store/tables.js";
import { type Content, html } from "../html.js";
import type { StaffView } from "../view.js";

/** Nothing for a site whose endpoint has not asked a model in the period. */
export function modelUseCard(view: StaffView, days: ModelUseRow[]): Content {
  const words = view.words.modelUse;
  const budget = view.site.desk.limits.siteModelTokensPerDay;
  const dates = new Intl.DateTimeFormat(view.words.locale, {
    day: "numeric",
    month: "short",
    timeZone: "UTC",
  });

  const rows = days.map(({ day, requests, estimated, input, output }) => {
    const share = Math.min(1, (input + output) / budget);
    return html`<tr>
      <th scope="row">
        <div class="bar">
          <span><time datetime="${day}">${dates.format(new Date(day))}</time>${estimated > 0 && "*"}</span>
          <svg aria-hidden="true">
            <rect class="${share < 1 ? "ran" : "refused"}" width="${(100 * share).toFixed(2)}%" height="100%"/>
          </svg>
        </div>
      </th>
      <td>${view.number(requests)}</td>
      <td>${view.number(input)}</td>
      <td>${view.number(output)}</td>
    </tr>`;
  });
  const headings = [words.requests, words.input, words.output].map(
    (heading) => html`<th scope="col" class="amount">${heading}</th>`,
  );
  return (
    days.length > 0 &&
    html`<section class="card">
      <div class="card-head"><h2 id="model-use">${words.title}</h2></div>
      <table class="chart" aria-labelledby="model-use">
        <thead><tr><th scope="col">${words.day}</th>${headings}</tr></thead>
        <tbody>${rows}</tbody>
      </table>
      <p class="muted">${words.budget(view.number(budget))}
        ${days.some(({ estimated }) => estimated > 0) && words.estimated}</p>
    </section>`
  );
}
