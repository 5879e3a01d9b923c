// What createClient takes and gives. docs/reference/client.md explains it.

import type { WasmSource } from "../core/load.js";
import type {
  ManifestSource,
  ResolvedManifest,
  ResolvedTool,
  Title,
  ToolDeclaration,
} from "../core/manifest.js";
import type { Outline } from "../core/outline.js";
import type {
  Arguments,
  Call,
  Choices,
  Decision,
  Outcome,
  Preview,
  Problem,
  Repair,
  Stage,
  Verdict,
} from "../core/types.js";
import type { Format, RequestOptions } from "../core/wire-types.js";
import type { ClientError } from "./errors.js";

/** A call that waits for the visitor. */
export interface ConfirmRequest {
  key: string;
  tool: ResolvedTool;
  /** The tool's schema with its references resolved, to draw a form from. */
  outline(): Promise<Outline>;
  /** The JSON text that would run. At first it lacks the tool's `askVisitor` properties. */
  arguments: string;
  /** The same, parsed. Undefined if an earlier answer was not a JSON object. */
  args: Arguments | undefined;
  /** Why the previous answer was refused. Empty the first time. */
  problems: readonly Problem[];
  /** What the visitor is agreeing to, and the values that they may pick, if the tool has them. */
  preview?: Preview | undefined;
  choices?: Choices | undefined;
  /** The rules that will send the call to staff once the visitor has confirmed it. */
  escalation?: readonly Problem[] | undefined;
  /** For `builtin: verify`: the address that has been sent a code. Add that to the arguments as `code`. */
  codeSentTo?: string | undefined;
  /** The origins of the manifest's `links`, from which the preview may show pictures. */
  links?: readonly string[] | undefined;
  /** The preview that they had confirmed, when the call comes back because it changed. */
  changed?: Preview | undefined;
  /** The verdict on edited arguments, with their `preview` and `choices`. It runs nothing. */
  check(edited: string | object): Promise<Verdict>;
  /** Keeps an edit, with its `askVisitor` values for this tab only. A reload then starts from it. */
  keep?(edited: string | object): void;
  /** When `arguments` is an edit that was kept: the text that `preview` and `choices` are for. */
  proposed?: string | undefined;
  /** Aborts when the question is withdrawn. Any later answer is ignored. */
  signal: AbortSignal;
}

/**
 * `true` confirms the call as it stands, `{ arguments }` as edited. Anything else declines.
 * `preview` is the id of the preview that was shown, by default the request's.
 */
export type ConfirmAnswer = boolean | { arguments: string | object; preview?: string | undefined };

export interface PageHandlerContext {
  /** Aborts at the tool's `timeoutMs`, and for a read when the reply is stopped. */
  signal: AbortSignal;
  /** The call's key. */
  callId: string;
  user: object | undefined;
  /** The tool's own `let` values. */
  values: Arguments;
}

/** Runs a tool in the page. The arguments have passed its schema and rules. */
// biome-ignore lint/suspicious/noExplicitAny: a manifest's schemas are not known to the compiler
export type PageHandler<Args = any> = (args: Args, context: PageHandlerContext) => unknown;

/** Answers a POST whose body is the provider's request, with the provider's response. */
export type Model = (request: Request) => Response | Promise<Response>;

/** A call that has ended, wherever it ran or was refused. */
export type CallRecord = Outcome & {
  /** As they were written or, after an edit, as they ran. `askVisitor` values are never here. */
  arguments: string;
  /** The client's own verdict. The server may still have denied the call. */
  decision: Decision;
  run: "page" | "server";
  repairs: Repair[];
  /** From the check to the outcome, waiting included. */
  durationMs: number;
};

/** The part of `localStorage` that the client uses. */
export interface ClientStorage {
  getItem(key: string): string | null;
  setItem(key: string, value: string): void;
  removeItem(key: string): void;
}

/** `Worker`, spelt so that a program without the DOM's types compiles. */
type PageWorker = typeof globalThis extends { Worker: { prototype: infer Type } } ? Type : never;

type OrGetter<Value> = Value | (() => Value | Promise<Value>);

interface SharedOptions {
  /** Asks the visitor. Without it, every call that needs their confirmation is declined. */
  confirm?: ((request: ConfirmRequest) => ConfirmAnswer | Promise<ConfirmAnswer>) | undefined;
  /** By name, the tools that run in the page. With no endpoint, that is all of them. */
  handlers?: Record<string, PageHandler> | undefined;
  /** Called once for each call, when it has ended. */
  onRecord?: ((record: CallRecord) => void) | undefined;
  /** What the rules and handlers of page tools know as `user`. The server is never told it. */
  user?: OrGetter<object | null | undefined>;
  /** The visitor's language, for the system prompt and for mail. Default: the page's `lang`. */
  language?: string | (() => string | undefined) | undefined;
  /** Reaches a model without the endpoint's relay. */
  model?: Model | undefined;
  /** The format that `model` speaks. Default `"openai-chat"`. */
  format?: Format | undefined;
  /** What else goes into the requests given to `model`. */
  modelOptions?: Omit<RequestOptions, "messages" | "audience"> | undefined;
  /** How long the model may send nothing before its reply fails. Default 125,000. */
  silenceMs?: number | undefined;
  /** Where the conversation survives a reload. Default: `localStorage` in a page, else nowhere. */
  storage?: ClientStorage | false | undefined;
  /** Clients with the same key share a conversation. Default: from the endpoint, or the path. */
  storageKey?: string | undefined;
  /**
   * Runs the core in a worker: the package's worker.js, one at a URL, or one already started. By
   * default a worker is tried only if the page's policy refuses WebAssembly.
   */
  worker?: boolean | string | URL | PageWorker | undefined;
  wasm?: WasmSource | undefined;
}

export interface EndpointClientOptions extends SharedOptions {
  /** The endpoint's URL, with its `basePath`. In a page it may be relative. */
  endpoint: string | URL;
  /** The site's own credentials, sent with every request. `Authorization` is the session's. */
  headers?: OrGetter<Record<string, string> | undefined>;
  /** The JWT that the site signed with the endpoint's `identitySecret`. A function can renew it. */
  identity?: OrGetter<string | null | undefined>;
  /** `"include"` sends the site's cookies to an endpoint on another origin. */
  credentials?: "omit" | "same-origin" | "include" | undefined;
  /** Replaces the global `fetch`. */
  fetch?: ((request: Request) => Response | Promise<Response>) | undefined;
  manifest?: undefined;
}

export interface ServerlessClientOptions extends SharedOptions {
  manifest: ManifestSource;
  /** Default: the manifest's `defaultAudience`. */
  audience?: string | undefined;
  endpoint?: undefined;
}

export type ClientOptions = EndpointClientOptions | ServerlessClientOptions;

export interface StopOptions {
  /** Stops the work. A card is declined, and a write that has begun is left to end. */
  signal?: AbortSignal | undefined;
}

/** A call has more than one outcome if it waits: the last one stands. */
export interface OutcomeEvent {
  type: "outcome";
  outcome: Outcome;
}

/** What happens during a reply. The last event is always `end` or `error`. */
export type ChatEvent =
  | { type: "text"; text: string }
  /** The model has begun to write a call. If its turn is abandoned, nothing more is heard of it. */
  | { type: "call_start"; key: string; name: string }
  /** The value at `path`, a JSON Pointer, or more of the string there. For display only. */
  | { type: "call_progress"; key: string; path: string; value: unknown }
  | { type: "call_progress"; key: string; path: string; append: string }
  /** Nothing that the model may still write can make this call allowed. */
  | { type: "call_refused"; key: string; problems: Problem[] }
  /** The whole call has been checked in the page. */
  | { type: "verdict"; key: string; verdict: Verdict }
  /** It needs nothing more from the visitor, and is handed to its handler or the endpoint. */
  | { type: "call_run"; key: string; tool: string }
  | OutcomeEvent
  | { type: "end"; reason: "complete" | "stopped" }
  | { type: "error"; error: ClientError };

/** A person's message to the visitor, in plain text. `by` is their name, if it may be shown. */
export interface StaffMessage {
  type: "staff";
  text: string;
  by?: string;
}

export interface Standing {
  /** The endpoint stores this conversation, which the visitor should be told. */
  isKept: boolean;
  /** A person may write to the visitor, so the client asks for messages every few seconds. */
  isOpen: boolean;
  /** A person has the conversation: the visitor's messages go to them, and the model is silent. */
  isHeld: boolean;
}

/** What happens outside a reply. */
export type ClientEvent =
  /** A background or staff call has ended. `resume` lets the model speak of it. */
  | OutcomeEvent
  | StaffMessage
  /** A person has taken the conversation, or the model has it back. */
  | { type: "hold"; isHeld: boolean }
  /**
   * The manifest or the transcript changed: after a deploy, a new session, in another tab, or because
   * a reply that broke off is about to be written again.
   */
  | { type: "changed" };

export type TranscriptEntry =
  { type: "user" | "assistant"; text: string } | StaffMessage | OutcomeEvent;

export interface CallNote {
  /** Its tool's title, in case the visitor loses the tool by signing in. */
  title?: Title;
  /** The preview that the visitor confirmed, less any line that repeats an `askVisitor` value. */
  agreed?: Preview | undefined;
  /** When the call was confirmed or ran, or staff answered it: RFC 3339, by the endpoint's clock. */
  at?: string;
  /** How many messages the visitor had sent by its latest outcome. */
  exchange?: number;
  /** The addresses that its result gave, to which the model may link. */
  links?: string[];
}

export interface Notes {
  /** By the call's key. */
  calls: Record<string, CallNote | undefined>;
  /** The transcript's length each time that staff handed the conversation back. */
  handedBack: number[];
}

export interface Client {
  /** The verdict on a call, with no round trip and no effect. */
  check(call: Call, options?: { stage?: Stage | undefined }): Promise<Verdict>;
  /** Checks, confirms, and runs in the page or forwards. The conversation is not told. */
  run(call: Call, options?: StopOptions): Promise<Outcome>;
  /** Sends the visitor's message, once iterated. It stops any reply, but for an answer to staff. */
  chat(text: string, options?: StopOptions): AsyncIterable<ChatEvent>;
  /** Goes on after a reload, an error or a late outcome. With nothing to do, it just ends. */
  resume(options?: StopOptions): AsyncIterable<ChatEvent>;
  /** The same, and also asks again for a reply that was stopped or cut short. */
  retry(options?: StopOptions): AsyncIterable<ChatEvent>;
  /** Returns a function that ends the subscription. */
  subscribe(listener: (event: ClientEvent) => void): () => void;
  /** The conversation as the visitor saw it. */
  transcript(): Promise<TranscriptEntry[]>;
  /** What receipts and links need to know beyond the transcript. */
  notes(): Notes;
  /** The message that the visitor is writing, which this tab keeps. Given `text`, it keeps that. */
  unsent(text?: string): string;
  /** The part that staff have in the conversation. Read it again after any outcome or event. */
  standing(): Standing;
  /** The visitor's part of the manifest. */
  manifest(): Promise<ResolvedManifest>;
  /** The visitor's tools as a model may see them: without `askVisitor` properties. */
  tools(): Promise<ToolDeclaration[]>;
  /** Asks again who the visitor is and which tools they have, as after signing in. */
  refresh(): Promise<void>;
  /** `refresh`, but only for a signed-in visitor. Await it before showing a chat that was hidden. */
  recheck(): Promise<void>;
  /** Ends a verified guest's session, and with it the conversation. */
  signOut(): Promise<void>;
  /** Forgets the conversation. The session's limits go on, and a pending write still reports. */
  reset(): Promise<void>;
  /** Ends all work as leaving the page would: what is pending stays stored for the next client. */
  close(): Promise<void>;
}
