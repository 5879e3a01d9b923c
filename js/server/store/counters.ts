// Rate counters that all instances share.
import type { Database } from "./connection.js";
import { inserter, placeholders, select } from "./statements.js";
import type { CounterRow } from "./tables.js";
import { counterAt, plusOne, type Window } from "./windows.js";

const setCounters = inserter(
  "callgate_counters",
  "on conflict (name) do update set count = excluded.count, expires_at = excluded.expires_at",
);
const addToCounters = inserter(
  "callgate_counters",
  "on conflict (name) do update set count = callgate_counters.count + 1",
);

const selections: string[] = [];

function selectionOf(count: number): string {
  selections[count] ??= `select * from callgate_counters where name in (${placeholders(count)})`;
  return selections[count];
}

/** The present state of each window, in the order asked. */
export async function readCounters(db: Database, windows: Window[]): Promise<CounterRow[]> {
  const now = Date.now();
  const names = windows.map((window) => window.name);
  const rows = await select<CounterRow>(db, selectionOf(names.length), names);
  const stored = new Map(rows.map((row) => [row.name, row]));
  return windows.map((window) => counterAt(window, stored.get(window.name), now));
}

/** Adds one to counters that were read in the same transaction. */
export async function countOne(db: Database, counters: CounterRow[]): Promise<void> {
  // A counter above 0 is stored with its window, so the index of expiries need not be rewritten.
  const areStored = counters.every(({ count }) => count > 0);
  await (areStored ? addToCounters : setCounters)(db, counters.map(plusOne));
}

/** Adds one to a counter that has no window, only an end. */
export async function increment(db: Database, name: string, expiresAt: number): Promise<void> {
  await addToCounters(db, [{ name, count: 1, expires_at: expiresAt }]);
}

/** Adds to quotas whatever their limits. An `amount` below zero gives back what was taken. */
export async function adjustQuota(db: Database, quotas: Quota[], amount: number): Promise<void> {
  await addTo(db, await readCounters(db, quotas), amount);
}

function addTo(db: Database, counters: CounterRow[], amount: number): Promise<number> {
  const changed = counters.map((each) => ({ ...each, count: Math.max(0, each.count + amount) }));
  return setCounters(db, changed);
}

export interface Quota extends Window {
  limit: number;
}

/**
 * Takes `amount` from every quota, or from none. Call it within `Store.write`. When some are used
 * up, it answers the one that reopens last.
 */
export async function takeQuota(
  db: Database,
  quotas: Quota[],
  amount = 1,
): Promise<{ name: string; retryAfterMs: number } | undefined> {
  const counters = await readCounters(db, quotas);
  const [spent] = counters
    .filter((counter, index) => counter.count >= (quotas[index] as Quota).limit)
    .sort((left, right) => right.expires_at - left.expires_at);
  if (spent) {
    return { name: spent.name, retryAfterMs: spent.expires_at - Date.now() };
  }
  await addTo(db, counters, amount);
  return undefined;
}
