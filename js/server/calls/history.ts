// What rules read as `history`: a caller's calls that have started and are not known to have failed.
import type { Gate } from "../../core/gate.js";
import { parseJson, stringifyJson } from "../../core/json.js";
import { HISTORY_DAYS } from "../../core/records.js";
import type { Arguments, HistoryEntry } from "../../core/types.js";
import type { Requester } from "../sessions/caller.js";
import type { Database } from "../store/connection.js";
import { select } from "../store/statements.js";

interface Row {
  status: HistoryEntry["status"];
  outcome: string;
  let_values: string | null;
  at: number;
  payload: string;
}

/** The tools whose history some tool reads. Throws if calls would be deleted before it forgets. */
export function toolsWithHistory(gate: Gate, retentionDays: number): Set<string> {
  const names = new Set(gate.manifest.tools.flatMap(({ name }) => gate.reads(name).history));
  if (names.size > 0 && retentionDays < HISTORY_DAYS) {
    throw new TypeError(
      `The manifest reads history.${[...names][0]}, which goes back ${HISTORY_DAYS} days, but \`retentionDays\` is ${retentionDays}.`,
    );
  }
  return names;
}

/** What history keeps of a call's values. The others may be whole records. */
export function scalarsOf(values: Arguments = {}): string {
  const isScalar = ([, value]: [string, unknown]) => value === null || typeof value !== "object";
  return stringifyJson(Object.fromEntries(Object.entries(values).filter(isScalar)));
}

/**
 * The time and arguments come from the journal, so calls from before a rule was written count too.
 * `status || ''` keeps the planner on the journal's index of call ids.
 */
export async function readHistory(
  db: Database,
  { userId, sessionId }: Requester,
  tool: string,
  { since, limit }: { since: number; limit: number },
): Promise<HistoryEntry[]> {
  const rows = await select<Row>(
    db,
    `select started.status, outcome, let_values, entry.at, entry.payload
      from callgate_calls as started cross join callgate_journal as entry
      where started.${userId === null ? "session_id" : "user_id"} = $1 and started.tool = $2
        and started.status in ('done', 'running', 'unknown')
        and entry.call_id = started.id and entry.status || '' = 'running' and entry.at + 0 >= $3
      order by entry.at + 0 limit $4`,
    [userId ?? sessionId, tool, since, limit],
  );
  return rows.map(({ status, outcome, let_values, at, payload }) => ({
    args: parseJson(JSON.parse(payload).arguments) as Arguments,
    values: parseJson(let_values ?? "{}") as Arguments,
    result: (parseJson(outcome) as { result?: unknown }).result,
    at,
    status,
  }));
}
