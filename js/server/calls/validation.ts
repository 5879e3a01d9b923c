// A tool's own last check of its arguments, such as a schema object's refinements. The endpoint and
// the command both call this, so that `callgate check` gives the endpoint's answer.
import type { Gate } from "../../core/gate.js";
import type { ResolvedTool } from "../../core/manifest.js";
import type { Problem, Stage, Verdict } from "../../core/types.js";
import { beforeDeadline } from "./deadline.js";

export interface Validation {
  /** The core's verdict with `defer`, which needs no records. */
  verdict: Verdict;
  stage: Stage | undefined;
  validate(): Problem[] | Promise<Problem[]>;
  /** Hears why `validate` gave no answer. */
  onFailure(error: unknown): void;
}

/** Any problem denies the call. A call that the core has already denied is not validated. */
export async function objectionsTo(
  gate: Gate,
  { verdict, stage, validate, onFailure }: Validation,
): Promise<Problem[]> {
  if (verdict.decision === "deny") {
    return [];
  }
  const { timeoutMs, askVisitor } = gate.tool(verdict.tool) as ResolvedTool;
  try {
    const problems = await beforeDeadline(timeoutMs, () => validate());
    // What the visitor has yet to type is checked when they confirm.
    const deferred = stage === "confirmed" ? [] : askVisitor;
    return problems
      .filter(({ path }) => !deferred.includes(path.split("/")[1] ?? ""))
      .slice(0, gate.manifest.limits.problems);
  } catch (error) {
    onFailure(error);
    return [{ code: "failed", path: "", message: "The arguments could not be checked." }];
  }
}
