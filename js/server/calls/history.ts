// What rules read as `history`: a caller's calls that have started and are not known to have failed.
import type { Gate } from "../../core/gate.js";
import { parseJson, stringifyJson } from "../../core/json.js";
import type { Arguments, HistoryEntry, HistoryRange } from "../../core/types.js";
import { isObject } from "../config/check.js";
import type { Requester } from "../sessions/caller.js";
import type { Database } from "../store/connection.js";
import { select, update } from "../store/statements.js";
import type { Execution } from "./runner.js";

interface Row {
  status: HistoryEntry["status"];
  outcome: string;
  at: number;
  /** JSON with `arguments`, and `values` if they were kept. */
  started: string;
}

/** The tools whose history some tool reads. */
export function toolsWithHistory(gate: Gate): Set<string> {
  return new Set(gate.manifest.tools.flatMap(({ name }) => gate.reads(name).history));
}

/** Keeps what a call starts with. Of its values only scalars, since others may be whole records. */
export async function remember(db: Database, call: Execution): Promise<void> {
  const isScalar = ([, value]: [string, unknown]) => value === null || typeof value !== "object";
  const values = Object.fromEntries(Object.entries(call.values).filter(isScalar));
  await update(db, "update callgate_calls set started_at = $1, started_with = $2 where id = $3", [
    Date.now(),
    stringifyJson({ arguments: call.arguments, values }),
    call.callId,
  ]);
}

/** What rules read of a call's `args`, `values` or `result`: all, some fields, or nothing. */
function partOf(name: string, parts: string[], whole: unknown): unknown {
  if (parts.includes(name) || !isObject(whole)) {
    return whole;
  }
  return Object.fromEntries(
    Object.entries(whole).filter(([key]) => parts.includes(`${name}/${key}`)),
  );
}

/**
 * Loads only the `parts` that rules read, since results can be large. A call that kept no values
 * counts too, with the arguments that the journal has. `status || ''` keeps the planner on the
 * journal's index of call ids.
 */
export async function readHistory(
  db: Database,
  { userId, sessionId }: Requester,
  tool: string,
  { since, limit }: HistoryRange,
  parts: string[],
): Promise<HistoryEntry[]> {
  const reads = (name: string) => parts.some((part) => part.split("/")[0] === name);
  const journaled = `(select payload from callgate_journal as entry
    where entry.call_id = callgate_calls.id and entry.status || '' = 'running' limit 1)`;
  const kept = [
    ...(reads("args") || reads("values") ? ["started_with"] : ["null"]),
    ...(reads("args") ? [journaled] : []),
  ];
  const rows = await select<Row>(
    db,
    `select status, ${reads("result") ? "outcome" : "'{}'"} as outcome,
        coalesce(started_at, created_at) as at, coalesce(${kept.join(", ")}, '{}') as started
      from callgate_calls
      where ${userId === null ? "session_id" : "user_id"} = $1 and tool = $2
        and status in ('done', 'running', 'unknown') and coalesce(started_at, created_at) >= $3
      order by at limit $4`,
    [userId ?? sessionId, tool, since, limit],
  );
  return rows.map(({ status, outcome, at, started }) => {
    const { arguments: text = "{}", values } = parseJson(started) as Partial<Execution>;
    const { result } = parseJson(outcome) as { result?: unknown };
    const args = reads("args") ? (partOf("args", parts, parseJson(text)) as Arguments) : {};
    return { args, values, result: partOf("result", parts, result), at, status };
  });
}
