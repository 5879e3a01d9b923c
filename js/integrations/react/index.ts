"use client";
// callgate/react: a hook for a chat of your own, and the JSX types of both elements.
import {
  useCallback,
  useEffect,
  useInsertionEffect,
  useMemo,
  useRef,
  useSyncExternalStore,
} from "react";
import { createClient } from "../../client/client.js";
import { ChatStore, FIRST_SNAPSHOT } from "../../client/store/chat.js";
import type { ClientOptions } from "../../client/types.js";
import { ignore } from "../../client/waiting.js";
import { cardOf, stateOf } from "./state.js";
import type { ChatActions, ChatState } from "./types.js";

export type { ChatProps, ConfirmProps } from "../../widget/jsx.js";
export type * from "./types.js";

/** Options that are a value or a function that gives it. */
const GETTERS = ["identity", "headers"];

/** Options whose callbacks and getters are those of the latest render, whenever they are used. */
function liveOptions(latest: { current: ClientOptions }): ClientOptions {
  const follow = (read: () => object | undefined, getters: string[]) => {
    const names = new Set([...Object.keys(read() ?? {}), ...getters]);
    const members = [...names].map((name) => {
      const now = () => Object(read())[name];
      const call = (...inputs: unknown[]) =>
        typeof now() === "function" ? now()(...inputs) : now();
      return [name, getters.includes(name) || typeof now() === "function" ? call : now()];
    });
    return Object.fromEntries(members);
  };
  const getters = latest.current.endpoint === undefined ? ["user"] : ["user", ...GETTERS];
  return {
    ...follow(() => latest.current, getters),
    handlers: follow(() => latest.current.handlers, []),
  };
}

/** A store that is connected while somebody listens. React may make one on a server, or twice. */
function chatOf(options: () => ClientOptions) {
  const newStore = () =>
    new ChatStore({
      connect: (confirm) => createClient({ ...options(), confirm: options().confirm ?? confirm }),
    });
  let store = newStore();
  let listeners = 0;
  let isStarted = false;

  function subscribe(listener: () => void): () => void {
    const unsubscribe = store.subscribe(listener);
    listeners++;
    if (!isStarted) {
      isStarted = true;
      store.resume();
    }
    return () => {
      unsubscribe();
      listeners--;
      // React's StrictMode unsubscribes and subscribes again at once, so closing waits for that.
      queueMicrotask(() => {
        if (listeners === 0) {
          store.close();
          store = newStore();
          isStarted = false;
        }
      });
    };
  }

  const actions: ChatActions = {
    send(text) {
      store.setDraft("");
      return store.send(text);
    },
    setDraft: (text) => store.setDraft(text),
    stop: () => store.stop(),
    retry: () => store.retry(),
    reset: () => store.reset(),
    signOut: () => store.signOut(),
  };
  return { subscribe, actions, read: () => store.snapshot, refresh: () => store.refresh() };
}

/**
 * A conversation with the assistant. It takes the options of `createClient`, connects once the
 * component is mounted, and starts afresh only if `endpoint` or `storageKey` changes.
 *
 * @example
 * const { messages, card, send } = useCallgate({ endpoint: "/api/assistant" });
 */
export function useCallgate(options: ClientOptions): ChatState & ChatActions {
  const latest = useRef(options);
  // An insertion effect runs before any other, so a child's effect sees the latest options.
  useInsertionEffect(() => {
    latest.current = options;
  });

  const place = `${options.endpoint} ${options.storageKey}`;
  const chat = useMemo(() => chatOf(() => liveOptions(latest)), [place]);
  const snapshot = useSyncExternalStore(chat.subscribe, chat.read, () => FIRST_SNAPSHOT);
  const state = useMemo(() => stateOf(snapshot), [snapshot]);

  const open = snapshot.card;
  const readCard = () => open?.snapshot;
  const subscribeToCard = useCallback(
    (listener: () => void) => open?.subscribe(listener) ?? ignore,
    [open],
  );
  const edited = useSyncExternalStore(subscribeToCard, readCard, readCard);
  const card = useMemo(() => open && edited && cardOf(open, edited), [open, edited]);

  const { identity } = Object(options);
  const token = typeof identity === "function" ? undefined : identity;
  const known = useRef(token);
  useEffect(() => {
    if (known.current !== token) {
      known.current = token;
      chat.refresh();
    }
  }, [chat, token]);

  return useMemo(() => ({ ...state, card, ...chat.actions }), [state, card, chat]);
}
