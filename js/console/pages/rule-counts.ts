// The overview's table of what each rule did, with links to those entries.
import type { Tally } from "../../server/journal/activity.js";
import { EFFECTS, markOf, NO_RULE, readMark, ruleId } from "../../server/journal/marks.js";
import { chooseText } from "../../wording/local-text.js";
import { type Content, html } from "../html.js";
import { foreign } from "../parts.js";
import type { StaffView } from "../view.js";

const rulesOf = (view: StaffView, tool = "") => view.site.desk.gate.tool(tool)?.rules ?? [];

/** Such as "Rule 2", if the manifest still has the rule with this id. */
export function ruleName(view: StaffView, tool: string | undefined, id: string): string {
  const index = rulesOf(view, tool).findIndex((rule) => ruleId(rule) === id);
  const { entry, ruleCounts } = view.words;
  return index >= 0 ? entry.rule(index + 1) : id === NO_RULE ? ruleCounts.other : ruleCounts.former;
}

function rowsOf(view: StaffView, { tool, marks = {} }: Tally, days: number): Content[] {
  const rules = rulesOf(view, tool ?? "");
  const marked = Object.entries(marks).flatMap(
    ([mark, count]) => (count && readMark(mark)?.id) || [],
  );
  // A rule that is being tried out is listed even if it never logged, since that is its result.
  const declared = rules.filter(
    (rule) => rule.otherwise === "log" || marked.includes(ruleId(rule)),
  );

  return [...new Set([...declared.map(ruleId), ...marked])].map((id) => {
    const message = rules.find((rule) => ruleId(rule) === id)?.message;
    const cells = EFFECTS.map((effect) => {
      const rule = markOf(id, effect);
      const href = view.link("/journal", { tool: tool ?? undefined, rule, days });
      const count = marks[rule];
      return html`<td>${count ? html`<a href="${href}">${view.number(count)}</a>` : html`<span class="muted">0</span>`}</td>`;
    });
    return html`<tr>
      <th scope="row">
        <small class="muted"><code>${tool}</code> · ${ruleName(view, tool ?? "", id)}</small>
        ${message && html`<br>${foreign(chooseText(message, view.language))}`}
      </th>
      ${cells}
    </tr>`;
  });
}

/** Nothing if no rule did anything in the period. */
export function ruleCountsCard(view: StaffView, tallies: Tally[], days: number): Content {
  const words = view.words.ruleCounts;
  const rows = tallies.flatMap((tally) => rowsOf(view, tally, days));
  const headings = EFFECTS.map(
    (effect) => html`<th scope="col" class="amount">${words.effects[effect]}</th>`,
  );
  return (
    rows.length > 0 &&
    html`<section class="card">
      <div class="card-head"><h2 id="rule-counts">${words.title}</h2></div>
      <table class="chart rules" aria-labelledby="rule-counts">
        <thead><tr><th scope="col">${words.rule}</th>${headings}</tr></thead>
        <tbody>${rows}</tbody>
      </table>
    </section>`
  );
}
