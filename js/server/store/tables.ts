// The rows of every table, as migrations.ts creates them. Times are epoch milliseconds.

/** Whose data a row is. Erasure and retention find rows by these columns. */
export interface Owned {
  session_id: string;
  /** Null for an anonymous visitor. */
  user_id: string | null;
  created_at: number;
}

export interface SessionRow extends Owned {
  audience: string;
  /** Digest of audience and user. A request with another one ends the session. */
  identity: string;
  expires_at: number;
  /** What a signed-in visitor's page encrypts its conversation with. It ends with the session. */
  secret?: string | null;
  /** 1 if its user signed in during it, so that its first journal entries name only the session. */
  was_anonymous?: number | null;
  /** JSON: the user, once an anonymous visitor has verified an email address. */
  guest?: string | null;
  /** JSON: the verification code that it waits for, as a digest. */
  challenge?: string | null;
}

/** The `session_id` of an unfinished write that was kept when its person was erased. */
export const NO_SESSION = "";

/** The present state of a call. Its history is in the journal. */
export interface CallRow extends Owned {
  id: string;
  key: string;
  /** Digest of the name and arguments that came with the key. */
  fingerprint: string;
  /** Set when the key only stands for an earlier, identical call: that call's id. */
  repeats: string | null;
  tool: string;
  status: string;
  /** JSON: the outcome, less its key. */
  outcome: string;
  /** JSON: what it takes to go on with the call. Null once it has ended. */
  work: string | null;
  /** The `ownerName` of a pending, running or unknown write, by which a repeat finds it. */
  open_for: string | null;
  /** Digests of the arguments as first checked and as confirmed, to recognise a repeat. */
  proposed: string | null;
  confirmed: string | null;
  /** The status, while the call needs staff: to approve it, or to settle it. */
  staff_queue: string | null;
  /** When a pending call expires, or a running one is given up. */
  due_at: number | null;
  /** 1 from when a page is told that the call waits for staff, until it has fetched the end. */
  unheard?: number | null;
  /** For `history`: when it started, and JSON of its arguments and `let` values at that time. */
  started_at?: number | null;
  started_with?: string | null;
}

export interface CounterRow {
  name: string;
  count: number;
  expires_at: number;
}

/** A model request in flight. It lapses by itself if its instance dies. */
interface LeaseRow {
  id: string;
  bucket: string;
  expires_at: number;
}

/** The columns of a journal entry that the hash chain covers directly. They never change. */
export interface ChainedColumns {
  seq: number;
  at: number;
  event: string;
  source: string;
  call_id: string | null;
  tool: string | null;
  audience: string | null;
  decision: string | null;
  status: string | null;
  duration_ms: number | null;
  /** JSON, never personal: a `Note` of journal/entry.ts. */
  note: string | null;
  /** Of the erasable columns, keyed by their salt. */
  digest: string | null;
}

/** The columns of a journal entry that an erasure sets to null. */
export interface ErasableColumns {
  session_id: string | null;
  user_id: string | null;
  /** The name that was asked for, when no tool has it. */
  name: string | null;
  payload: string | null;
  salt: string | null;
}

export interface JournalRow extends ChainedColumns, ErasableColumns {
  hash: string;
}

/** A copy of a call's arguments, which outlives the manifest that allowed it. */
export interface KeptCall extends Owned {
  call_id: string;
  tool: string;
  arguments: string;
  /** JSON: the tool's personal pointers at the time. */
  personal: string;
}

/** A contact, sales request, handover or unanswered question. */
export interface InboxRow extends KeptCall {
  kind: string;
  /** Rows with the same topic are counted together. */
  topic: string | null;
  handled_at: number | null;
  handled_by?: string | null;
}

interface FactRow extends Owned {
  call_id: string;
  fact: string;
}

/** A session whose conversation is kept. */
export interface ConversationRow extends Owned {
  /** Random. The sessions that go on with one conversation share it. */
  thread: string;
  /** 1 once it was handed over, or staff have written in it. */
  handed_over: number;
  /** Until when staff hold it. */
  held_until: number;
  /** The `seq` of the last message of staff that this session's page has. */
  heard: number;
  /** The `seq` of the last line that a member of staff has seen. */
  seen: number;
  /** When a line was last added. */
  active_at: number;
  /** The page's id for the conversation that it last sent. */
  page: string | null;
}

/** A message, or the place of a call, whose key is then the text. */
export interface LineRow extends Owned {
  id: string;
  /** Orders a thread's lines. */
  seq: number;
  speaker: "user" | "assistant" | "staff" | "call";
  /** "client" if only the page vouches for it. */
  source: "server" | "client";
  text: string;
  written_by?: string | null;
}

/** A webhook or a mail that has not been delivered. Delivery deletes it. */
export interface OutboxRow extends KeptCall {
  /**
   * For a notice to the team, JSON that names its call. One call can have several, so `call_id` is
   * then the notice's own id, and `tool` names its receiver.
   */
  notice?: string | null;
  audience: string;
  /** Attempts that were seen to fail. */
  attempts: number;
  /** When to try next, or when the attempt under way is taken for lost. Null once given up. */
  due_at: number | null;
  error: string | null;
}

/** A member of staff who is signed in to the console. */
interface StaffSessionRow {
  id: string;
  name: string;
  expires_at: number;
}

/** The one row that says what time upkeep takes it to be. */
export interface ClockRow {
  believed: number;
  /** The first reading after a leap of the clock, until it is believed or the clock is put back. */
  doubted: number | null;
}

/** Calls run and refused up to an entry of the journal, as JSON. Only the console keeps these. */
interface TallyRow {
  seq: number;
  totals: string;
}

/** What the model was asked in one day of UTC. */
export interface ModelUseRow {
  day: string;
  requests: number;
  /** The requests whose tokens are estimated, for want of the provider's count. */
  estimated: number;
  /** Tokens. */
  input: number;
  output: number;
}

/** A member of staff's answer, which the search of documents finds. */
export interface AnswerRow {
  id: string;
  question: string;
  answer: string;
  written_by: string;
  created_at: number;
}

export interface Tables {
  callgate_answers: AnswerRow;
  callgate_clock: ClockRow;
  callgate_keys: { name: string; value: string };
  callgate_migrations: { version: number };
  callgate_sessions: SessionRow;
  callgate_calls: CallRow;
  callgate_counters: CounterRow;
  callgate_holds: { digest: string; call_id: string | null; released: number };
  callgate_once: { digest: string; call_id: string };
  callgate_leases: LeaseRow;
  callgate_model_use: ModelUseRow;
  callgate_journal: JournalRow;
  callgate_tallies: TallyRow;
  callgate_inbox: InboxRow;
  callgate_facts: FactRow;
  callgate_conversations: ConversationRow;
  callgate_lines: LineRow;
  callgate_outbox: OutboxRow;
  callgate_staff_sessions: StaffSessionRow;
}

/** The tables whose rows are `Owned`. Erasure and retention delete from each. */
export const OWNED_TABLES = [
  "callgate_sessions",
  "callgate_calls",
  "callgate_inbox",
  "callgate_facts",
  "callgate_outbox",
  // A conversation's lines are found through it, so they go first.
  "callgate_lines",
  "callgate_conversations",
] as const;
