// What the visitor is told of a call, which says more than its outcome's status.
import type { ResolvedTool } from "../../core/manifest.js";
import type { Outcome } from "../../core/types.js";

/** The states of a call that ended and is not known to have taken effect. */
export const UNDONE = [
  "denied",
  "invalid",
  "limit",
  "truncated",
  "failed",
  "rejected",
  "unanswered",
  "unknown",
] as const;

/** js/wording/en.ts has the words for each, under `call.`. */
export type CallState =
  | (typeof UNDONE)[number]
  | "preparing"
  | "running"
  | "background"
  | "visitor"
  | "staff"
  | "done"
  | "handover"
  | "unreachable"
  | "answered"
  | "declined"
  | "expired";

/** Refusals, by their first problem's code, for which the call's details are not to blame. */
const REFUSALS = new Map<string | undefined, CallState>([
  ["unknown_tool", "denied"],
  ["rule", "denied"],
  ["staff", "denied"],
  ["repeat", "denied"],
  ["limit", "limit"],
  ["truncated", "truncated"],
  ["check_failed", "failed"],
  ["lookup_failed", "failed"],
  ["rule_error", "failed"],
  ["busy", "failed"],
]);

/** `isAnswered` says that staff have written, or handed the conversation back, since the call. */
export function stateOf(
  outcome: Outcome,
  tool: ResolvedTool | undefined,
  isAnswered: boolean,
): CallState {
  switch (outcome.status) {
    case "done":
      // A handover that runs in the page is shown like any tool: only its owner knows what it did.
      if (tool?.builtin !== "handover" || tool.run === "page") {
        return "done";
      }
      if (isAnswered) {
        return "answered";
      }
      return Object(outcome.result).reachable === false ? "unreachable" : "handover";
    case "needs_confirmation":
      return outcome.confirmBy;
    case "running":
      return "background";
    case "denied":
      return REFUSALS.get(outcome.problems[0]?.code) ?? "invalid";
    case "declined":
      return outcome.confirmBy === "staff" ? "rejected" : "declined";
    case "expired":
      return outcome.confirmBy === "staff" ? "unanswered" : "expired";
    default:
      return outcome.status;
  }
}
