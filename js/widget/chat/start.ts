// The lazy half of <callgate-chat>: makes its client and starts the conversation.
import { createClient } from "../../client/client.js";
import type { Client, ClientOptions, ConfirmAnswer, ConfirmRequest } from "../../client/types.js";
import { coreFor, defaultSource } from "../../core/load.js";
import { alertFor } from "./alerts.js";
import { type ChatElement, Conversation, type Host } from "./conversation.js";

export { default as styles } from "../styles/log.css";

/** Attributes win over `options`, and `options.confirm` over the built-in card. */
function clientOptions(chat: ChatElement, confirm?: ClientOptions["confirm"]): ClientOptions {
  const endpoint = chat.getAttribute("endpoint");
  const worker = chat.getAttribute("worker");
  function identity() {
    const given = Object(chat).identity ?? Object(chat.options).identity;
    return typeof given === "function" ? given() : given;
  }
  return {
    confirm,
    ...chat.options,
    ...((endpoint ?? chat.options?.endpoint) !== undefined && { identity }),
    ...(chat.handlers && { handlers: chat.handlers }),
    ...(endpoint !== null && { endpoint }),
    // Some frameworks write a bare attribute as "true".
    ...(worker !== null && { worker: ["", "true"].includes(worker) || worker }),
  } as ClientOptions;
}

const preloaded = new WeakSet<ChatElement>();

async function fetchModule({ wasm = defaultSource(), worker }: ClientOptions): Promise<void> {
  if (!worker) {
    await coreFor(wasm);
  } else if (typeof wasm === "string" || wasm instanceof URL) {
    // The page may not compile it, but the worker will find it in the browser's cache.
    await (await fetch(wasm)).blob();
  }
}

/** Starts the downloads, which need no session. A failure is met again by whoever needs the file. */
export function preload(chat: ChatElement): void {
  if (!preloaded.has(chat)) {
    preloaded.add(chat);
    // The card is fetched now too, since a deploy may rename its file before the first one is
    // shown.
    Promise.allSettled([
      import("../form/card.js"),
      chat.client ?? fetchModule(clientOptions(chat)),
    ]);
  }
}

async function offerToAgents(client: Client, signal: AbortSignal): Promise<void> {
  const { registerWebMcp } = await import("../../integrations/webmcp.js");
  await registerWebMcp(client, { signal });
}

/** Answers undefined, with the reason shown to the visitor, if no client could be made. */
export async function startConversation(
  host: Host & { retry(): void },
): Promise<Conversation | undefined> {
  const { chat, panel, signal } = host;
  const given = chat.client;
  let client: Client | undefined;
  // A client that the page gave us is the page's to close.
  const release = () => given ?? client?.close();

  async function confirm(request: ConfirmRequest): Promise<ConfirmAnswer> {
    const answer = await chat.confirm(request);
    if (signal.aborted) {
      // The element left the page. A closed client ignores this answer and keeps the card, as for
      // a reload.
      await release();
    }
    return answer;
  }

  preload(chat);

  try {
    client = given ?? (await createClient(clientOptions(chat, confirm)));
    signal.throwIfAborted();
    signal.addEventListener("abort", release);
    const conversation = new Conversation(client, host);
    await conversation.restore();
    signal.throwIfAborted();

    if ("modelContext" in document && !chat.hasAttribute("no-webmcp")) {
      offerToAgents(client, signal).catch(reportError);
    }
    host.emit("callgate-ready", client);
    return conversation;
  } catch (error) {
    release();
    if (!signal.aborted) {
      panel.setAlert(alertFor(error, host.retry));
    }
    return undefined;
  }
}
