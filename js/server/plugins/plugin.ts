// What plugs into the endpoint. A plugin checks its own options, owns its routes and its queries,
// and names what it needs in the parameter of its factory. load.ts says when each is imported.
import type { ResolvedTool } from "../../core/manifest.js";
import type { Runner } from "../calls/runner.js";
import type { Route } from "../http/route.js";
import type { Owner, Requester } from "../sessions/caller.js";

/** The facts remembered for an owner before the time `before`, oldest first. */
export type Recall = (owner: Owner, before: number) => Promise<string[]>;

export interface Plugin {
  /**
   * Asked once for each server tool, at start-up, where a throw stops `createEndpoint`. It may
   * build on the runner that earlier plugins gave. Undefined leaves that one as it is.
   */
  runner?(tool: ResolvedTool, earlier: Runner | undefined): Runner | undefined;
  routes?: Route[];
  /** Members to add to what a page is told of its session. */
  describe?(requester: Requester): object | Promise<object>;
  recall?: Recall;
  /** Called once the endpoint is sure to start. */
  start?(): void;
  /** Does the background work that is due, and resolves once it has ended. It never rejects. */
  flush?(): Promise<void>;
  /** Deletes the plugin's rows that have lapsed. It is called every hour. */
  tidy?(): Promise<void>;
  /** Called before the store closes, if `start` was. */
  close?(): Promise<void>;
}
