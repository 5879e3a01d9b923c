// Reads a Chat Completions history into what a script works from.
import type { Answer, Language, Scene } from "./types.js";

export interface ChatMessage {
  role: string;
  content?: string | null;
  tool_call_id?: string;
  tool_calls?: { id: string; function: { name: string } }[];
}

/** How callgate opens a message that holds labelled data, which is JSON on the next line. */
const DATA_OPENING = "[Data from the application";

/** The line with which callgate tells the date and time, before a message. */
const CLOCK = /^\[Visitor's clock: .*\]\n\n/;

/** Short words that belong to one language only. */
const FRENCH =
  /\b(je|j|tu|vous|nous|le|la|les|un|une|des|du|et|est|quel|quelle|mon|ma|mes|moi|il|fait|pour|avec|sur|bonjour|salut|merci|oui|meteo|velos?|rembours\w*|commande|outil|demain|coordonnees)\b/g;
const ENGLISH =
  /\b(i|you|we|the|an|and|is|are|what|how|my|it|to|in|for|with|please|hello|hi|thanks|yes|weather|bikes?|refund|order|tool|tomorrow|details)\b/g;

/** In lower case and without accents, so that patterns need not allow for either. */
export function fold(text: string): string {
  return text.normalize("NFD").replace(/\p{M}/gu, "").replace(/’/g, "'").toLowerCase();
}

/** The language of the latest message that shows one. */
function languageOf(texts: string[]): Language {
  for (const text of texts.map(fold).reverse()) {
    const lead = (text.match(FRENCH)?.length ?? 0) - (text.match(ENGLISH)?.length ?? 0);
    if (lead !== 0) {
      return lead > 0 ? "fr" : "en";
    }
  }
  return "en";
}

function isData({ role, content }: ChatMessage): boolean {
  return role === "user" && String(content).startsWith(DATA_OPENING);
}

function parse(text: string) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** A result comes as it is. Anything else has a status and a message, under `error` if it is one. */
function answerOf(message: ChatMessage, turn: ChatMessage | undefined): Answer | undefined {
  const text = String(message.content);
  if (isData(message)) {
    const { tool, status, confirmBy, result, problems } = Object(
      parse(text.split("\n")[1] ?? "").data,
    );
    return tool && { name: tool, status, confirmBy, result, problems };
  }
  const call = turn?.tool_calls?.find(({ id }) => id === message.tool_call_id);
  const content = parse(text);
  const { status, message: note, problems } = Object(Object(content).error ?? content);
  // A result is wrapped when the visitor edited the call, or was shown its view.
  const { argumentsChangedByVisitor, shown } = Object(content);
  const result =
    status === "done" && (argumentsChangedByVisitor || shown) ? content.result : content;
  const answer =
    status && note && status !== "done" ? { status, problems } : { status: "done", result };
  return call && { name: call.function.name, ...answer };
}

export function sceneOf(sent: ChatMessage[]): Scene {
  // To keep the roles alternating, callgate answers "OK." to data that another message follows.
  const messages = sent
    .filter(({ content }, index) => !(content === "OK." && isData(sent[index - 1] as ChatMessage)))
    .map((message) => ({ ...message, content: message.content?.replace(CLOCK, "") ?? null }));
  const isVisitor = (message: ChatMessage) => message.role === "user" && !isData(message);
  const isModel = (message: ChatMessage) => message.role === "assistant";
  const texts = messages.filter(isVisitor).map(({ content }) => String(content));
  const start = messages.findLastIndex(isVisitor);
  const lastTurn = messages.findLastIndex(isModel);
  const since = messages.slice(Math.max(start, lastTurn) + 1);

  return {
    text: texts.at(-1) ?? "",
    earlier: texts.slice(0, -1),
    asked: messages.slice(0, start).findLast(isModel)?.content ?? "",
    language: languageOf(texts),
    turn: messages.slice(start + 1).filter(isModel).length,
    answers: since.flatMap((message) => answerOf(message, messages[lastTurn]) ?? []),
  };
}
