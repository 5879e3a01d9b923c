// Which of a manifest's rules and conditions a set of checks made both true and false.
import type { Gate } from "../core/gate.js";
import type { ExpressionPlace, Verdict } from "../core/types.js";

export interface Covered extends ExpressionPlace {
  /** Absent for a condition in the manifest's own `let`. */
  tool: string | undefined;
  /** A whole rule's number, from 1. */
  rule?: number;
  wasTrue: boolean;
  wasFalse: boolean;
}

/** `verdicts` are those of checks with `coverage`. */
export function coverageOf(gate: Gate, verdicts: Verdict[]): Covered[] {
  const { tools } = gate.manifest;
  const rules = tools.flatMap(({ name, rules: declared }, position) => {
    const own = verdicts.filter(({ tool }) => tool === name);
    return declared.map((rule, index): Covered => {
      const results = own.map(({ coverage }) => coverage?.rules[index]);
      const key = rule.require === undefined ? "once" : "require";
      const text = String(rule[key]);
      const place = {
        path: `/tools/${position}/rules/${index}/${key}`,
        start: 0,
        end: text.length,
        text,
      };
      return {
        ...place,
        tool: name,
        rule: index + 1,
        wasTrue: results.includes("true"),
        wasFalse: results.includes("false"),
      };
    });
  });

  const seen = (value: "true" | "false") =>
    new Set(verdicts.flatMap(({ coverage }) => coverage?.[value] ?? []));
  const [wereTrue, wereFalse] = [seen("true"), seen("false")];
  const wholes = new Set(rules.map(({ path, text }) => `${path} ${text.trim()}`));
  const conditions = gate.conditions().map((place, position): Covered => {
    const tool = tools[Number(/^\/tools\/(\d+)/.exec(place.path)?.[1])]?.name;
    return { ...place, tool, wasTrue: wereTrue.has(position), wasFalse: wereFalse.has(position) };
  });
  return [...rules, ...conditions.filter(({ path, text }) => !wholes.has(`${path} ${text}`))];
}
