// Journal entries: how they are written, and how a stored row is shown.
import type { JournalFunctions } from "../../core/journal.js";
import { parseJson, stringifyJson } from "../../core/json.js";
import type { Preview, Problem } from "../../core/types.js";
import type { Draft } from "../store/chain.js";
import type { JournalRow } from "../store/tables.js";
import { isEmail } from "./needle.js";
import type { JournalEntry } from "./types.js";

/** The erasable part of an entry. */
export type Payload = Pick<
  JournalEntry,
  | "key"
  | "arguments"
  | "truncated"
  | "problems"
  | "escalation"
  | "logged"
  | "faults"
  | "lookups"
  | "preview"
  | "repairs"
  | "result"
  | "display"
  | "error"
  | "by"
  | "reason"
> & {
  /** The tool's personal pointers at the time, so that masking needs no manifest. */
  personal?: readonly string[];
};

/** The impersonal detail of an entry, which erasure leaves. */
export interface Note {
  /** A call's: the manifest's revision, and what its rules did, as marks.ts writes it. */
  revision?: string;
  marks?: string[];
  count?: number;
  /** An erasure's entries, as runs of `seq`, ends included. */
  erased?: [number, number][];
  /** The last entry that retention removed. */
  through?: { seq: number; hash: string };
}

/** An act of staff that changes no call's status. */
export interface StaffAct {
  by: string;
  reason: string;
  callId?: string | undefined;
  /** Whose erasure takes it, if `reason` may tell of a visitor. */
  session?: string | undefined;
  user?: string | undefined;
}

/** What the core puts in place of a personal value. */
export const MASK = "[hidden]";

export function staffEntry({ by, reason, callId, session, user }: StaffAct): Draft {
  return {
    event: "staff",
    source: "server",
    call_id: callId,
    session_id: session,
    user_id: user,
    payload: stringifyJson({ by, reason }),
  };
}

/** The model is told that a tool outside its audience does not exist. Only a declared one has `tool`. */
function hiddenToolReason({ tool, audience }: JournalRow, { problems }: Payload): string | null {
  const isHidden = tool !== null && problems?.some(({ code }) => code === "unknown_tool");
  return isHidden ? `The tool is not offered to the audience "${audience}".` : null;
}

/** A preview is made from records. Its id goes too, since a guess could be tested against it. */
function maskPreview({ lines }: Preview): Preview {
  return { id: MASK, lines: lines.map(({ label }) => ({ label, value: MASK })) };
}

/** The message may quote the preview's amounts. The rule's index says which one it was. */
function maskEscalation({ code, path, rule }: Problem): Problem {
  return { code, path, message: MASK, ...(rule !== undefined && { rule }) };
}

function maskPayload(payload: Payload, mask: JournalFunctions["mask"]): Payload {
  const { personal = [], problems, escalation, repairs, result, display, error, reason } = payload;
  const { logged, faults } = payload;
  const related = { problems, logged, faults, repairs, result, display, error, reason };
  const masked = mask(personal, payload.arguments ?? "", related);
  return {
    ...payload,
    ...masked.related,
    ...(payload.arguments && { arguments: masked.arguments }),
    ...(escalation && { escalation: escalation.map(maskEscalation) }),
    ...(payload.preview && { preview: maskPreview(payload.preview) }),
  };
}

/** Personal values are hidden by `mask`, if it is given. Members with no value are left out. */
export function showEntry(row: JournalRow, mask?: JournalFunctions["mask"]): JournalEntry {
  const stored = parseJson(row.payload ?? "{}") as Payload;
  const { personal: _personal, ...payload } = mask ? maskPayload(stored, mask) : stored;
  const { revision = null, count = null } = JSON.parse(row.note ?? "{}") as Note;
  const columns = {
    seq: row.seq,
    at: new Date(row.at).toISOString(),
    event: row.event,
    source: row.source,
    callId: row.call_id,
    session: row.session_id,
    user: mask && isEmail(row.user_id ?? "") ? MASK : row.user_id,
    audience: row.audience,
    tool: row.tool ?? row.name,
    decision: row.decision,
    status: row.status,
    durationMs: row.duration_ms,
    reason: hiddenToolReason(row, stored),
    revision,
    count,
    erased: row.digest !== null && row.salt === null ? true : null,
  };
  const present = Object.entries(columns).filter(([, value]) => value !== null);
  return { ...Object.fromEntries(present), ...payload, hash: row.hash } as JournalEntry;
}
