// Draws each snapshot of a chat store in the panel.
import type { CardStore } from "../../client/store/card.js";
import type { ChatSnapshot, ChatStore } from "../../client/store/chat.js";
import type { Entry } from "../../client/store/entries.js";
import type { Labels } from "../../wording/tool.js";
import type { CardRequest } from "../form/request.js";
import { languageOf } from "../language.js";
import { alertFor } from "./alerts.js";
import { Log } from "./log.js";
import type { Panel } from "./panel.js";
import { writeFlag } from "./storage.js";

/** Streaming text or a spinner already shows that the assistant is busy, so the dots are hidden. */
function showsActivity(entry: Entry): boolean {
  return entry.type === "call"
    ? entry.state === "preparing" || entry.state === "running"
    : entry.type === "assistant" && entry.isStreaming === true;
}

/** Returns a function that draws everything again, as when the language has changed. */
export function drawChat(
  store: ChatStore,
  chat: HTMLElement & { labels: Labels | undefined },
  panel: Panel,
  signal: AbortSignal,
): () => void {
  const log = new Log(panel.log);
  let drawn: Partial<ChatSnapshot> = {};

  function draw(): void {
    const { snapshot } = store;
    const { entries, card, status, error, draft, links } = snapshot;
    const before = drawn;
    const isWorking = status === "replying";
    drawn = snapshot;

    if (entries !== before.entries) {
      const context = { language: languageOf(chat), labels: chat.labels, links };
      log.draw(entries, context, { isSilent: status === "connecting" || !before.entries });
      const isWaiting = status === "connecting" && entries.length > 0;
      panel.setTyping(isWaiting || (isWorking && !entries.some(showsActivity)));
      panel.setStarted(entries.length > 0);
      panel.setStanding(snapshot);
    }
    if (card && card !== before.card) {
      panel.card.labels = chat.labels;
      panel.card.show(card as CardStore<CardRequest>);
    }
    if (error !== before.error || status !== before.status) {
      const retry = () => store.retry();
      const stopped = status === "stopped" ? ({ key: "chat.stopped", retry } as const) : undefined;
      panel.setAlert(error ? alertFor(error, retry) : stopped);
    }
    if (
      status !== "connecting" &&
      (snapshot.isOpen !== before.isOpen || before.status === "connecting")
    ) {
      writeFlag(chat, "awaited", snapshot.isOpen);
    }
    panel.node.classList.toggle("unchecked", snapshot.isHidden);
    panel.signOutButton.hidden = !snapshot.isGuest;
    panel.composer.show(draft, isWorking);
  }

  signal.addEventListener("abort", store.subscribe(draw));
  return () => {
    log.forget();
    drawn = { ...drawn, entries: undefined };
    draw();
  };
}
