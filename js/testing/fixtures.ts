// Records and earlier calls that an owner writes down, in place of the real ones. Like all of this
// folder, it serves both the command and the playground, so it imports nothing of Node.
import type { HistoryEntry } from "../core/types.js";
import { isObject } from "../server/config/check.js";

export interface Fixture {
  arguments?: object;
  result: unknown;
}

/** By read tool, what it gives for which arguments. */
export type Fixtures = Record<string, Fixture[]>;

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

/** A tool's list. A tool may be named `constructor`, so only the map's own keys count. */
export function listOf<List>(byTool: Record<string, List> | undefined, tool: string) {
  return byTool && Object.hasOwn(byTool, tool) ? byTool[tool] : undefined;
}

/** Whether `found` has all that `wanted` has. A list must have as many items, in order. */
export function contains(found: unknown, wanted: unknown): boolean {
  if (Array.isArray(wanted)) {
    const isAsLong = Array.isArray(found) && found.length === wanted.length;
    return isAsLong && wanted.every((item, index) => contains(found[index], item));
  }
  return isObject(wanted) && isObject(found)
    ? Object.entries(wanted).every(([key, value]) => contains(found[key], value))
    : found === wanted;
}

export function isSame(left: unknown, right: unknown): boolean {
  return contains(left, right) && contains(right, left);
}

/** The first fixture whose `arguments` are among these. */
export function fixtureFor(listed: Fixture[], args: object): Fixture | undefined {
  return listed.find((each) => contains(args, each.arguments ?? {}));
}

/** That fixture's result. Null, for no such record, if there is none. */
export function recordIn(listed: Fixture[], args: object): unknown {
  return fixtureFor(listed, args)?.result ?? null;
}

/** RFC 7396: maps are merged, `null` removes a key, and any other value replaces the old one. */
function patched(value: unknown, patch: unknown): unknown {
  if (!isObject(patch)) {
    return patch;
  }
  const members = new Map(Object.entries(isObject(value) ? value : {}));
  for (const [key, change] of Object.entries(patch)) {
    if (change === null) {
      members.delete(key);
    } else {
      members.set(key, patched(members.get(key), change));
    }
  }
  return Object.fromEntries(members);
}

/** The records once a write has made the changes in `after`. It may add a record, or remove one. */
export function recordsAfter(records: Fixtures, after: Fixtures): Fixtures {
  const changed = Object.entries(after).map(([tool, patches]) => {
    const before = listOf(records, tool) ?? [];
    const kept = before.map((fixture) => {
      const patch = fixtureFor(patches, fixture.arguments ?? {});
      return patch ? { ...fixture, result: patched(fixture.result, patch.result) } : fixture;
    });
    const added = patches
      .filter(
        (patch) => !before.some((each) => contains(each.arguments ?? {}, patch.arguments ?? {})),
      )
      .map((patch) => {
        return { ...patch, result: patched(recordIn(before, patch.arguments ?? {}), patch.result) };
      });
    return [tool, [...added, ...kept]];
  });
  return { ...records, ...Object.fromEntries(changed) };
}

/** `first`, and then each fixture of `second` that it does not hide. */
export function joinedRecords(first: Fixtures, second: Fixtures): Fixtures {
  const tools = new Set([...Object.keys(first), ...Object.keys(second)]);
  const lists = [...tools].map((tool) => {
    const own = listOf(first, tool) ?? [];
    const others = listOf(second, tool)?.filter((each) => !fixtureFor(own, each.arguments ?? {}));
    return [tool, [...own, ...(others ?? [])]];
  });
  return Object.fromEntries(lists);
}
