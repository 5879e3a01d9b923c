// What survives a reload, and which tab may change it. Nothing is cached: another tab may write.
import { parseJson, stringifyJson } from "../core/json.js";
import type { Cipher } from "./cipher.js";
import { ClientError } from "./errors.js";
import { LOCK_MS } from "./limits.js";
import { awaitMark, leaveMark } from "./marks.js";
import type { ClientOptions, ClientStorage } from "./types.js";
import { ignore, withDeadline } from "./waiting.js";

const VERSION = 1;

/** Slots for what is still being typed, which only the tab that it is typed in keeps. */
const TAB_SLOTS = ["unsent", "typed"] as const;

/** The slots that belong to one session, and hold what its visitor said or did. */
export const PERSONAL_SLOTS = [
  "conversation",
  "notes",
  "ledger",
  "answers",
  "reports",
  "typed",
] as const;

export type Slot = "session" | "usage" | (typeof PERSONAL_SLOTS | typeof TAB_SLOTS)[number];

interface Item {
  version?: number;
  /** The token of the session that it was written for. */
  owner?: string | undefined;
  value?: unknown;
  /** The value's JSON, encrypted, in place of `value`. */
  sealed?: string;
}

/** Only a page has tabs. Node may have these globals too, for the whole process. */
const isPage = typeof document === "object";

/** The storage that tabs share, and this tab's own. */
function defaultAreas(): ClientStorage[] {
  try {
    // An insecure origin has no locks, so there each tab keeps a conversation of its own.
    return isPage ? [navigator.locks ? localStorage : sessionStorage, sessionStorage] : [];
  } catch {
    // The visitor has turned storage off.
    return [];
  }
}

export class SavedData {
  readonly #storage: ClientStorage | undefined;
  readonly #tabStorage: ClientStorage | undefined;
  readonly #prefix: string;
  readonly #closing: AbortSignal;
  /** What could not be stored. */
  readonly #memory = new Map<Slot, string>();
  #isLocked = false;
  #cipher: Cipher | undefined;

  constructor(options: ClientOptions, closing: AbortSignal) {
    const { storage, storageKey, endpoint } = options;
    [this.#storage, this.#tabStorage] =
      storage === undefined ? defaultAreas() : [storage || undefined];
    this.#prefix = `callgate:${storageKey ?? endpoint ?? globalThis.location?.pathname}:`;
    this.#closing = closing;
  }

  /** Undefined if it is missing, damaged, of another version or written for another `owner`. */
  read<Value>(slot: Slot, owner?: string): Value | undefined {
    const { value, sealed } = this.#item(slot, owner);
    try {
      return (sealed ? parseJson(this.#cipher?.open(sealed) ?? "") : value) as Value | undefined;
    } catch {
      return undefined;
    }
  }

  /** From now on, encrypts with `cipher` or not at all. What `owner` has stored is encrypted now. */
  useCipher(cipher: Cipher | undefined, owner: string): void {
    this.#cipher = cipher;
    for (const slot of cipher ? PERSONAL_SLOTS : []) {
      const { value } = this.#item(slot, owner);
      if (value) {
        this.write(slot, value, owner);
      }
    }
  }

  #areaOf(slot: Slot): ClientStorage | undefined {
    return TAB_SLOTS.some((name) => name === slot) ? this.#tabStorage : this.#storage;
  }

  #item(slot: Slot, owner: string | undefined): Item {
    try {
      const text = this.#memory.get(slot) ?? this.#areaOf(slot)?.getItem(this.#prefix + slot);
      const item = parseJson(text ?? "{}") as Item;
      return item.version === VERSION && item.owner === owner ? item : {};
    } catch {
      return {};
    }
  }

  write(slot: Slot, value: unknown, owner?: string): void {
    this.#closing.throwIfAborted();
    const sealed = owner && this.#cipher?.seal(stringifyJson(value));
    const text = stringifyJson({ version: VERSION, owner, ...(sealed ? { sealed } : { value }) });
    const area = this.#areaOf(slot);
    this.#memory.set(slot, text);
    try {
      if (area) {
        area.setItem(this.#prefix + slot, text);
        this.#memory.delete(slot);
      }
    } catch {
      // Storage is full. An older state must not outlive this one, or a reload would replay it.
      area?.removeItem(this.#prefix + slot);
    }
  }

  /** Calls `listener` when another tab writes to the slot. */
  watch(slot: Slot, listener: () => void): void {
    if (isPage && this.#storage) {
      const onStorage = ({ key }: StorageEvent) => key === this.#prefix + slot && listener();
      addEventListener("storage", onStorage, { signal: this.#closing });
    }
  }

  /** Runs a quick `task` at once if this tab has the lock, and otherwise once it can take it. */
  async whileLocked(task: () => void): Promise<void> {
    await (this.#isLocked ? task() : this.lock(task, Infinity));
  }

  /** Runs `task` while no other tab does. Throws `other_tab` if one still does after `waitMs`. */
  async lock<Value>(task: () => Value | Promise<Value>, waitMs = LOCK_MS): Promise<Value> {
    const storage = this.#storage;
    if (!(isPage && storage && navigator.locks)) {
      return task();
    }
    const mark = `${this.#prefix}mark:`;
    const isShared = storage instanceof Storage && storage !== sessionStorage;
    let wasGranted = false;
    const hold = async () => {
      wasGranted = true;
      await (isShared && awaitMark(storage, mark));
      this.#isLocked = true;
      try {
        return await task();
      } finally {
        this.#isLocked = false;
        await (isShared && leaveMark(storage, mark).catch(ignore));
      }
    };
    try {
      return await withDeadline(waitMs, this.#closing, (signal) =>
        navigator.locks.request(this.#lockName(), { signal }, hold),
      );
    } catch (error) {
      this.#closing.throwIfAborted();
      throw wasGranted ? error : new ClientError("other_tab", "Another tab has the conversation.");
    }
  }

  /** Tabs have a `sessionStorage` each, so they share a conversation only if one is a duplicate. */
  #lockName(): string {
    const isPerTab = this.#storage === sessionStorage;
    return this.#prefix + (isPerTab ? this.read<{ token: string }>("session")?.token : "");
  }
}

/** Not `randomUUID`, which an insecure origin lacks. */
export function newKey(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (n) => n.toString(36)).join("-");
}
