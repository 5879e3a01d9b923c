import type { Problem, Verdict } from "./types.js";

/** A provider's wire format. `openai-chat` also covers the servers that imitate it. */
export type Format = "openai-chat" | "openai-responses" | "anthropic" | "gemini";

/** One of the provider's own messages, input items or contents. A history is an array of them. */
export type Message = Record<string, unknown>;

/** One member of a request's `tools`. */
export type Declaration = Record<string, unknown>;

export interface DeclarationOptions {
  /** Whose tools to declare. The default is `public`. */
  audience?: string | undefined;
  /** Asks the provider to constrain the model to each schema that allows it. Off by default. */
  strict?: boolean | undefined;
}

/** What a turn reports while it streams. `index` is the call's position in `end().calls`. */
export type TurnEvent =
  | { type: "text"; text: string }
  | { type: "call_start"; index: number; name: string }
  /** The value at `path`, a JSON Pointer: a scalar, or the "", [] or {} that later events fill. */
  | { type: "call_progress"; index: number; path: string; value: unknown }
  /** More of the string at `path`. */
  | { type: "call_progress"; index: number; path: string; append: string }
  /** Nothing that follows can make this call allowed. */
  | { type: "call_refused"; index: number; problems: Problem[] };

export interface TurnCall {
  /** The provider's id, or a minted one if it gave none or gave it twice. Unique in the turn. */
  id: string;
  /** As the model wrote it. `verdict.tool` is the tool that it stands for. */
  name: string;
  /** As the model wrote them, before any repair. */
  arguments: string;
  verdict: Verdict;
}

/**
 * Why a turn is not complete, where that is known.
 * - `context_full`, `too_large`: the history is past the model's window, or the provider's size.
 * - `filtered`: the provider refused a message or the reply for its content.
 * - `stale_reasoning`: a thinking block was refused. Send `gate.portableHistory` instead.
 * - `token_cap`: the reply ran into `maxTokens`.
 * - `unparsed_call`: the server left a call in the reply's text.
 */
export type TurnCode =
  "context_full" | "too_large" | "filtered" | "stale_reasoning" | "token_cap" | "unparsed_call";

/** The input includes cached tokens, and the output reasoning. */
export interface Tokens {
  input: number;
  output: number;
}

interface TurnContent {
  /** The provider's own count, if it gave one. */
  usage?: Tokens;
  text: string;
  calls: TurnCall[];
  /** The provider's own turn, to append to the history before the results. May be empty. */
  messages: Message[];
}

/** Unless the turn is complete, every call is denied, and each still needs its result. */
export type TurnResult =
  | (TurnContent & { status: "complete"; error?: undefined; code?: undefined })
  | (TurnContent & { status: "truncated" | "failed"; error: string; code?: TurnCode });

/** The part of an outcome that the model is told. */
export interface ModelOutcome {
  status:
    | "denied"
    | "needs_confirmation"
    | "running"
    | "done"
    | "failed"
    | "declined"
    | "expired"
    | "unknown";
  result?: unknown;
  problems?: readonly Problem[] | undefined;
  /** What the visitor changed before confirming. */
  edited?: object | undefined;
  /** The model is told only that there was one. */
  view?: unknown;
}

export interface Answer {
  call: Pick<TurnCall, "id" | "name">;
  outcome: ModelOutcome;
}

/** What the visitor wrote, or something that the application tells the model under a label. */
export type UserInput = { text: string } | { label: string; data: unknown };

export interface RequestOptions extends DeclarationOptions {
  messages: readonly unknown[];
  /** Left out of a Gemini body, whose URL names it. */
  model?: string | undefined;
  system?: string | undefined;
  /** Anthropic requires a cap, and gets 4,096 by default. */
  maxTokens?: number | undefined;
  /** On by default. Left out of a Gemini body, whose URL decides it. */
  stream?: boolean | undefined;
  /**
   * Who serves `openai-chat`: OpenAI and Azure take `max_completion_tokens`, the rest `max_tokens`,
   * and Mistral wants ids of nine characters. By default it is told from the model's name.
   */
  vendor?: "openai" | "mistral" | "other" | undefined;
}

/** The body as JSON text, or what is wrong with `messages`. */
export type RequestResult =
  { body: string; problems?: undefined } | { body?: undefined; problems: Problem[] };
