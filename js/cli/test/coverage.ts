// callgate test --coverage: the rules and conditions that no case made both true and false.
import type { Verdict } from "../../core/types.js";
import { describePlace, type Place, type PlacedProblem } from "../../server/config/files/source.js";
import { type Covered, coverageOf } from "../../testing/coverage.js";
import { counted, shorten } from "../output.js";
import type { Site } from "../site.js";

export interface CoverageReport {
  rules: { covered: number; total: number };
  conditions: { covered: number; total: number };
  gaps: (Covered & Place)[];
}

const SHOWN_LENGTH = 80;

const isCovered = ({ wasTrue, wasFalse }: Covered) => wasTrue && wasFalse;

export function reportCoverage(
  { gate, source, options }: Site,
  verdicts: Verdict[],
): CoverageReport {
  // A built-in's own rules are not the owner's to test.
  const written = [...options.manifest.tools, ...options.tools];
  const all = coverageOf(gate, verdicts).filter(({ path }) => {
    const [, index, key = ""] = /^\/tools\/(\d+)\/(\w+)/.exec(path) ?? [];
    return index === undefined || key in Object(written[Number(index)]);
  });
  const share = (some: Covered[]) => ({
    covered: some.filter(isCovered).length,
    total: some.length,
  });
  const gaps = all
    .filter((each) => !isCovered(each))
    .map((gap) => {
      const [{ file, line, column }] = source.place([{ ...gap, code: "", message: "" }]) as [
        Covered & PlacedProblem,
      ];
      return { ...gap, file, line, column };
    });
  return {
    rules: share(all.filter(({ rule }) => rule)),
    conditions: share(all.filter(({ rule }) => !rule)),
    gaps: gaps.sort((left, right) => left.line - right.line || left.column - right.column),
  };
}

export function describeCoverage({ rules, conditions, gaps }: CoverageReport): string[] {
  // Tools that share a rule through a YAML anchor share its line here.
  const tools = new Map<string, Set<string | undefined>>();
  const unreached = gaps.filter(({ rule, wasTrue, wasFalse }) => rule && !wasTrue && !wasFalse);
  const isImplied = (gap: Covered) => !gap.rule && unreached.some(({ path }) => path === gap.path);
  for (const gap of gaps.filter((each) => !isImplied(each))) {
    const { rule, wasTrue, wasFalse } = gap;
    const shown = shorten(gap.text.replace(/\s+/g, " ").trim(), SHOWN_LENGTH);
    const never = wasTrue ? "false" : wasFalse ? "true" : "reached";
    const line = `${describePlace(gap)}: ${rule ? "rule" : "condition"} never ${never}: ${shown}`;
    tools.set(line, (tools.get(line) ?? new Set()).add(gap.tool));
  }
  const of = ({ covered, total }: CoverageReport["rules"], noun: string) =>
    `${covered} of ${counted(total, noun)}`;
  return [
    ...[...tools].map(([line, names]) =>
      names.has(undefined) ? line : `${line} (in ${[...names].join(", ")})`,
    ),
    `The cases made ${of(rules, "rule")} and ${of(conditions, "condition")} both true and false.`,
  ];
}
