// What createEndpoint returns.
import type { ResolvedManifest } from "../core/manifest.js";
import type { Choices, Outcome, Preview, Problem } from "../core/types.js";
import type { Identity } from "./config/options.js";
import type { Journal, JournalEntry } from "./journal/types.js";

export interface Endpoint {
  /** Serves one request, and never rejects. `address` is the peer's, which may be a proxy. */
  fetch(request: Request, connection?: { address?: string }): Promise<Response>;
  /** Opens a session in this process, as a caller for whom your code vouches. */
  openSession(caller?: Identity & { address?: string }): Promise<Session>;
  /** The session that a token stands for. A caller other than the one who opened it ends it. */
  resumeSession(token: string, caller?: Identity & { address?: string }): Promise<Session>;
  /** The `basePath` option, or "". */
  readonly basePath: string;
  readonly journal: Journal;
  readonly staff: Staff;
  /**
   * Retries the webhooks that are due, marks overdue calls and applies retention. An endpoint does
   * so by itself while its process runs; on a host that freezes it, call this from a cron job.
   */
  maintain(): Promise<void>;
  /** Takes no more requests, lets running calls end, and closes the database. */
  close(): Promise<void>;
}

/** The routes of one session, as methods. Where a route answers 4xx, they throw `EndpointError`. */
export interface Session {
  /** Names the session in the journal. It is no credential. */
  readonly id: string;
  readonly token: string;
  /** ISO 8601. */
  readonly expiresAt: string;
  /** The caller's tools, as the page would get them. */
  readonly manifest: ResolvedManifest;
  /** Checks a call and, if it needs no confirmation, runs it. Without a key, one is made up. */
  submit(call: {
    key?: string;
    name: string;
    arguments?: string | object;
    strict?: boolean;
  }): Promise<Outcome>;
  /**
   * `preview` is the id of the preview that was shown, which a tool that has one requires. `code`
   * and `language` are for `builtin: verify`.
   */
  confirm(
    key: string,
    edits?: { arguments?: string | object; preview?: string; code?: string; language?: string },
  ): Promise<Outcome>;
  decline(key: string): Promise<Outcome>;
  outcome(key: string): Promise<Outcome>;
}

/** A call that waits for a person. */
export interface WaitingCall {
  callId: string;
  tool: string;
  /** Empty for an `unknown` write whose person has been erased. */
  session: string;
  user?: string;
  audience: string;
  /** JSON text. Personal values are masked unless they were asked for. */
  arguments: string;
  preview?: Preview;
  /** What the records offered for each argument, with the labels. */
  choices?: Choices;
  /** The `otherwise: staff` rules that sent it here, and `unsettled` if an `unknown` write did. */
  escalation?: Problem[];
  /** The ids of the `unknown` writes on its records, which must be settled before it can run. */
  behind?: string[];
  createdAt: string;
  /** When a pending approval lapses. */
  expiresAt?: string;
}

/** Who decides, and why. Both are journaled. */
export interface StaffDecision {
  by: string;
  reason?: string;
}

/** Something said in a conversation. */
interface Said {
  text: string;
  /** ISO 8601: when the server learnt of it. */
  at: string;
  /** "client" marks what only the visitor's page vouches for. */
  source: "server" | "client";
}

/** A call is its latest entry in the journal, at the time of its first. */
export type ConversationEntry =
  | (Said & { type: "user" | "assistant" })
  | (Said & { type: "staff"; by: string; delivered: boolean })
  | (JournalEntry & { type: "call" });

/** What staff do. The endpoint has no route to these: your code authenticates the person. */
export interface Staff extends StaffCalls, StaffConversations {}

export interface StaffConversations {
  /** What was said, in order, with the calls. Empty where nothing was kept. */
  conversation(session: string, options?: { personal?: boolean }): Promise<ConversationEntry[]>;
  /**
   * Writes to the visitor, and silences the model until `handBack` or `limits.staffSilenceMs`. A
   * message that is given again under the same `key` is sent once.
   */
  reply(session: string, message: { by: string; text: string; key?: string }): Promise<void>;
  /** Lets the model answer again. It is told what was said meanwhile. */
  handBack(session: string, signature: { by: string }): Promise<void>;
}

export interface StaffCalls {
  /** Calls that wait for approval, oldest first. */
  pending(options?: { personal?: boolean; limit?: number }): Promise<WaitingCall[]>;
  /** Writes whose end was not seen, oldest first. */
  unknown(options?: { personal?: boolean; limit?: number }): Promise<WaitingCall[]>;
  /** Checks the call again as its requester and runs it, if it is still as it was shown. */
  approve(
    callId: string,
    decision: StaffDecision & {
      arguments: string;
      preview?: string;
      escalation?: Pick<Problem, "rule">[];
    },
  ): Promise<Outcome>;
  reject(callId: string, decision: StaffDecision): Promise<Outcome>;
  /** Records what a person found had become of an `unknown` call. Nothing is run. */
  settle(callId: string, decision: StaffDecision & { status: "done" | "failed" }): Promise<Outcome>;
}
