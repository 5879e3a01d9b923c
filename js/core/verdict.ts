import { parseJson } from "./json.js";
import type { Effect } from "./manifest.js";
import type { Arguments, Decision, Findings, Problem, Repair, Verdict } from "./types.js";

/** A verdict as the core writes it, or as it is after being cloned or sent. */
export interface VerdictData extends Findings {
  decision: Decision;
  tool: string;
  run: "page" | "server";
  effect: Effect;
  confirmBy?: "visitor" | "staff" | undefined;
  arguments?: string;
  problems?: Problem[];
  repairs?: Repair[];
}

const FINDINGS = [
  "values",
  "preview",
  "view",
  "choices",
  "escalation",
  "logged",
  "faults",
  "coverage",
  "lookups",
  "once",
  "holds",
  "guessed",
  "needs",
  "trace",
];
const isFinding = Object.fromEntries(FINDINGS.map((key) => [key, true]));

/** What the core writes before a verdict's `values`: see `appendVerdict`. */
const VALUES_START = '\n,"values":';

/** Undefined unless `text` is a JSON object. */
export function parseArguments(text: string): Arguments | undefined {
  try {
    return /^\s*\{/.test(text) ? (parseJson(text) as Arguments) : undefined;
  } catch {
    return undefined;
  }
}

/** A verdict is a class, so that `args` can be a getter that costs nothing until it is read. */
class CheckedCall {
  declare readonly decision: Decision;
  declare readonly tool: string;
  declare readonly run: "page" | "server";
  declare readonly effect: Effect;
  declare readonly arguments: string;
  declare readonly problems: Problem[];
  declare readonly repairs: Repair[];
  declare readonly confirmBy?: "visitor" | "staff";
  #args: Arguments | undefined;

  /** JSON text, until it is first read. */
  #values: Findings["values"] | string;

  /** `values` can be whole records, which most callers never read. It is copied like any other key. */
  static readonly #lazyValues = {
    enumerable: true,
    get(this: CheckedCall) {
      if (typeof this.#values === "string") {
        this.#values = parseJson(this.#values) as Findings["values"];
      }
      return this.#values;
    },
  };

  constructor(data: VerdictData, text: string, values?: string) {
    this.decision = data.decision;
    this.tool = data.tool;
    this.run = data.run;
    this.effect = data.effect;
    this.arguments = data.arguments ?? text;
    this.problems = data.problems ?? [];
    this.repairs = data.repairs ?? [];
    if (data.confirmBy !== undefined) {
      this.confirmBy = data.confirmBy;
    }
    if (values !== undefined) {
      this.#values = values;
      Object.defineProperty(this, "values", CheckedCall.#lazyValues);
    }
    // The verdict of a faultless call has no list of problems, nor any of these.
    if (data.problems !== undefined) {
      for (const key in data) {
        const found = data[key as keyof Findings];
        if (isFinding[key] === true && found !== undefined) {
          (this as Record<string, unknown>)[key] = found;
        }
      }
    }
  }

  get args(): Arguments | undefined {
    this.#args ??= parseArguments(this.arguments);
    return this.#args;
  }
}

/** Gives `data` its `args`. `text` stands in when the core left unchanged arguments out. */
export function toVerdict(data: VerdictData, text = ""): Verdict {
  return new CheckedCall(data, text) as Verdict;
}

/** The verdict that the core wrote as `reply`. */
export function readVerdict(reply: string, text: string): Verdict {
  const end = reply.indexOf("\n");
  const data = parseJson(end < 0 ? reply : `${reply.slice(0, end)}}`) as VerdictData;
  const values = end < 0 ? undefined : reply.slice(end + VALUES_START.length, -1);
  return new CheckedCall(data, text, values) as Verdict;
}
