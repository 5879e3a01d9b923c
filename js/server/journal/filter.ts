// A search's filter, checked and turned into what the database is asked.
import { type RawBuilder, sql } from "kysely";
import { expectOption } from "../config/check.js";
import { userIdOf } from "../sessions/caller.js";
import type { Database } from "../store/connection.js";
import { JOURNAL_LIMITS } from "./limits.js";
import { type Needle, textNeedle } from "./needle.js";
import type { JournalFilter } from "./types.js";

/** A filter, with what only the console asks for. */
export interface Filter extends JournalFilter {
  /** The tools and the user that `text` names. Their entries match whatever they contain. */
  named?: { tools: string[]; user?: string };
  /** What a rule did, as marks.ts writes it. */
  rule?: string;
  /** The last entry to consider. */
  through?: number;
}

type Condition = RawBuilder<boolean>;

export interface Plan {
  /** An entry meets exactly one of these. An index answers each in `seq` order. */
  indexed: Condition[];
  /** What an entry must also meet. */
  conditions: Condition[];
  /** The entries' `seq` lies strictly between these. */
  after: number;
  before: number;
  needle: Needle | undefined;
}

/** The columns of each exact filter, the most selective first. The last two have no index. */
const COLUMNS = {
  callId: ["call_id"],
  session: ["session_id"],
  user: ["user_id"],
  tool: ["tool", "name"],
  status: ["status"],
  source: ["source"],
  event: ["event"],
} as const;

const UNINDEXED = ["source", "event"];

const CHOICES: Record<string, string[]> = {
  status: [
    "denied",
    "needs_confirmation",
    "running",
    "done",
    "failed",
    "declined",
    "expired",
    "unknown",
  ],
  source: ["server", "client"],
  event: ["call", "overflow", "erasure", "retention", "staff", "webhook"],
  order: ["newest", "oldest"],
};

export const FILTER_KEYS = [...Object.keys(COLUMNS), "since", "until", "text", "personal"];

export function readText(value: unknown, name: string): string {
  const choices = CHOICES[name];
  const isValid = typeof value === "string" && (choices?.includes(value) ?? true);
  expectOption(isValid, name, choices ? `one of ${choices.join(", ")}` : "a string");
  return value as string;
}

/** A time with no offset would mean another instant on another machine. */
const ISO_TIME = /^\d{4}-\d\d-\d\d(T[\d:.]+(Z|[+-]\d\d:\d\d))?$/i;

function readTime(value: Date | number | string, name: string): number {
  const isAmbiguous = typeof value === "string" && !ISO_TIME.test(value);
  const time = isAmbiguous ? Number.NaN : new Date(value).getTime();
  const what = 'a Date, epoch milliseconds, "2030-01-31" or "2030-01-31T09:00:00Z"';
  expectOption(!Number.isNaN(time), name, what);
  return time;
}

export function anyOf(conditions: Condition[]): Condition {
  return sql`(${sql.join(conditions, sql` or `)})`;
}

function equals(column: string, value: string): Condition {
  return sql`${sql.ref(column)} = ${value}`;
}

/**
 * A `seq` before (-1) or after (1) every entry whose time meets `condition`. Times are only roughly
 * in `seq` order, since instances' clocks differ and can be set back. So it adds a margin, and gives
 * no bound if the entry at that margin still meets the condition.
 */
async function borderOf(db: Database, condition: Condition, direction: 1 | -1): Promise<number> {
  const inside = db.selectFrom("callgate_journal").select("seq").where(condition).limit(1);
  const order = direction > 0 ? "desc" : "asc";
  const outermost = await inside.orderBy("at", order).orderBy("seq", order).executeTakeFirst();
  if (!outermost) {
    return -direction * Number.MAX_SAFE_INTEGER;
  }
  const border = outermost.seq + direction * JOURNAL_LIMITS.scanRows;
  const [end] = await db
    .selectFrom("callgate_journal")
    .select(sql<number>`case when ${condition} then 1 else 0 end`.as("is_inside"))
    .where("seq", direction > 0 ? "<=" : ">=", border)
    .orderBy("seq", order)
    .limit(1)
    .execute();
  return end?.is_inside ? direction * Number.MAX_SAFE_INTEGER : border;
}

export async function planOf(db: Database, filter: Filter): Promise<Plan> {
  const { since, until, text, named, rule, through } = filter;
  const plan: Plan = {
    indexed: [],
    conditions: [],
    after: -Number.MAX_SAFE_INTEGER,
    before: Number.MAX_SAFE_INTEGER,
    needle: text === undefined ? undefined : textNeedle(readText(text, "text")),
  };

  for (const [name, columns] of Object.entries(COLUMNS)) {
    const given = filter[name as keyof typeof COLUMNS];
    if (given !== undefined) {
      const value = name === "user" ? userIdOf(given, name) : readText(given, name);
      const alternatives = columns.map((column) => equals(column, value));
      if (plan.indexed.length === 0 && !UNINDEXED.includes(name)) {
        plan.indexed = alternatives;
      } else {
        plan.conditions.push(anyOf(alternatives));
      }
    }
  }
  if (plan.indexed.length === 0) {
    plan.indexed = [sql`1 = 1`];
  }

  if (rule !== undefined) {
    // Not `like`, which ignores case in SQLite and reads `_` as any character.
    plan.conditions.push(sql`replace(note, ${`"${rule}"`}, '') <> note`);
  }
  if (since !== undefined) {
    const condition = sql<boolean>`at >= ${readTime(since, "since")}`;
    plan.conditions.push(condition);
    plan.after = await borderOf(db, condition, -1);
  }
  if (until !== undefined) {
    const condition = sql<boolean>`at < ${readTime(until, "until")}`;
    plan.conditions.push(condition);
    plan.before = await borderOf(db, condition, 1);
  }
  if (through !== undefined) {
    plan.before = Math.min(plan.before, through + 1);
  }
  if (plan.needle) {
    const tools = named?.tools.map((tool) => equals("tool", tool)) ?? [];
    const user = named?.user === undefined ? [] : [equals("user_id", named.user)];
    plan.conditions.push(anyOf([...tools, ...user, plan.needle.narrow("payload")]));
  }
  return plan;
}
