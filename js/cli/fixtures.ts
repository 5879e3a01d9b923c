// Records and earlier calls that an owner writes down, in place of the real ones.
import { isDeepStrictEqual } from "node:util";
import type { Gate } from "../core/gate.js";
import type { HistoryEntry } from "../core/types.js";
import { isObject } from "../server/config/check.js";
import { readData } from "./files.js";

/** By read tool, what it gives for which arguments. */
export type Fixtures = Record<string, { arguments?: object; result: unknown }[]>;

/** By tool, the caller's earlier calls. One without `at` was made at the time of the check. */
export type PastCalls = Record<string, Partial<HistoryEntry>[]>;

function listsByTool(properties: object, required: string[] = []) {
  const items = { type: "object", properties, required, additionalProperties: false };
  return { type: "object", additionalProperties: { type: "array", items } };
}

/** RFC 3339, or the same with a space for its T, as YAML's own timestamps may have. */
export const TIME = {
  type: "string",
  if: { pattern: /^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/.source },
  else: { format: "date-time" },
};

export const FIXTURES = listsByTool({ arguments: { type: "object" }, result: true }, ["result"]);

export const PAST_CALLS = listsByTool({
  at: TIME,
  args: { type: "object" },
  values: { type: "object" },
  result: true,
  status: { enum: ["done", "running", "unknown"] },
});

/** Whether `found` has all that `wanted` has. A list must have as many items, in order. */
export function holds(found: unknown, wanted: unknown): boolean {
  if (Array.isArray(wanted)) {
    const isAsLong = Array.isArray(found) && found.length === wanted.length;
    return isAsLong && wanted.every((item, index) => holds(found[index], item));
  }
  return isObject(wanted) && isObject(found)
    ? Object.entries(wanted).every(([key, value]) => holds(found[key], value))
    : isDeepStrictEqual(found, wanted);
}

/** The first result that is listed for these arguments. Null, for no such record, if none is. */
export function recordIn(listed: Fixtures[string], args: object): unknown {
  return listed.find((each) => holds(args, each.arguments ?? {}))?.result ?? null;
}

/** A misspelt name would give no record or no history, and a refusal that proves nothing. */
export function expectTools(gate: Gate, byTool: object | undefined, place: string): void {
  const unknown = Object.keys(byTool ?? {}).find((name) => !gate.tool(name));
  if (unknown !== undefined) {
    throw new Error(`${place}: The manifest has no tool named "${unknown}".`);
  }
}

export async function readFixtures(gate: Gate, file: string | undefined): Promise<Fixtures> {
  if (file === undefined) {
    return {};
  }
  const what = "lists of { arguments, result } by tool";
  const { value } = await readData<Fixtures>(file, what, FIXTURES);
  expectTools(gate, value, file);
  return value;
}
