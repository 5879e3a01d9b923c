"use client";
// callgate/react: a hook for a chat of your own, and the JSX types of both elements.
import { useEffect, useInsertionEffect, useMemo, useRef, useSyncExternalStore } from "react";
import type { ClientOptions } from "../../client/types.js";
import { Chat, FIRST_STATE } from "./chat.js";
import type { ChatActions, ChatState } from "./types.js";

export type { ChatProps, ConfirmProps } from "../../widget/jsx.js";
export type * from "./types.js";

/** Options that are a value or a function that gives it. */
const GETTERS = ["identity", "headers"];

/** Options whose callbacks and getters are those of the latest render, whenever they are used. */
function following(latest: { current: ClientOptions }): ClientOptions {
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
  const chat = useMemo(() => new Chat(() => following(latest)), [place]);
  const state = useSyncExternalStore(
    chat.subscribe,
    () => chat.state,
    () => FIRST_STATE,
  );

  const { identity } = Object(options);
  const token = typeof identity === "function" ? undefined : identity;
  const known = useRef(token);
  useEffect(() => {
    if (known.current !== token) {
      known.current = token;
      chat.refresh();
    }
  }, [chat, token]);

  return useMemo(() => ({ ...state, ...chat.actions }), [state, chat]);
}
