// A thread as staff read it: its lines, with the journal's calls in their places.
import type { JournalFunctions } from "../../../core/journal.js";
import { parseJson, stringifyJson } from "../../../core/json.js";
import { isObject } from "../../config/check.js";
import { MASK, type Payload, showEntry } from "../../journal/entry.js";
import { allRows } from "../../journal/search.js";
import type { Database } from "../../store/connection.js";
import type { JournalRow, LineRow } from "../../store/tables.js";
import type { ConversationEntry } from "../../types.js";
import { CONVERSATION_LIMITS } from "./limits.js";
import type { Thread } from "./threads.js";

export interface Privacy {
  /** Hides personal values. Undefined for a reader who may see them. */
  mask: JournalFunctions["mask"] | undefined;
  isBuiltin(tool: string | null): boolean;
}

/** A call's latest entry, and when it began. */
interface Call {
  row: JournalRow;
  payload: Payload;
  at: number;
}

/**
 * Properties of the built-ins that summarise the conversation, often in the visitor's own words.
 * Masking their text wherever it appears would hide whole messages.
 */
const SUMMARY_POINTERS = ["/summary", "/reason", "/message"];

/** The latest entries of the thread's calls, oldest first. */
async function entriesOf(db: Database, { sessions }: Thread): Promise<Call[]> {
  const rows: JournalRow[] = [];
  for (const session of sessions) {
    const most = rows.length + CONVERSATION_LIMITS.lines;
    for await (const row of allRows(db, { session, event: "call" })) {
      if (rows.push(row) === most) {
        break;
      }
    }
  }
  return rows
    .sort((left, right) => left.seq - right.seq)
    .map((row) => ({ row, payload: parseJson(row.payload ?? "{}") as Payload, at: row.at }));
}

function callsOf(entries: Call[]): Call[] {
  const calls = new Map<string, Call>();
  for (const entry of entries) {
    // A page's report has no id, so it cannot stand in for a call that the server saw.
    const id = entry.row.call_id ?? `report ${entry.row.seq}`;
    calls.set(id, { ...entry, at: calls.get(id)?.at ?? entry.at });
  }
  return [...calls.values()];
}

function argumentsOf({ arguments: text = "" }: Payload): unknown {
  try {
    const value = parseJson(text);
    stringifyJson([value]);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Hides email addresses, phone numbers, and whatever the calls hold as personal. The core's `mask`
 * takes one call, so the calls' arguments are given to it as one object, keyed by position.
 */
function masked({ mask, isBuiltin }: Privacy, entries: Call[], texts: string[]): string[] {
  if (!mask) {
    return texts;
  }
  const pointers: string[] = [];
  const args: Record<number, unknown> = {};
  const result: Record<string, unknown> = {};
  for (const [index, { row, payload }] of entries.entries()) {
    const spared = isBuiltin(row.tool) ? SUMMARY_POINTERS : [];
    for (const pointer of payload.personal?.filter((each) => !spared.includes(each)) ?? []) {
      args[index] ??= argumentsOf(payload);
      pointers.push(`/${index}${pointer}`);
      if (/^\/result(\/|$)/.test(pointer)) {
        result[index] = payload.result;
        pointers.push(pointer.replace("/result", `/result/${index}`));
      }
    }
  }
  const { related } = mask(pointers, stringifyJson(args), { result, texts });
  return texts.map((_, index) => related?.texts?.[index] ?? MASK);
}

function lineEntry(line: LineRow, text: string, heard: number): ConversationEntry {
  const said = { text, at: new Date(line.created_at).toISOString(), source: line.source };
  return line.speaker === "staff"
    ? { type: "staff", ...said, by: line.written_by ?? "", delivered: line.seq <= heard }
    : { type: line.speaker as "user" | "assistant", ...said };
}

/** `texts` of the thread, as `privacy` lets them be read. */
export async function shownTexts(db: Database, thread: Thread, texts: string[], privacy: Privacy) {
  return privacy.mask ? masked(privacy, await entriesOf(db, thread), texts) : texts;
}

export async function readThread(
  db: Database,
  thread: Thread,
  privacy: Privacy,
): Promise<ConversationEntry[]> {
  const newest = await db
    .selectFrom("callgate_lines")
    .selectAll()
    .where("session_id", "in", thread.sessions)
    .orderBy("seq", "desc")
    .limit(CONVERSATION_LIMITS.lines)
    .execute();
  const lines = newest.reverse();
  const entries = await entriesOf(db, thread);
  const texts = lines.map(({ text }) => text);
  const shown = masked(privacy, entries, texts);

  // A call that the page reported has a line that marks its position. Others are placed by time.
  const places = new Map(
    lines.flatMap((line, index) =>
      line.speaker === "call" ? [[`${line.session_id} ${line.text}`, index] as const] : [],
    ),
  );
  const calls = callsOf(entries).map(({ row, payload, at }) => ({
    place:
      places.get(`${row.session_id} ${payload.key}`) ??
      lines.findLastIndex((line) => line.created_at <= at) + 0.5,
    entry: {
      ...showEntry(row, privacy.mask),
      type: "call",
      at: new Date(at).toISOString(),
    } as const,
  }));
  const said = lines.flatMap((line, place) =>
    line.speaker === "call"
      ? []
      : { place, entry: lineEntry(line, shown[place] as string, thread.heard) },
  );
  return [...said, ...calls]
    .sort((left, right) => left.place - right.place)
    .map(({ entry }) => entry);
}
