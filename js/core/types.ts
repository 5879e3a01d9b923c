// Calls, verdicts and outcomes. docs/reference/checking.md explains them.
import type { Effect, HttpMethod, SecretHeader, Title } from "./manifest.js";

/** Parsed arguments. An integer beyond 2^53 is a bigint. */
export type Arguments = Record<string, unknown>;

export interface Call {
  name: string;
  /** JSON text or a plain object. */
  arguments?: string | object | undefined;
}

export interface Problem {
  /** `unknown_tool`, `malformed_json`, `truncated`, `too_large`, `rule`, `limit`, a keyword... */
  code: string;
  /** A JSON Pointer into what was checked. */
  path: string;
  message: string;
  /** What the failed keyword asks for, so that a page can word the problem in its own language. */
  expected?: unknown;
  /** A rule's message by language, when it has several. */
  messages?: Record<string, string>;
  /** The index of the rule that decided. */
  rule?: number;
  /** For a mistake in an expression: the part of its text, as `slice` takes it. */
  start?: number;
  end?: number;
}

/** A part of one of the manifest's expressions. */
export interface ExpressionPlace {
  /** The expression's JSON Pointer, such as `/tools/5/rules/1/require`. */
  path: string;
  /** The part of its text, as `slice` takes it. */
  start: number;
  end: number;
  /** That part. */
  text: string;
}

/** Why an expression could not be evaluated. It may quote records, so it is for the owner alone. */
export interface Fault extends ExpressionPlace {
  message: string;
}

/** What one check did with the rules and conditions of its tool. */
export interface Coverage {
  /** For each of the tool's rules. One that met an absent value is `"false"`. */
  rules: ("true" | "false" | "fault" | "skipped")[];
  /** The conditions that were true at least once, and false: positions in `gate.conditions()`. */
  true: number[];
  false: number[];
}

/** A thing in a list, such as a product. Its `amount` is in its line's `currency`. */
export interface Item {
  text: Title;
  detail?: Title;
  amount?: number;
  url?: string;
  image?: string;
}

/** One line of a preview or a view. A timestamp is RFC 3339 text, or a date alone. */
export interface PreviewLine {
  label: Title;
  value: string | number | Item | (string | number | Item)[];
  /** An ISO 4217 code, for an amount. */
  currency?: string;
  type?: "timestamp";
}

/** What a person is agreeing to. A call runs only if its preview still has the `id` they saw. */
export interface Preview {
  id: string;
  lines: PreviewLine[];
}

/** What the chat shows of a call that is done. */
export type View = Pick<Preview, "lines">;

/** The values that an argument may take, by JSON Pointer. */
export type Choices = Record<string, { value: unknown; label?: Title }[]>;

/** A change made to a call before it was checked. */
export interface Repair {
  code:
    | "tool_name"
    | "empty_arguments"
    | "double_encoded"
    | "coerced"
    | "null_removed"
    | "property_removed";
  path: string;
  message: string;
}

/** Calls of one tool that already count towards its `limit`. */
export interface Usage {
  session?: number | undefined;
  minute?: number | undefined;
  day?: number | undefined;
}

export type Stage = "model" | "confirmed";

/** An earlier call, as `history` gives it to rules. */
export interface HistoryEntry {
  /** A date, epoch milliseconds or RFC 3339 text. */
  at: Date | number | string;
  args?: object | undefined;
  /** The scalar `let` values that it ran with. */
  values?: object | undefined;
  result?: unknown;
  /** Default: `"done"`. Only that, `"running"` and `"unknown"` count. */
  status?: string | undefined;
}

/** The calls to give: at most `limit` of them, from `since` (epoch milliseconds) on. */
export interface HistoryRange {
  since: number;
  limit: number;
}

type History = readonly HistoryEntry[];

/** A value of a `once` rule, with its numbers as text. */
export type OnceValue = string | OnceValue[];

type Taken = readonly unknown[];

/** Where a check gets its records. Without one, a call that needs it gets `lookup_failed`. */
export interface RecordSources {
  /** The whole result of a read; null or undefined if there is no such record. A throw fails. */
  lookup?: ((tool: string, args: Arguments) => unknown) | undefined;
  /** This caller's earlier calls, by tool name. A function may leave out what `parts` does not name:
   * `"result"` is all of a call's result, and `"result/id"` one field of it. */
  history?:
    | Readonly<Record<string, History>>
    | ((tool: string, range: HistoryRange, parts: string[]) => History | PromiseLike<History>)
    | undefined;
  /** The values of `once` rules that a tool has run for, by its name; or which of `values` it has. */
  once?:
    | Readonly<Record<string, Taken>>
    | ((tool: string, values: OnceValue[]) => Taken | PromiseLike<Taken>)
    | undefined;
}

export type AsyncSources =
  | { lookup: (tool: string, args: Arguments) => PromiseLike<unknown> }
  | { history: (tool: string, range: HistoryRange) => PromiseLike<History> }
  | { once: (tool: string, values: OnceValue[]) => PromiseLike<Taken> };

/** A record, a tool's history, which `once` values are taken, or a time zone's offset at an instant. */
export type Need =
  | { tool: string; arguments: Arguments }
  | ({ history: string; parts: string[] } & HistoryRange)
  | { once: string; values: OnceValue[] }
  | { zone: string; at: number };

/** What a check has been told so far. It is plain data, which `inquire` fills. */
export interface Known {
  /** The time for a context that has none, so that every round sees the same. */
  now: number;
  rounds: number;
  /** By the key of each need, the JSON text of `[answer]`, or `[]` if there was none. */
  answers: Record<string, string>;
  /** Of those texts. */
  length: number;
}

export interface CheckContext extends RecordSources {
  /** Default: the manifest's `defaultAudience`, which is `"public"` unless set. */
  audience?: string | undefined;
  user?: object | null | undefined;
  /** A date, epoch milliseconds or RFC 3339 text. Default: the clock. */
  now?: Date | number | string | undefined;
  /** The visitor's offset from UTC, such as "+02:00". The refusal of a time gives it. */
  offset?: string | undefined;
  /** Completed calls by tool name. */
  calls?: Readonly<Record<string, number>> | undefined;
  /** `"model"`, the default, refuses `askVisitor` properties and defers what needs them. */
  stage?: Stage | undefined;
  usage?: Usage | undefined;
  /** The tools were declared strict, so a null may stand for an optional property left out. */
  strict?: boolean | undefined;
  /** A server will check again: leave it what only it can know of a server tool. */
  defer?: boolean | undefined;
  /** For debugging: say why a rule could not be evaluated. That may quote private data. */
  explain?: boolean | undefined;
  /** Gives the verdict its `coverage`. */
  coverage?: boolean | undefined;
  /** For a call being confirmed: `readOnly` values must stay, and its preview keeps that time. */
  proposed?: { arguments?: string | object | undefined; at?: CheckContext["now"] } | undefined;
  /** The problems are for the visitor's card alone, so they may quote `askVisitor` values. */
  reveal?: boolean | undefined;
  /** For a host that makes writes take turns: have the verdict name its `holds`. */
  holds?: boolean | undefined;
}

/** What a verdict has only where its tool gives cause. */
export interface Findings {
  /** The tool's own `let` values, for its handler. They may hold whole records. */
  readonly values?: Record<string, unknown> | undefined;
  readonly preview?: Preview | undefined;
  /** Only from `gate.view`. */
  readonly view?: View | undefined;
  readonly choices?: Choices | undefined;
  /** The `otherwise: staff` rules that are false. */
  readonly escalation?: Problem[] | undefined;
  /** The `otherwise: log` rules that are false, or have a fault. */
  readonly logged?: Problem[] | undefined;
  /** The cause of each `rule_error` in `problems`, `escalation` or `logged`. */
  readonly faults?: Fault[] | undefined;
  readonly coverage?: Coverage | undefined;
  readonly lookups?:
    | { tool: string; arguments: Arguments; found?: boolean; failed?: true }[]
    | undefined;
  /** The values of its `once` rules, which the host keeps when the call starts. */
  readonly once?: OnceValue[] | undefined;
  /** With `holds`: names for the records that it looked up. Writes that share one take turns. */
  readonly holds?: string[] | undefined;
  /** With `holds`: names for the records at which an `askVisitor` value may be a guess. */
  readonly guessed?: string[] | undefined;
  /** What was wanted and not given, by key. The verdict is then a refusal. */
  readonly needs?: Record<string, Need> | undefined;
  /** With `explain`: each `let` value that was read. */
  readonly trace?: { name: string; value?: unknown; error?: string }[] | undefined;
}

interface VerdictBase extends Findings {
  /** The declared name; for an unknown tool, the name that was asked for, shortened. */
  readonly tool: string;
  /** An unknown tool has the defaults: `"server"` and `"write"`. */
  readonly run: "page" | "server";
  readonly effect: Effect;
  /** The JSON text that was checked, repairs included. Run this and nothing else. */
  readonly arguments: string;
  readonly problems: Problem[];
  readonly repairs: Repair[];
}

export interface AllowVerdict extends VerdictBase {
  readonly decision: "allow";
  readonly confirmBy?: undefined;
  /** Parsed on first use. It is a getter, so spreading or cloning a verdict leaves it out. */
  readonly args: Arguments;
}

export interface ConfirmVerdict extends VerdictBase {
  readonly decision: "confirm";
  readonly confirmBy: "visitor" | "staff";
  readonly args: Arguments;
}

export interface DenyVerdict extends VerdictBase {
  readonly decision: "deny";
  readonly confirmBy?: undefined;
  /** Undefined when the arguments are not a JSON object. */
  readonly args: Arguments | undefined;
}

export type Verdict = AllowVerdict | ConfirmVerdict | DenyVerdict;

export type Decision = Verdict["decision"];

/** Every key that an outcome can have, so that any of them can be read before narrowing. */
interface OutcomeBase {
  key: string;
  tool: string;
  /** The model's view of the result. */
  result?: unknown;
  /** The page's view of the result. It never enters the conversation. */
  display?: unknown;
  /** The lines of the tool's `view`, which are for the visitor and never for the model. */
  view?: View;
  /** This key stands for an identical write that the caller had made under another. */
  repeated?: true;
  /** When a call that waited for staff ended, as RFC 3339 text. */
  endedAt?: string;
  problems?: Problem[];
  /** What the visitor changed on the card, but for `askVisitor` values. Null for one removed. */
  edited?: Arguments;
  confirmBy?: "visitor" | "staff";
  /** The checked text that waits, or that ran after an edit, less its `askVisitor` values. */
  arguments?: string;
  /** When the confirmation lapses, as RFC 3339 text. */
  expiresAt?: string;
  /** While a `verify` call waits for its code: the address that it was sent to. */
  codeSentTo?: string;
  /** While it waits, if the tool has them. */
  preview?: Preview;
  choices?: Choices;
  /** While it waits: the `otherwise: staff` rules that send it to staff. */
  escalation?: Problem[];
}

/** What became of a call. `unknown` is a write whose end was not seen. */
export type Outcome = OutcomeBase &
  (
    | { status: "done"; result: unknown }
    | { status: "denied" | "failed"; problems: Problem[] }
    | { status: "needs_confirmation"; confirmBy: "visitor" | "staff"; arguments: string }
    | { status: "running" | "declined" | "expired" | "unknown" }
  );

export type OutcomeStatus = Outcome["status"];

export interface TrimOptions {
  /** The confirmed arguments, so that echoes of `askVisitor` values are hidden from the model. */
  arguments?: string | object | undefined;
}

export interface Trimmed {
  result: unknown;
  /** Absent unless the tool lists `result.page`. */
  display?: unknown;
}

/** A filled `http` template. Secrets are still named, and header names are in lower case. */
export interface HttpRequest {
  method: HttpMethod;
  url: string;
  headers: Record<string, string | SecretHeader>;
  /** JSON text. */
  body?: string;
}

export type FilledRequest =
  { request: HttpRequest; problems?: undefined } | { request?: undefined; problems: Problem[] };
