// A chat store's snapshot, as the plain values that the hook gives.
import { isTrusted } from "../../client/addresses.js";
import type { CardSnapshot, CardStore } from "../../client/store/card.js";
import type { ChatSnapshot } from "../../client/store/chat.js";
import type { CallEntry } from "../../client/store/entries.js";
import type { ConfirmRequest } from "../../client/types.js";
import { sourceText } from "../../core/json.js";
import type { Preview } from "../../core/types.js";
import { parseArguments } from "../../core/verdict.js";
import { chooseText } from "../../wording/local-text.js";
import { formatPreview, type WordedLine } from "../../wording/preview.js";
import { joinSentences, OWNER_CODES } from "../../wording/problem-text.js";
import type { ChatCall, ChatCard, ChatMessage, ChatState } from "./types.js";

const pageLanguage = () => globalThis.document?.documentElement.lang || "en";

function linesOf(
  shown: Pick<Preview, "lines"> | undefined,
  links?: readonly string[],
): WordedLine[] {
  const reader = { language: pageLanguage(), origin: globalThis.location?.origin, links };
  return shown ? formatPreview(shown, reader) : [];
}

function callOf(entry: CallEntry, after: number, links: readonly string[]): ChatCall {
  const { id: key, name, state, outcome, receipt } = entry;
  const reasons = (outcome?.problems ?? [])
    .filter(({ code }) => OWNER_CODES.includes(code))
    .map(({ message, messages }) => chooseText(messages ?? message, pageLanguage()));
  return {
    key,
    tool: name,
    status: outcome?.status ?? (state as "preparing" | "running"),
    outcome,
    after,
    view: outcome?.view && linesOf(outcome.view, links),
    receipt: receipt?.hasEnded
      ? { at: receipt.at, lines: linesOf(receipt.agreed, links), reason: joinSentences(reasons) }
      : undefined,
  };
}

export function stateOf(snapshot: ChatSnapshot): Omit<ChatState, "card"> {
  const { status, error, draft, isKept, isOpen, isHeld, isGuest, links } = snapshot;
  const messages: ChatMessage[] = [];
  const calls: ChatCall[] = [];
  for (const entry of snapshot.entries) {
    if (entry.type === "call") {
      calls.push(callOf(entry, messages.length - 1, links.origins));
    } else if (entry.type !== "handBack") {
      const { id, type: role, text, by } = entry;
      messages.push({ id, role, text, ...(by && { by }) });
    }
  }
  const mayLink = (address: string) => isTrusted(address, links, globalThis.location?.origin);
  return { messages, calls, status, error, draft, isKept, isOpen, isHeld, isGuest, mayLink };
}

export function cardOf(store: CardStore, snapshot: CardSnapshot): ChatCard {
  const { key, tool, links, codeSentTo } = store.request as ConfirmRequest;
  const { text, problems, preview, choices, escalation, news } = snapshot;
  return {
    key,
    tool,
    title: chooseText(tool.title, pageLanguage()),
    arguments: text,
    args: parseArguments(text),
    problems,
    preview,
    lines: linesOf(preview, links),
    changed: news?.cause === "changed" ? news.before : undefined,
    choices,
    escalation,
    codeSentTo,
    edit: (edited) => store.edit(sourceText(edited)),
    // As an `onClick` it is given an event, which has no `arguments`.
    confirm(given) {
      const edited = Object(given).arguments;
      const event = Object(given).nativeEvent ?? globalThis.event;
      const isPress = ["click", "submit"].includes(event?.type);
      if (edited === undefined) {
        store.confirm(preview, isPress);
      } else if (!(isPress && store.snapshot.isReading)) {
        store.close({ arguments: sourceText(edited), ...(preview && { preview: preview.id }) });
      }
    },
    decline: () => store.decline(),
  };
}
