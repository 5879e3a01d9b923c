// The client's session, and the gate for that session's tools. With no endpoint it makes its own.
import type { Gate } from "../core/gate.js";
import { sourceText, stringifyJson } from "../core/json.js";
import type { ResolvedManifest, ResolvedTool } from "../core/manifest.js";
import { expect } from "../core/options.js";
import type { Format } from "../core/wire-types.js";
import { createEngine, type Engine, type Remote } from "./engine.js";
import { ClientError, hasCode } from "./errors.js";
import { Http, type RequestParts, throwOffline } from "./http.js";
import { DAY_MS } from "./limits.js";
import { newKey, PERSONAL_SLOTS, SavedData, type Slot } from "./storage.js";
import type { ClientEvent, ClientOptions, ServerlessClientOptions } from "./types.js";
import { createQueue, ignore, onAbort, untilAborted } from "./waiting.js";

/** What `POST /sessions` answers. */
interface SessionResponse {
  token: string;
  revision: string;
  manifest: unknown;
  model?: { format: Format; strict: boolean };
  memory?: string[];
  /** For a signed-in visitor: the key that encrypts what the page stores. */
  secret?: string;
  /** Calls from the visitor's earlier sessions, whose outcome they have not been shown yet. */
  inherited?: { key: string; tool: string }[];
  /** Present if the endpoint keeps any conversations. `isOpen` says that staff may be writing. */
  conversation?: { keepsAll: boolean; isOpen: boolean };
}

export interface Session extends SessionResponse {
  gate: Remote<Gate>;
  manifest: ResolvedManifest;
  /** Changes whenever the model's tools or prompt may have: with a deploy, or on signing in. */
  edition: string;
}

interface StoredSession {
  token: string;
  /** With no endpoint: whose session it is, and when it ends. */
  identity?: string;
  endsAt?: number;
  /** Never read: writing it fires the `storage` event that makes other tabs refresh. */
  isSignedIn?: boolean;
}

/** FNV-1a. It only has to notice a change. */
function digestOf(text: string): string {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  }
  return String(hash);
}

/** What every part of the client shares: options, storage, the endpoint and the present session. */
export class Connection {
  readonly options: ClientOptions;
  /** Aborts, with a `closed` error, when the client is closed. */
  readonly closing: AbortSignal;
  readonly storage: SavedData;
  readonly http: Http | undefined;
  /** Set by the first `refresh`. */
  session!: Session;
  /** Called for each `changed` event, before the subscribers are. */
  onChange: (() => void) | undefined;
  readonly #engine: Engine;
  readonly #listeners = new Set<(event: ClientEvent) => void>();
  readonly #timers = new Set<ReturnType<typeof setTimeout>>();
  readonly #queue = createQueue();
  #sessionEnd = new AbortController();

  constructor(options: ClientOptions, closing: AbortSignal) {
    this.options = options;
    this.closing = closing;
    this.storage = new SavedData(options, closing);
    this.http = options.endpoint === undefined ? undefined : new Http(options, closing);
    this.#engine = createEngine(options, closing);
    this.storage.watch("session", () => this.refresh().catch(ignore));
    onAbort(closing, () => this.#sessionEnd.abort());
  }

  /** Aborts when the present session is replaced, or the client closed. */
  get sessionEnd(): AbortSignal {
    return this.#sessionEnd.signal;
  }

  tool(name: string): ResolvedTool | undefined {
    return this.session.manifest.tools.find((tool) => tool.name === name);
  }

  /** Reads what was stored for the present session. */
  read<Value>(slot: Slot): Value | undefined {
    return this.storage.read<Value>(slot, this.session.token);
  }

  /** Stores a value for the present session alone, encrypted if its visitor is signed in. */
  write(slot: Slot, value: unknown): void {
    this.storage.write(slot, value, this.session.token);
  }

  async user(): Promise<object | undefined> {
    const { user } = this.options;
    return (typeof user === "function" ? await user() : user) ?? undefined;
  }

  language(): string | undefined {
    const { language } = this.options;
    const given = typeof language === "function" ? language() : language;
    return given || globalThis.document?.documentElement.lang || globalThis.navigator?.language;
  }

  subscribe(listener: (event: ClientEvent) => void): () => void {
    this.#listeners.add(listener);
    this.#holdProcess();
    return () => {
      this.#listeners.delete(listener);
      this.#holdProcess();
    };
  }

  /** Waits between two polls, or until the client is closed. */
  async pause(ms: number): Promise<void> {
    let timer!: ReturnType<typeof setTimeout>;
    const elapsed = new Promise((resolve) => {
      timer = setTimeout(resolve, ms);
    });
    this.#timers.add(timer);
    this.#holdProcess();
    await untilAborted(this.closing, elapsed);
    this.#timers.delete(timer);
    clearTimeout(timer);
  }

  /** In Node, a waiting call keeps the process alive only while somebody listens for its end. */
  #holdProcess(): void {
    for (const timer of this.#timers) {
      timer[this.#listeners.size > 0 ? "ref" : "unref"]?.();
    }
  }

  announce(event: ClientEvent): void {
    if (event.type === "changed") {
      this.onChange?.();
    }
    for (const listener of [...this.#listeners]) {
      notify(listener, event);
    }
  }

  /** Throws unless `token` is still the session's. Work must not pass from one person to another. */
  expectSession(token: string): void {
    this.closing.throwIfAborted();
    if (token !== this.session.token) {
      throw new ClientError("session_ended", "The session has ended, and another was opened.");
    }
  }

  /** Resumes the stored session or opens another, and loads its manifest if that has changed. */
  refresh(): Promise<void> {
    return this.#queue(() => this.#refresh());
  }

  /** Refreshes the session, unless the visitor is anonymous and so cannot have signed out. */
  async recheck(): Promise<void> {
    if (this.session.secret || !this.http) {
      await this.refresh();
    }
  }

  /** Ends the session and opens another. A member is still signed in to the site afterwards. */
  async signOut(): Promise<void> {
    await this.http
      ?.ask("/sessions/current/end", { token: this.session.token, body: {} })
      .catch((error) => hasCode(error, "session_ended") || Promise.reject(error));
    await this.refresh();
  }

  /** Asks the endpoint within the session `token`. */
  async ask<Answer>(path: string, parts: RequestParts & { token: string }, pauses?: number[]) {
    this.expectSession(parts.token);
    return this.refreshingAfter((this.http as Http).ask<Answer>(path, parts, pauses));
  }

  /** Waits for `answer`, and refreshes the session if it revealed a deploy or that the session ended. */
  async refreshingAfter<Answer>(answer: Promise<Answer>): Promise<Answer> {
    const { token } = this.session;
    let hasEnded = false;
    const isStale = () =>
      (hasEnded && token === this.session.token) ||
      (this.http?.revision ?? this.session.revision) !== this.session.revision;
    try {
      return await answer;
    } catch (error) {
      hasEnded = hasCode(error, "session_ended");
      throw error;
    } finally {
      if (isStale()) {
        await this.#queue(async () => isStale() && this.#refresh()).catch(ignore);
      }
    }
  }

  async #refresh(): Promise<void> {
    const { options, http, storage, session: before } = this;
    const stored = storage.read<StoredSession>("session");
    const response = await (http
      ? this.#fetchSession(http, stored?.token)
      : this.#localSession(options as ServerlessClientOptions, stored));
    const { token, revision, secret } = response;
    const edition = secret ? `${revision} signed in` : revision;
    if (token === before?.token && edition === before.edition) {
      this.session = { ...response, edition, gate: before.gate, manifest: before.manifest };
      return;
    }
    const [gate, cipher] = await Promise.all([
      // The old gate is left to the garbage collector, since a running call may still need it.
      this.#engine(sourceText(response.manifest)),
      secret
        ? import("./cipher.js").then(({ createCipher }) => createCipher(secret), throwOffline)
        : undefined,
    ]);
    const manifest = await gate.publicManifest((options as ServerlessClientOptions).audience);
    for (const { name } of http ? [] : manifest.tools) {
      const { history } = await gate.reads(name);
      expect(history.length === 0, `an endpoint, since "${name}" reads history`);
    }
    this.session = { ...response, edition, gate, manifest };
    if (secret) {
      storage.write("session", { token, isSignedIn: true } satisfies StoredSession);
    }
    storage.useCipher(cipher, token);
    if (token !== before?.token) {
      if (before) {
        // Another tab may have begun the new session, and could not reach this tab's own storage.
        storage.write("typed", undefined);
      }
      this.#sessionEnd.abort();
      this.#sessionEnd = new AbortController();
    }
    this.announce({ type: "changed" });
  }

  async #fetchSession(http: Http, token: string | undefined): Promise<SessionResponse> {
    try {
      if (token) {
        return { ...(await http.ask<SessionResponse>("/sessions/current", { token })), token };
      }
    } catch (error) {
      if (!hasCode(error, "session_ended")) {
        throw error;
      }
    }
    // With the old token, the new session inherits the calls that still waited for staff.
    const response = await http.ask<SessionResponse>("/sessions", { token, body: {} });
    this.#begin({ token: response.token });
    return response;
  }

  async #localSession(
    options: ServerlessClientOptions,
    stored: StoredSession | undefined,
  ): Promise<SessionResponse> {
    const manifest = sourceText(options.manifest);
    const { audience } = options;
    const { id } = Object(await this.user());
    const identity = stringifyJson([audience, id]);
    const anonymous = [audience, "public", undefined].map((name) => stringifyJson([name, null]));
    const isSignIn = (id ?? null) !== null && anonymous.includes(String(stored?.identity));
    const isSamePerson = stored?.identity === identity || isSignIn;
    let session = isSamePerson && Number(stored?.endsAt) > Date.now() ? stored : undefined;
    if (!session) {
      session = this.#begin({ token: newKey(), identity, endsAt: Date.now() + DAY_MS });
    } else if (isSignIn) {
      this.storage.write("session", { ...session, identity });
    }
    return { token: session.token, manifest, revision: digestOf(manifest + (audience ?? "")) };
  }

  /** Stores a new session, and clears what the last one left, which may be another person's. */
  #begin(session: StoredSession): StoredSession {
    this.storage.write("session", session);
    for (const slot of PERSONAL_SLOTS) {
      this.storage.write(slot, undefined);
    }
    return session;
  }
}

/** Calls one of the page's callbacks. An exception in it is logged, and not thrown. */
export function notify<Value>(listener: ((value: Value) => unknown) | undefined, value: Value) {
  (async () => listener?.(value))().catch(logError);
}

export function logError(error: unknown): undefined {
  console.error("callgate:", error);
}
