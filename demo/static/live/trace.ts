// One call's way through the stages, worked out from the client's events. It decides nothing.

import type {
  CallRecord,
  ChatEvent,
  Gate,
  Outcome,
  Preview,
  Problem,
  ResolvedTool,
  Verdict,
} from "callgate";
import { stringifyJson } from "callgate";

export const STAGES = [
  "declared",
  "audience",
  "schema",
  "rules",
  "confirmation",
  "execution",
  "trimming",
  "journal",
] as const;

export type Stage = (typeof STAGES)[number];
export type StageState = "ahead" | "active" | "passed" | "skipped" | "stopped";
export type Status = Outcome["status"] | "writing" | "refusedEarly" | "abandoned";

type Progress = Extract<ChatEvent, { type: "call_progress" }>;
type Holder = Record<string, unknown>;

export class Trace {
  name = "";
  status: Status = "writing";
  problems: readonly Problem[] = [];
  verdict: Verdict | undefined;
  record: CallRecord | undefined;
  /** Each preview that the visitor was asked to confirm. */
  readonly previews: Preview[] = [];
  /** What the handler returned, and the part of it that the model was given. */
  returned: unknown;
  result: unknown;
  /** How long before the end of its turn the call was refused. */
  leadMs = 0;

  readonly #gate: Gate;
  /** The arguments so far are under the key "", where every JSON Pointer starts. */
  readonly #streamed: Holder = {};
  #refusedAt: number | undefined;

  /** `gate` has the whole manifest, which tells an invented tool from one that is out of reach. */
  constructor(gate: Gate) {
    this.#gate = gate;
  }

  /** As they ran, or else as far as the model wrote them: what it left open is not closed. */
  get arguments(): string {
    const partial = this.#streamed[""];
    const written = partial === undefined ? "" : stringifyJson(partial).replace(/"?[\]}]+$/, "");
    return (this.record ?? this.verdict)?.arguments ?? written;
  }

  /** Whatever the audience. Undefined for a tool that the model invented. */
  get tool(): ResolvedTool | undefined {
    return this.#gate.tool(this.name);
  }

  get isStreaming(): boolean {
    return this.status === "writing" || this.status === "refusedEarly";
  }

  onEvent(event: ChatEvent): void {
    switch (event.type) {
      case "call_start":
        this.name = event.name;
        break;
      case "call_progress":
        this.#grow(event);
        break;
      case "call_refused":
        this.status = "refusedEarly";
        this.problems = event.problems;
        this.#refusedAt = performance.now();
        break;
      case "verdict":
        this.verdict = event.verdict;
        this.name = event.verdict.tool;
        this.leadMs = this.#refusedAt === undefined ? 0 : performance.now() - this.#refusedAt;
        break;
      case "call_run":
        // The record may overtake the events that led to it.
        this.status = this.record ? this.status : "running";
        break;
      case "outcome":
        if (event.outcome.preview) {
          this.previews.push(event.outcome.preview);
        }
        if (!this.record) {
          this.settle(event.outcome);
        }
        break;
    }
  }

  settle({ tool, status, problems = [], result }: Outcome): void {
    Object.assign(this, { name: tool, status, problems, result });
  }

  stateOf(stage: Stage): StageState {
    if (stage === "journal") {
      return this.record || this.status === "abandoned" ? "passed" : "ahead";
    }
    const [reached, state] = this.#position();
    if (stage === reached) {
      return state;
    }
    if (STAGES.indexOf(stage) > STAGES.indexOf(reached)) {
      return "ahead";
    }
    return stage === "confirmation" && this.tool?.confirm === "none" ? "skipped" : "passed";
  }

  #position(): [Stage, StageState] {
    switch (this.status) {
      case "writing":
        return ["schema", "active"];
      case "abandoned":
      case "refusedEarly":
      case "denied":
        return [this.#refusingStage(), "stopped"];
      case "needs_confirmation":
        return ["confirmation", "active"];
      case "declined":
      case "expired":
        return ["confirmation", "stopped"];
      case "running":
        return ["execution", "active"];
      case "failed":
      case "unknown":
        return ["execution", "stopped"];
      case "done":
        return ["trimming", "passed"];
    }
  }

  #refusingStage(): Stage {
    const code = this.problems[0]?.code;
    if (code === "unknown_tool") {
      return this.tool ? "audience" : "declared";
    }
    if (code === "staff") {
      return "confirmation";
    }
    return ["rule", "lookup_failed", "limit", "repeat"].includes(code ?? "") ? "rules" : "schema";
  }

  #grow(event: Progress): void {
    const keys = event.path
      .split("/")
      .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
    const last = keys.pop() as string;
    const holder = keys.reduce((parent, key) => parent[key] as Holder, this.#streamed);
    const value = "append" in event ? holder[last] + event.append : structuredClone(event.value);
    // Defined rather than assigned, so that a key such as `__proto__` stays a key.
    Object.defineProperty(holder, last, { value, enumerable: true, configurable: true });
  }
}
