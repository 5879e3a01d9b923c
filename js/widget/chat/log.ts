// Keeps the panel's live region in step with a chat's entries. A node is replaced only when what it
// shows has changed, since a screen reader reads out each new one.
import { isTrusted } from "../../client/addresses.js";
import type { Entry, MessageEntry } from "../../client/store/entries.js";
import { stringifyJson } from "../../core/json.js";
import { appendAll, element, icon } from "../dom.js";
import { renderLink, renderMarkdown } from "../markdown.js";
import { callNodes, type LogContext } from "./call.js";
import { message, plainText, visitorMessage } from "./message.js";

/** Drawing a streamed reply may take this share of the time, however slow its Markdown is to read. */
const DRAWING_SHARE = 0.2;
const FRAME_MS = 30;

interface Row {
  /** Differs whenever the nodes would. */
  signature: string;
  nodes: HTMLElement[];
}

function replyNodes(entry: MessageEntry, context: LogContext): HTMLElement[] {
  const { text, sources = [], isStreaming = false } = entry;
  const { language, links: trusted } = context;
  const mayLink = (address: string) => isTrusted(address, trusted, location.origin);
  const node = message("assistant", language, renderMarkdown(text, mayLink));
  // While it streams it is inert, so that a screen reader hears it once, whole.
  node.inert = isStreaming;
  if (sources.length === 0) {
    return [node];
  }
  const list = element("p", { class: "sources", part: "sources" }, language.say("chat.sources"));
  const links = sources.map(([title, url]) =>
    element("bdi", {}, ...[renderLink(url, [title], () => true)].flat()),
  );
  return [node, appendAll(list, links)];
}

function nodesOf(entry: Entry, context: LogContext): HTMLElement[] {
  const { language } = context;
  switch (entry.type) {
    case "call":
      return callNodes(entry, context);
    case "handBack":
      return [element("p", { class: "call" }, icon("chat"), language.say("chat.handedBack"))];
    case "assistant":
      return replyNodes(entry, context);
    case "user":
      return [visitorMessage(entry.text, language)];
    case "staff": {
      const name = entry.by ? [element("bdi", {}, entry.by), " · "] : [];
      const label = element("b", {}, ...name, language.say("chat.staff"));
      const classes = "message staff";
      return [element("div", { class: classes, part: classes }, label, plainText(entry.text))];
    }
  }
}

function signatureOf(entry: Entry): string {
  const shown =
    entry.type === "call"
      ? [entry.name, entry.state, entry.receipt, entry.tool?.title]
      : "text" in entry && [entry.type, entry.text, entry.sources];
  return stringifyJson(shown);
}

export class Log {
  readonly #node: HTMLElement;
  #rows = new Map<Entry["id"], Row>();
  /** The streamed reply is not drawn again before this time. */
  #nextFrame = 0;
  #timer: number | undefined;

  constructor(node: HTMLElement) {
    this.#node = node;
  }

  /** Makes the next `draw` replace every node. */
  forget(): void {
    this.#rows.clear();
  }

  /** `isSilent` keeps a screen reader from reading out a whole conversation that was restored. */
  draw(entries: readonly Entry[], context: LogContext, { isSilent = false } = {}): void {
    const log = this.#node;
    if (isSilent) {
      log.setAttribute("aria-live", "off");
      requestAnimationFrame(() => setTimeout(() => log.removeAttribute("aria-live")));
    }
    clearTimeout(this.#timer);
    const start = performance.now();
    const isStreaming = (entry: Entry) => "text" in entry && entry.isStreaming;
    if (start < this.#nextFrame && entries.some(isStreaming)) {
      this.#timer = window.setTimeout(() => this.draw(entries, context), this.#nextFrame - start);
      return;
    }

    const rows = entries.map((entry): [Entry["id"], Row] => {
      const signature = signatureOf(entry);
      const row = this.#rows.get(entry.id);
      const isSame = row?.signature === signature;
      return [entry.id, isSame ? row : { signature, nodes: nodesOf(entry, context) }];
    });
    this.#rows = new Map(rows);
    const nodes = new Set<Element>(rows.flatMap(([, row]) => row.nodes));
    for (const child of [...log.children].filter((each) => !nodes.has(each))) {
      child.remove();
    }
    let next = log.firstElementChild;
    for (const node of nodes) {
      if (node === next) {
        next = node.nextElementSibling;
      } else {
        log.insertBefore(node, next);
      }
    }
    const end = performance.now();
    this.#nextFrame = end + Math.max(FRAME_MS, (end - start) / DRAWING_SHARE);
  }
}
