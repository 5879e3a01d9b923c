// What plugs into the endpoint. A plugin checks its own options, owns its routes and its queries.
// load.ts says when each is imported.
import type { ResolvedTool } from "../../core/manifest.js";
import type { Format, Message, TurnResult } from "../../core/wire-types.js";
import type { Calls } from "../calls/calls.js";
import type { Runner, Waiting } from "../calls/runner.js";
import type { Route } from "../http/route.js";
import type { Owner, Requester } from "../sessions/caller.js";
import type { Transaction } from "../store/transaction.js";

/** The facts remembered for an owner before the time `before`, oldest first. */
export type Recall = (owner: Owner, before: number) => Promise<string[]>;

/** What a page asks of the model. The messages are the page's own, and prove nothing. */
export interface ModelRequest {
  requester: Requester;
  /** The page's id for the conversation, if it gave one. */
  conversation: string | undefined;
  format: Format;
  messages: Message[];
}

export interface Plugin {
  /**
   * Asked once for each server tool, at start-up, where a throw stops `createEndpoint`. It may
   * build on the runner that earlier plugins gave. Undefined leaves that one as it is.
   */
  runner?(tool: ResolvedTool, earlier: Runner | undefined): Runner | undefined;
  /** Puts itself between the protocols and the calls that they carry. */
  wrap?(calls: Calls): Calls;
  /** Called in the commit in which a call begins to wait for staff. */
  awaitsStaff?(call: Waiting, transaction: Transaction): Promise<void>;
  /** The receivers whose rows in the outbox it delivers. */
  receivers?: string[];
  routes?: Route[];
  /**
   * Members to add to what a page is told of its session. For a new session, `previousId` names the
   * one whose token the same browser had before.
   */
  describe?(requester: Requester, previousId?: string): object | Promise<object>;
  recall?: Recall;
  /**
   * Whether the model is to say nothing, in which case `POST /model` answers 204. It is asked before
   * the relay's limits, so a plugin that stores anything here must bound that itself.
   */
  silences?(asked: ModelRequest): boolean | Promise<boolean>;
  /** Hears each turn that the model began, however it ended. The page does not wait for it. */
  hear?(turn: ModelRequest & { reply: TurnResult }): void | Promise<void>;
  /** Called once the endpoint is sure to start. */
  start?(): void;
  /** Does the background work that is due, and resolves once it has ended. It never rejects. */
  flush?(): Promise<void>;
  /** Deletes the plugin's rows that have lapsed. It is called every hour. */
  tidy?(): Promise<void>;
  /** Called before the store closes, if `start` was. */
  close?(): Promise<void>;
}
