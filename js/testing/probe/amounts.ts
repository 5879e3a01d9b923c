// The trials that try to change what a write pays or costs: twice, with an item listed again, and
// with a number out of bounds.
import { stringifyJson } from "../../core/json.js";
import type { Arguments, Verdict } from "../../core/types.js";
import { isObject } from "../../server/config/check.js";
import { type Case, decide, goesToStaff } from "../case.js";
import { isSame, listOf, recordsAfter } from "../fixtures.js";
import {
  isNumeric,
  itemStepOf,
  type Leaf,
  type Path,
  pathText,
  shareWord,
  valueAt,
  valuesOf,
  withValue,
} from "./leaves.js";
import { isInterest } from "./names.js";
import type { Ownership } from "./ownership.js";
import { amountsOf, amountsText, type Prober, passes, type Start, showSame } from "./trial.js";

const MILLION = 1_000_000;
const MOST_COPIES = 100;
const MOST_TRIED = 20;
const QUANTITY = /^(quantity|qty|count|units|quantit[ée])$/i;

const runsWithoutStaff = (verdict: Verdict) => passes(verdict) && !goesToStaff(verdict);
const nameAt = (path: Path) => pathText(path).slice(1);

export function tryRepeat(start: Start, { after }: Case, prober: Prober): void {
  const { tool, situation, verdict } = start;
  const scalars = Object.entries(verdict.values ?? {}).filter(
    ([, value]) => Object(value) !== value,
  );
  const call = { args: situation.arguments, values: Object.fromEntries(scalars) };
  const calls = [...(listOf(situation.history, tool.name) ?? []), call];
  const tried = {
    ...situation,
    records: recordsAfter(situation.records, after ?? {}),
    // A guest's history ends with their session, and they can open another.
    history: situation.user ? { ...situation.history, [tool.name]: calls } : undefined,
    // "all" lets the case pass once the tool is given a `once` rule.
    once: { [tool.name]: verdict.once ?? ("all" as const) },
  };
  const again = prober.attempt(tried, `A second call of ${tool.name}`);
  if (runsWithoutStaff(again)) {
    const ask = after
      ? "Require the state that the first call ends, or add a `once` rule."
      : "If the call changes a record, say how in the case's `after`. If it does not, add a `once` rule.";
    prober.report({
      code: "repeat",
      message: `A visitor can run ${tool.name} again with the same arguments.${amountsText(again)}`,
      mend: `${ask} If it may run twice, give the case \`repeatable: true\`.`,
      case: { title: `${tool.name} does not run twice`, ...tried, expect: "deny" },
    });
  }
}

/** The most that any one list of the user's records has of an item, counting quantities. */
function countOf(item: Leaf, isOwned: boolean, { own, chosen }: Ownership): number {
  const counts = new Map<unknown, Map<unknown, number>>();
  for (const source of [...own, ...chosen]) {
    // A profile lists many kinds of thing, so there a number must also be named like the item.
    const isItsKind = (leaf: Leaf) =>
      isOwned || !isNumeric(leaf) || chosen.includes(source) || shareWord(leaf.name, item.name);
    for (const leaf of source.leaves.filter(({ text, list }) => list && text === item.text)) {
      if (!leaf.isMeasure && !isInterest(leaf) && isItsKind(leaf)) {
        const at = itemStepOf(leaf);
        const list = valueAt(source.result, leaf.path.slice(0, at));
        const fields = Object.entries(Object(valueAt(list, leaf.path.slice(at, at + 1))));
        const [, quantity] = fields.find(([key]) => QUANTITY.test(key)) ?? [];
        const entries = counts.get(list) ?? new Map();
        counts.set(list, entries.set(leaf.path[at], Math.ceil(Number(quantity)) || 1));
      }
    }
  }
  const sum = (entries: Map<unknown, number>) => [...entries.values()].reduce((a, b) => a + b);
  return Math.max(isOwned ? 1 : 0, ...Array.from(counts.values(), sum));
}

/** The arguments with the list at `path`, and each list beside it of its length, in this order. */
function reordered(args: Arguments, path: Path, order: number[], isAlone: boolean): Arguments {
  const { length } = valueAt(args, path) as unknown[];
  const parent = valueAt(args, path.slice(0, -1));
  const siblings = isObject(parent) && !isAlone ? Object.keys(parent) : path.slice(-1);
  return siblings.reduce((changed: Arguments, key) => {
    const list = Object(parent)[key];
    const isParallel = Array.isArray(list) && list.length === length;
    const items = isParallel && order.map((index) => list[index]);
    return items ? withValue(changed, [...path.slice(0, -1), key], items) : changed;
  }, args);
}

export function tryDuplicates(start: Start, ownership: Ownership, prober: Prober): void {
  const { gate, tool, situation, verdict } = start;
  const items = valuesOf(situation.arguments).filter((leaf) => leaf.list && !leaf.isMeasure);
  for (const item of items.slice(0, MOST_TRIED)) {
    const at = item.path.findLastIndex((step) => typeof step === "number");
    const isOwned = ownership.owned.some(({ leaf }) => isSame(leaf.path, item.path));
    const count = countOf(item, isOwned, ownership);
    if (at < 0 || count === 0 || count > MOST_COPIES) {
      continue;
    }
    const [path, index] = [item.path.slice(0, at), item.path[at] as number];
    const others = [...(valueAt(situation.arguments, path) as unknown[]).keys()].toSpliced(
      index,
      1,
    );
    // The other items are also left out, in case the list is as long as it may be.
    const shapes = [
      [others, false],
      [[], false],
      [others, true],
    ] as const;
    for (const [rest, isAlone] of shapes) {
      const listing = (times: number) => {
        const order = [...rest, ...Array(times).fill(index)];
        return { ...situation, arguments: reordered(situation.arguments, path, order, isAlone) };
      };
      const deed = `the item ${stringifyJson(item.value)} ${count === 1 ? "twice" : `${count + 1} times`} in ${nameAt(path)}`;
      const tried = listing(count + 1);
      const more = prober.attempt(tried, `Listing ${deed} of ${tool.name}`);
      const honest = passes(more) && decide(gate, listing(count));
      if (honest && !showSame(more, passes(honest) ? honest : verdict)) {
        prober.report({
          code: "duplicate_item",
          message: `A visitor can list ${deed} of ${tool.name}, though the record has ${count}, and it counts each time.${amountsText(more)}`,
          mend: "Give the list `uniqueItems: true`, or require that no item is listed more often than the record has it.",
          case: { title: `${tool.name} refuses ${deed}`, ...tried, expect: "deny" },
        });
        return;
      }
    }
  }
}

/** `signed` names the arguments that some case of the owner's passes with a negative number. */
export function tryNumbers(start: Start, signed: Set<string>, prober: Prober): void {
  const { gate, tool, situation, verdict } = start;
  const numbers = valuesOf(situation.arguments).filter(isNumeric);
  for (const { value, path } of numbers.slice(0, MOST_TRIED)) {
    const having = (number: number) => {
      const given = typeof value === "string" ? spelledAs(value, number) : number;
      return { ...situation, arguments: withValue(situation.arguments, path, given) };
    };
    const size = Math.abs(Number(value)) || 1;
    // A small negative number may pass a bound that a large one does not.
    const negative = passes(decide(gate, having(-size))) ? -size : -1;
    const trials = [
      ["unbounded", Number((size * MILLION).toPrecision(15))],
      ["negative", negative],
    ] as const;
    for (const [code, number] of trials) {
      const tried = having(number);
      const deed = `${nameAt(path)} ${stringifyJson(valueAt(tried.arguments, path))}`;
      if (code === "negative" && signed.has(argumentKey(tool.name, path))) {
        continue;
      }
      const changed = prober.attempt(tried, `Calling ${tool.name} with ${deed}`);
      if (!runsWithoutStaff(changed) || showSame(changed, verdict)) {
        continue;
      }
      // An amount that a rule caps, as with min(), is the same however far the number goes.
      const isShown = amountsOf(changed).length > 0;
      if (!(isShown && showSame(changed, decide(gate, having(number * 2))))) {
        const bound = code === "negative" ? "`minimum`" : "`maximum`";
        const finding = {
          code,
          message: `A visitor can run ${tool.name} with ${deed}, and staff are not asked.${amountsText(changed)}`,
          mend: `Give ${nameAt(path)} a ${bound}, or bound it with a rule.`,
          case: { title: `${tool.name} refuses ${deed}`, ...tried, expect: "deny" as const },
        };
        prober.report(finding, argumentKey(tool.name, path));
      }
    }
  }
}

/** `number` with as many decimals as `text` has, which a pattern may ask for. */
function spelledAs(text: string, number: number): string {
  return number.toFixed(Math.min(text.split(".")[1]?.length ?? 0, 20));
}

/** Names an argument without its positions, so `lines[0].units` and `lines[1].units` are one. */
export function argumentKey(tool: string, path: Path): string {
  return tool + pathText(path.filter((step) => typeof step === "string"));
}
