// The records of a case, each with its values and with the expression by which a rule would name it.
import { fixtureFor, listOf, recordIn } from "../fixtures.js";
import { itemStepOf, type Leaf, leavesOf, pathText, shareWord, valuesOf } from "./leaves.js";
import { nounOf } from "./names.js";
import type { Lookup, Start } from "./trial.js";

/** A record of the case, or the user. */
export interface Source extends Lookup {
  wasRead: boolean;
  /** The tool reads it, has a `let` for it, or is named after it. */
  isSubject: boolean;
  /** What its read is about: `["order"]` for `get_order`. */
  noun: string[];
  /** The values in its arguments, and in its result. */
  keys: Leaf[];
  leaves: Leaf[];
  /** How a rule would name it. */
  expression: string;
}

/** The condition that `other` is at the place of `leaf` in a source. */
export function conditionOn({ expression }: Source, leaf: Leaf, other: string): string {
  const item = itemStepOf(leaf);
  const [list, field] = [leaf.path.slice(0, item), leaf.path.slice(item + 1)].map(pathText);
  if (item < 0) {
    return `${expression}${field} == ${other}`;
  }
  return field && typeof leaf.path[item] === "number"
    ? `${expression}${list}.exists(x, x${field} == ${other})`
    : `${other} in ${expression}${list}`;
}

/** First the records that the check read, then the case's other fixtures. */
export function sourcesOf({ gate, tool, situation, lookups }: Start): Source[] {
  const { records, arguments: args } = situation;
  const read = [...lookups];
  const results = tool.effect === "read" && listOf(records, tool.name);
  if (results) {
    read.push({ tool: tool.name, arguments: args, result: recordIn(results, args) });
  }
  // A tool that lacks its rule on ownership may also lack the look-up, so unread fixtures count too.
  const unread = Object.entries(records).flatMap(([name, listed]) => {
    const made = read.filter((each) => each.tool === name);
    return listed
      .filter((each) => !made.some((lookup) => fixtureFor([each], lookup.arguments)))
      .map(({ arguments: given = {}, result }) => ({
        tool: name,
        arguments: { ...given },
        result,
      }));
  });
  const lets = Object.entries({ ...gate.manifest.let, ...tool.let });
  return [...read, ...unread].map((lookup, index) => {
    const noun = nounOf(lookup.tool);
    const start = new RegExp(`^\\s*lookup\\(['"]${lookup.tool}['"].*\\)\\s*$`, "s");
    const [expression = `lookup('${lookup.tool}', …)`] =
      lets.find(([, text]) => start.test(`${text}`)) ?? [];
    const [keys, leaves] = [valuesOf(lookup.arguments, noun), leavesOf(lookup.result, noun)];
    const wasRead = index < read.length;
    const isSubject =
      wasRead || Object.hasOwn(tool.let ?? {}, expression) || shareWord(nounOf(tool.name), noun);
    return { ...lookup, wasRead, isSubject, noun, keys, leaves, expression };
  });
}
