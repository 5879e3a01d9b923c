// The lazy half of <callgate-chat>: makes its store, and draws it.
import { createClient } from "../../client/client.js";
import { ChatStore } from "../../client/store/chat.js";
import type { Client, ClientOptions } from "../../client/types.js";
import { coreFor, defaultSource } from "../../core/load.js";
import lineStyles from "../../wording/lines.css";
import type { Labels } from "../../wording/tool.js";
import type { CardAnswer, CardRequest } from "../form/request.js";
import logStyles from "../styles/log.css";
import receiptStyles from "../styles/receipt.css";
import type { Panel } from "./panel.js";
import { drawChat } from "./view.js";

export const styles = [logStyles, lineStyles, receiptStyles];

/** What this file reads of <callgate-chat>. */
interface ChatElement extends HTMLElement {
  options: Partial<ClientOptions> | undefined;
  client: Client | undefined;
  handlers: ClientOptions["handlers"];
  labels: Labels | undefined;
  confirm(request: CardRequest): Promise<CardAnswer>;
}

interface Host {
  chat: ChatElement;
  panel: Panel;
  /** Aborted when the element leaves the page. */
  signal: AbortSignal;
  emit(name: string, detail: unknown): void;
  /** Something arrived that the visitor would want to see. */
  onNews(): void;
}

export interface StartedChat {
  store: ChatStore;
  redraw(): void;
}

/** Attributes win over `options`, and `options.confirm` over the built-in card. */
function clientOptions(chat: ChatElement): ClientOptions {
  const endpoint = chat.getAttribute("endpoint");
  const worker = chat.getAttribute("worker");
  function identity() {
    const given = Object(chat).identity ?? Object(chat.options).identity;
    return typeof given === "function" ? given() : given;
  }
  return {
    confirm: (request) => chat.confirm(request),
    language: () => chat.closest<HTMLElement>("[lang]")?.lang,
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

/** Starts the downloads, which need no session. A failure is reported on first use. */
export function preload(chat: ChatElement): void {
  if (!preloaded.has(chat)) {
    preloaded.add(chat);
    // The card is fetched now too, since a deploy may rename its file before the first is shown.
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

export function startChat({ chat, panel, signal, emit, onNews }: Host): StartedChat {
  preload(chat);
  const store = new ChatStore({
    connect: () => chat.client ?? createClient(clientOptions(chat)),
    isBorrowed: Boolean(chat.client),
    onReady(client) {
      if ("modelContext" in document && !chat.hasAttribute("no-webmcp")) {
        offerToAgents(client, signal).catch(reportError);
      }
      emit("callgate-ready", client);
    },
    onEvent(event) {
      emit("callgate-event", event);
      if (["text", "outcome", "staff"].includes(event.type)) {
        onNews();
      }
    },
  });
  store.setDraft(panel.composer.input.value);
  signal.addEventListener("abort", () => store.close());
  const redraw = drawChat(store, chat, panel, signal);
  store.resume();
  return { store, redraw };
}
