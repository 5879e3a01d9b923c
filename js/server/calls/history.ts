// What rules read as `history`: a caller's calls that have started and are not known to have failed.
import type { Gate } from "../../core/gate.js";
import { parseJson, stringifyJson } from "../../core/json.js";
import type { Arguments, HistoryEntry } from "../../core/types.js";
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

/**
 * A call from before any rule read its tool's history counts too, with the arguments that the
 * journal has. `status || ''` keeps the planner on the journal's index of call ids.
 */
export async function readHistory(
  db: Database,
  { userId, sessionId }: Requester,
  tool: string,
  { since, limit }: { since: number; limit: number },
): Promise<HistoryEntry[]> {
  const rows = await select<Row>(
    db,
    `select status, outcome, coalesce(started_at, created_at) as at, coalesce(started_with, (
        select payload from callgate_journal as entry
        where entry.call_id = callgate_calls.id and entry.status || '' = 'running' limit 1
      ), '{}') as started
      from callgate_calls
      where ${userId === null ? "session_id" : "user_id"} = $1 and tool = $2
        and status in ('done', 'running', 'unknown') and coalesce(started_at, created_at) >= $3
      order by at limit $4`,
    [userId ?? sessionId, tool, since, limit],
  );
  return rows.map(({ status, outcome, at, started }) => {
    const { arguments: text = "{}", values } = parseJson(started) as Partial<Execution>;
    const { result } = parseJson(outcome) as { result?: unknown };
    return { args: parseJson(text) as Arguments, values, result, at, status };
  });
}
