import type { Fault, Outcome, Preview, Problem, Repair } from "../../core/types.js";

/** One event in the journal. A call has an entry for each status it passes through. */
export interface JournalEntry {
  /** Its place in the chain, from 1. */
  seq: number;
  /** ISO 8601, in UTC. */
  at: string;
  /**
   * "call" for a call's new status. "overflow" counts refusals that were past the quota, "erasure"
   * and "retention" record what was removed, "staff" is any other act of staff, and "webhook" is a
   * delivery or its giving up.
   */
  event: "call" | "overflow" | "erasure" | "retention" | "staff" | "webhook";
  /** "client" marks a browser's report, which the server has not verified. */
  source: "server" | "client";
  callId?: string;
  key?: string;
  session?: string;
  user?: string;
  audience?: string;
  /** The tool, or the name that was asked for if there is no such tool. */
  tool?: string;
  /** A digest of the manifest that the server had. */
  revision?: string;
  decision?: "allow" | "confirm" | "deny";
  status?: Outcome["status"];
  /** JSON text, unless it was malformed or cut. */
  arguments?: string;
  /** Whether only the start of some text was kept. */
  truncated?: boolean;
  problems?: Problem[];
  /** The `otherwise: staff` rules that sent the call to staff. */
  escalation?: Problem[];
  /** The `otherwise: log` rules that were false, or had a fault. */
  logged?: Problem[];
  /** The place and the cause of each `rule_error`. */
  faults?: Fault[];
  /** The tool of each look-up that the check made. The records are not kept. */
  lookups?: string[];
  /** What the visitor or staff agreed to. Its id and all its values are personal. */
  preview?: Preview;
  repairs?: Repair[];
  result?: unknown;
  display?: unknown;
  /** The exception of a call that failed. */
  error?: string;
  durationMs?: number;
  /** The member of staff who approved, rejected, settled or erased. */
  by?: string;
  /** Their comment, or why the server changed the call's status. */
  reason?: string;
  /** How many refusals an overflow stands for, or how many entries were erased or removed. */
  count?: number;
  /** Whether the entry's personal part has been erased. */
  erased?: boolean;
  hash: string;
}

/** Every member that is given must match. */
export interface JournalFilter {
  tool?: string;
  session?: string;
  user?: string | number;
  callId?: string;
  status?: JournalEntry["status"];
  source?: JournalEntry["source"];
  event?: JournalEntry["event"];
  /** From this time on, and before that one: a Date, epoch milliseconds or ISO 8601. */
  since?: Date | number | string;
  until?: Date | number | string;
  /** Text that the entry's arguments, result or error contain, as shown. It reads every entry. */
  text?: string;
  /** Shows personal values, which are otherwise masked. */
  personal?: boolean;
}

export interface JournalSearch extends JournalFilter {
  /** Default "newest". */
  order?: "newest" | "oldest";
  /** Default 100, and at most 1,000. */
  limit?: number;
  /** The `seq` of the previous page's last entry. */
  cursor?: number;
}

export interface JournalExport extends JournalFilter {
  /** Default "jsonl". */
  format?: "jsonl" | "csv";
}

/** The end of the chain at some time. Kept elsewhere, it shows a later removal or rewrite. */
export interface Checkpoint {
  seq: number;
  hash: string;
}

export type Verification =
  | { valid: true; entries: number; checkpoint: Checkpoint }
  | { valid: false; seq: number; message: string };

/** A signed-in person by id, or an anonymous one by session. `by` names who asked. */
export type Erasure = ({ user: string | number } | { session: string }) & { by?: string };

/** What was removed: journal entries, and rows of the other tables. */
export interface Removed {
  entries: number;
  rows: number;
  /**
   * Present if an erasure met writes that were running or `unknown`. They stay, with nothing
   * personal, until they end or staff settle them.
   */
  unsettled?: number;
  /**
   * Present while another process's read keeps the text in SQLite's files. A running endpoint
   * clears it within seconds of that read's end.
   */
  scrubbed?: false;
}

export interface Journal {
  search(search?: JournalSearch): Promise<JournalEntry[]>;
  /** Every matching entry, oldest first, as lines that include their ends. */
  export(options?: JournalExport): AsyncIterable<string>;
  verify(options?: { checkpoint?: Checkpoint }): Promise<Verification>;
  /** Removes one person from every table. The journal still verifies. */
  erase(person: Erasure): Promise<Removed>;
  /** Removes finished work older than `retentionDays`. An endpoint does this by itself. */
  prune(options: { retentionDays: number }): Promise<Removed>;
}
