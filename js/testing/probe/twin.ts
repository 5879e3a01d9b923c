// A twin is the case's user under other ids, with a copy of their records. It has the same cards and
// standing, so when it asks for something of the user's, only a rule on ownership can refuse it.
import type { ResolvedTool } from "../../core/manifest.js";
import type { Arguments } from "../../core/types.js";
import { contextOf, decide, fixturesOf, type Situation } from "../case.js";
import { joinedRecords, listOf, recordIn } from "../fixtures.js";
import {
  isSmall,
  type Leaf,
  leavesOf,
  mapLeaves,
  type Scalar,
  shareWord,
  valuesOf,
  withValue,
} from "./leaves.js";
import { isCommonThing, sendsUser } from "./names.js";
import type { Lookup, Start } from "./trial.js";

/** How many sets of new ids are tried, for one that the schemas and rules accept. */
const MOST_RENAMINGS = 6;
const MOST_STEPS = 2000;

/** The last run of digits, or else the last letter, before any `@`. */
const CHANGEABLE = [/\d+(?=[^\d@]*(@|$))/, /[a-z](?=[^a-z@]*(@|$))/i];

/** Other text of the same shape, so that a pattern or a format which accepts one accepts the other. */
function varied(text: string, step: number): string {
  if (/^(0|[1-9]\d*)$/.test(text)) {
    return String(BigInt(text) + BigInt(step));
  }
  const [local = ""] = text.split("@");
  const changeable = CHANGEABLE.find((pattern) => pattern.test(local));
  const cycled = (value: bigint, length: bigint) =>
    (((value + BigInt(step)) % length) + length) % length;
  const change = (found: string) => {
    if (/\d/.test(found)) {
      return String(cycled(BigInt(found), 10n ** BigInt(found.length))).padStart(found.length, "0");
    }
    const first = found < "a" ? 65 : 97;
    return String.fromCharCode(first + Number(cycled(BigInt(found.charCodeAt(0) - first), 26n)));
  };
  return changeable ? text.replace(changeable, change) : `${text}${Math.abs(step)}`;
}

/** By the text of each mark, a step that makes it a value which the case does not have. */
function stepsFor(marks: Leaf[], used: Set<string>, skipped: number): Map<string, number> {
  const taken = new Set(used);
  const steps = new Map<string, number>();
  // Every other renaming counts down, for an id at the top of its range.
  const sign = skipped % 2 === 0 ? 1 : -1;
  for (const { text } of marks) {
    for (let size = 1 + Math.floor(skipped / 2); !steps.has(text) && size < MOST_STEPS; size++) {
      const other = varied(text, sign * size);
      if (!taken.has(other)) {
        taken.add(other);
        steps.set(text, sign * size);
      }
    }
  }
  return steps;
}

/** A leaf's value, varied by `step` and of the same type. */
function shifted({ value }: Leaf, step: number | undefined): Scalar {
  if (step === undefined) {
    return value;
  }
  const other = varied(String(value), step);
  return typeof value === "string"
    ? other
    : typeof value === "number"
      ? Number(other)
      : BigInt(other);
}

export class Twin {
  /** Whether the twin can do with its own things what the user does with theirs. */
  readonly isLikeUser: boolean = false;
  readonly #start: Start;
  readonly #own: Lookup[];
  readonly #marks: Leaf[];
  #steps = new Map<string, number>();

  /** `marks` are the values to rename, and `own` the records that the user's identity chose. */
  constructor(start: Start, marks: Leaf[], own: Lookup[]) {
    this.#start = start;
    this.#marks = marks;
    this.#own = own.filter(({ tool }) => tool);
    const used = new Set(leavesOf(start.situation).map(({ text }) => text));
    for (let skipped = 0; !this.isLikeUser && skipped < MOST_RENAMINGS; skipped++) {
      this.#steps = stepsFor(marks, used, skipped);
      const { decision, faults } = decide(start.gate, this.calling(this.argumentsWith([])));
      this.isLikeUser = decision === start.verdict.decision && !faults?.length;
    }
    if (!this.isLikeUser) {
      this.#steps = stepsFor(marks, used, 0);
    }
  }

  get user(): object | null | undefined {
    return this.#renamed(this.#start.situation.user);
  }

  /** The twin's own arguments, but for `kept`, which stay the user's. */
  argumentsWith(kept: Leaf[]): Arguments {
    const own = this.#renamed(this.#start.situation.arguments);
    return kept.reduce((args, { path, value }) => withValue(args, path, value), own);
  }

  /** The twin's call, with fixtures for all that its check reads. `caller` replaces who calls. */
  calling(args: Arguments, caller: Partial<Situation> = {}): Situation {
    const { gate, situation } = this.#start;
    const { user, history, once } = situation;
    const own = this.#renamed({ user, history, once });
    const call = { ...situation, arguments: args, ...own, ...caller };
    const lookups: Lookup[] = [];
    const lookup = (tool: string, given: Arguments) => {
      if (!listOf(situation.records, tool)) {
        return new Error(`There are no records of ${tool}.`);
      }
      lookups.push({ tool, arguments: given, result: this.#record(tool, given) });
      return lookups.at(-1)?.result;
    };
    gate.check(call, { ...contextOf(call), lookup });
    // A mended rule may read the twin's own records, even if today's does not.
    const copies = this.#own.map(({ tool, arguments: given, result }) => {
      return { tool, ...this.#renamed({ arguments: given, result }) };
    });
    const records = joinedRecords(fixturesOf([...lookups, ...copies]), situation.records);
    return { ...call, records };
  }

  /** A look-up by the twin's ids gives a renamed copy of the user's record. One that mixes them with the user's finds nothing. */
  #record(tool: string, args: Arguments): unknown {
    const { gate, situation } = this.#start;
    const listed = listOf(situation.records, tool) ?? [];
    const back = new Map([...this.#steps].map(([text, step]) => [varied(text, step), -step]));
    const keys = valuesOf(args).filter(({ isMeasure }) => !isMeasure);
    const isForTwin =
      keys.some(({ text }) => back.has(text)) ||
      Object.keys(args).length === 0 ||
      sendsUser(gate.tool(tool) as ResolvedTool);
    if (!isForTwin) {
      return recordIn(listed, args);
    }
    const isMixed = keys.some(({ text }) => this.#steps.has(text));
    const original = mapLeaves(args, (leaf) =>
      shifted(leaf, leaf.isMeasure ? undefined : back.get(leaf.text)),
    );
    return isMixed ? null : this.#renamed(recordIn(listed, original));
  }

  #renamed<Value>(value: Value): Value {
    return mapLeaves(value, (leaf) =>
      shifted(leaf, this.#isOtherThing(leaf) ? undefined : this.#steps.get(leaf.text)),
    );
  }

  /** A `quantity` or a `branch_id` may equal a renamed id by chance, and stays as it is. */
  #isOtherThing(leaf: Leaf): boolean {
    const isMark = ({ text, name }: Leaf) => text === leaf.text && shareWord(name, leaf.name);
    const isThing = isSmall(leaf) && isCommonThing(leaf) && !leaf.list;
    return leaf.isMeasure || (isThing && !this.#marks.some(isMark));
  }
}
