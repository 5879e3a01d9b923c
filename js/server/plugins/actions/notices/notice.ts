// What the team is told of a call, in their language. It is written when it is sent, so that it has
// the contact details that the visitor has left by then.
import type { Gate } from "../../../../core/gate.js";
import { parseJson, stringifyJson } from "../../../../core/json.js";
import { Language } from "../../../../wording/language.js";
import { Wording } from "../../../../wording/tool.js";
import { prefixOf } from "../../../journal/text.js";
import type { OutboxRow } from "../../../store/tables.js";
import type { InboxDesk } from "../../builtins/desk.js";
import { ACTION_LIMITS } from "../limits.js";
import { causeOf } from "../outbox.js";

const WORDS = {
  en: {
    contact: "A visitor left contact details",
    sales_request: "A visitor has a request for sales",
    handover: "A visitor asks for a person",
    unanswered: "A visitor's question had no answer",
    waits: "A request waits for your approval",
    unknown: "Please check whether this happened",
    user: "Account",
    noContact: "The visitor has left no contact details yet.",
    colon: ": ",
  },
  fr: {
    contact: "Un visiteur a laissé ses coordonnées",
    sales_request: "Un visiteur a une demande commerciale",
    handover: "Un visiteur demande à parler à quelqu’un",
    unanswered: "La question d’un visiteur est restée sans réponse",
    waits: "Une demande attend votre accord",
    unknown: "Vérifiez si cette action a eu lieu",
    user: "Compte",
    noContact: "Le visiteur n’a pas encore laissé ses coordonnées.",
    colon: "\u00a0: ",
  },
};

export const NOTICE_PARTS = ["title", "details", "contact", "link"] as const;

/** `title` and `link` never hold text from a visitor or a model, so they need no quoting. */
export type Notice = Record<(typeof NOTICE_PARTS)[number], string> & {
  /** The visitor's email address, to which the team can reply. */
  email: unknown;
};

/** Makes a visitor's text harmless in the medium that carries it. */
export type Quote = (text: string) => string;

export type Compose = (row: OutboxRow, quote: Quote) => Promise<Notice>;

interface Needs {
  gate: Gate;
  inbox: InboxDesk;
  language: keyof typeof WORDS;
  consoleUrl(): string | undefined;
}

/** A value on one line, so that it cannot pass for another part of the notice. */
export function lineOf(value: unknown): string {
  const text = typeof value === "string" ? value : stringifyJson(value);
  const line = text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ").trim();
  return shortened(line, ACTION_LIMITS.noticeValueBytes);
}

function shortened(text: string, maxBytes: number): string {
  const start = prefixOf(text, maxBytes);
  return start === text ? text : `${start}…`;
}

export function wholeText({ title, details, contact, link }: Notice): string {
  return [title, details, contact, link].filter(Boolean).join("\n\n");
}

export function composer({ gate, inbox, language, consoleUrl }: Needs): Compose {
  const words = WORDS[language];

  return async (row, quote) => {
    const { tool: name, waits, account } = causeOf(row);
    const tool = gate.tool(name) ?? { name, builtin: undefined };
    const wording = new Wording(tool, new Language(language), undefined);
    const linesOf = (values: unknown) =>
      Object.entries(Object(values)).map(([key, value]) => {
        const label = quote(lineOf(wording.field("", key, undefined)));
        const choice = tool.builtin && /^(kind|urgency)$/.test(key) && wording.choice(`${value}`);
        return label + words.colon + quote(lineOf(choice || value));
      });

    const { session_id: session, user_id: user } = row;
    const isContact = tool.builtin === "contact" && !waits;
    const [left] = isContact ? [row] : await inbox.contacts(user === null ? { session } : { user });
    const reach = { ...account, ...Object(left && parseJson(left.arguments)) };
    const contact = linesOf(reach);
    if (user !== null) {
      contact.push(words.user + words.colon + quote(lineOf(user)));
    }

    const details = isContact ? [] : linesOf(parseJson(row.arguments));
    const builtinTitle = (words as Record<string, string>)[tool.builtin ?? ""];
    const hasConversation = tool.builtin === "handover";
    const inboxPage = hasConversation
      ? `conversation?session=${session}`
      : `inbox?kind=${tool.builtin}`;
    const otherPage = builtinTitle ? inboxPage : `journal?session=${session}`;
    const base = consoleUrl()?.replace(/\/?$/, "/");
    const [need, queue] =
      waits === "unknown" ? [words.unknown, "unknown"] : [words.waits, "approvals"];
    return {
      title: waits ? need + words.colon + wording.name() : (builtinTitle ?? wording.name()),
      details: shortened(details.join("\n"), ACTION_LIMITS.noticeDetailsBytes),
      contact: contact.join("\n") || words.noContact,
      link: base ? base + (waits ? queue : otherPage) : "",
      email: reach.email,
    };
  };
}
