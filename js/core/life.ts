// The life of a call, which src/dispatch decides. A host stores a `Life`, tells the core what
// happened, and does what the `Step` says.
import { ToolError } from "./errors.js";
import { stringifyJson } from "./json.js";
import type {
  Arguments,
  Choices,
  Outcome,
  OutcomeStatus,
  Preview,
  Problem,
  View,
} from "./types.js";

export interface Life {
  tool: string;
  /** Absent until the call has been proposed. */
  status?: OutcomeStatus | undefined;
  isWrite: boolean;
  /** The checked text that would run, or ran. */
  arguments: string;
  /** Whom it waits for, or last waited for. */
  confirmBy?: "visitor" | "staff" | undefined;
  preview?: Preview;
  choices?: Choices;
  /** The rules that sent it to staff, and the id of the preview that the visitor agreed to first. */
  escalation?: Problem[];
  agreed?: string;
  /** Why its card's latest edit is refused, less anything typed. A decline gives it as the reason. */
  refusal?: Problem[] | undefined;
  /** After an edit: the text before it, the text after it less `askVisitor` values, and the edit. */
  proposal?: string;
  shown?: string;
  edited?: Arguments;
}

/** What the core needs of a verdict. A host may have added problems of its own. */
export interface Finding
  extends Pick<Life, "arguments" | "confirmBy" | "preview" | "choices" | "escalation"> {
  decision: "allow" | "confirm" | "deny";
  problems: Problem[];
}

export type Ending =
  /** `value` is JSON text, unless the result has none. With `isError`, it tells of a failure. */
  | { type: "returned"; value?: string; isError?: boolean; view?: View | undefined }
  | { type: "refused"; message: string }
  | { type: "threw"; didNothing?: boolean };

export type CallEvent =
  | Ending
  | {
      type: "proposed" | "confirmed" | "approved";
      /** Without one, the call is refused. */
      verdict?: Finding;
      /** Whether this host has staff to ask. */
      hasStaff?: boolean;
      /** The id of the preview that the person saw. */
      preview?: string | undefined;
      /** The visitor has no card on which to correct a refusal. */
      isFinal?: boolean | undefined;
      /**
       * The state of another write that holds one of its records. One that has ended since they
       * were fetched is still `running` to this call.
       */
      behind?: "running" | "unknown" | undefined;
      /** The host's bounds on waiting for a turn have not been reached. */
      mayWait?: boolean | undefined;
    }
  /** The card checked an edit. The entry is there only if it was refused. */
  | { type: "edited"; verdict: Finding }
  | { type: "declined" | "rejected" }
  /** Its handler's deadline passed; its stored deadline did; its tool changed; its session ended. */
  | { type: "timed_out" | "overdue" | "redefined" | "abandoned" }
  | { type: "settled"; happened: boolean };

/** What to journal, and to tell the caller. A refusal that leaves the call waiting is `denied`. */
export interface Entry {
  status: OutcomeStatus;
  reason?: string;
  problems?: Problem[];
  result?: unknown;
  display?: unknown;
  /** For the caller alone. It is not journaled. */
  view?: View | undefined;
  endedAt?: string;
}

export interface Step {
  call: Life;
  /** Absent if the event changes nothing but `refusal`. */
  entry?: Entry;
  /** Start a wait for `confirmBy`; run the tool; count a completed call; wait, and check again. */
  action?: "ask" | "run" | "count" | "wait";
  /** The event is not one that this call can take. */
  error?: "staff_only" | "visitor_only" | "not_unknown";
  /** A mistake in the manifest that changed no outcome, for its owner. */
  fault?: string;
}

/** Thrown where it is certain that a tool had no effect. The model is not told its message. */
export class NothingDone extends Error {}

export function findingOf(verdict: Finding, problems = verdict.problems): Finding {
  const { decision, confirmBy, preview, choices, escalation } = verdict;
  return {
    decision,
    confirmBy,
    preview,
    choices,
    escalation,
    problems,
    arguments: verdict.arguments,
  };
}

/** These hold no result yet, or no more, and JSON would turn each into `{}`. */
const NOT_A_RESULT = /Error|Exception|Response|Generator|Stream|Function/;

/** The event for a handler's return value or exception, and what its owner must be told. */
export function endingOf(
  value: unknown,
  threw: boolean,
  write = stringifyJson,
): [Ending, fault?: unknown] {
  if (value instanceof ToolError) {
    return [{ type: "refused", message: value.message }];
  }
  if (threw) {
    return [{ type: "threw", didNothing: value instanceof NothingDone }, value];
  }
  const kind = Object.prototype.toString.call(value).slice("[object ".length, -1);
  if (NOT_A_RESULT.test(kind)) {
    const message = `A handler must return data or throw, but this one returned: ${kind}.`;
    return [{ type: "threw" }, new TypeError(message, { cause: value })];
  }
  try {
    // An MCP server reports a failure as a result, which a handler may pass on as it came.
    const { isError, content } = Object(value);
    const failed = isError === true && Array.isArray(content);
    return [{ type: "returned", value: write(value), isError: failed }];
  } catch (fault) {
    return [{ type: "returned" }, fault];
  }
}

/** What a handler returned to a look-up. Throws if that is not a result. */
export function recordOf(value: unknown): unknown {
  // The check writes the record itself, and says if it cannot.
  const [ending, fault] = endingOf(value, false, () => "");
  if (ending.type !== "returned" || ending.isError || fault) {
    throw fault ?? new Error("The tool reported a failure.", { cause: value });
  }
  return value;
}

export function waitsForVisitor(outcome: Outcome | undefined): boolean {
  return outcome?.status === "needs_confirmation" && outcome.confirmBy === "visitor";
}

/** What a call's caller may know of it. */
export function outcomeOf(key: string, call: Life, entry: Entry): Outcome {
  const { tool, confirmBy, preview, choices, escalation, edited } = call;
  const { status, result, display, view, problems, endedAt } = entry;
  const card = { confirmBy, arguments: call.shown ?? call.arguments, preview, choices, escalation };
  const members = Object.entries({
    ...{
      key,
      tool,
      status,
      result,
      display,
      view,
      problems,
      endedAt,
      edited,
      arguments: edited && call.shown,
    },
    ...(status === "needs_confirmation" && card),
  });
  return Object.fromEntries(
    members.filter(([, value]) => value !== undefined),
  ) as unknown as Outcome;
}
