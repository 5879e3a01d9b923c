// How a visitor is named on a page, and how to reach them.
import { setImmediate } from "node:timers/promises";
import { MASK } from "../server/journal/entry.js";
import { isEmail } from "../server/journal/needle.js";
import type { Person } from "../server/journal/traces.js";
import type { Kept } from "../server/plugins/kept-call.js";
import { NO_SESSION } from "../server/store/tables.js";
import { type Content, type Html, html } from "./html.js";
import { fields, foreign, objectIn, shownArguments, showValue } from "./parts.js";
import type { StaffView } from "./view.js";

/** A visitor's label is this many characters of their session's id, after its prefix. */
export const SESSION_PREFIX = "ses_";
export const LABEL_LENGTH = 6;

interface Caller {
  user?: string | undefined;
  session?: string | undefined;
}

/** An address that any mail program reads as one recipient, and nothing else. */
const PLAIN_EMAIL = /^[\p{L}\p{N}._+'-]+@[\p{L}\p{N}.-]+$/u;

function personOf({ user, session = "" }: Caller): Person {
  return user === undefined ? { session } : { user };
}

/** While personal data is masked, a user whose id is an email address is named by their session. */
function shownPerson({ member }: StaffView, { user, session }: Caller): Person {
  const isMasked = !member.seesPersonal && (user === MASK || isEmail(user ?? ""));
  return personOf({ user: isMasked && session ? undefined : user, session });
}

/** Who made a call, as a link to what else they did. */
export function callerLink(view: StaffView, caller: Caller): Html {
  const words = view.words.parts;
  if (caller.session === NO_SESSION) {
    return html`${words.erasedPerson}`;
  }
  const person = shownPerson(view, caller);
  const start = SESSION_PREFIX.length;
  const label =
    "user" in person
      ? html`${words.user} <bdi>${person.user}</bdi>`
      : `${words.visitor} ${person.session.slice(start, start + LABEL_LENGTH)}`;
  return html`<a href="${view.link("/journal", person)}">${label}</a>`;
}

/** A journal entry, an inbox item or an approval, which may name a call in a conversation. */
interface CallReference extends Caller {
  callId?: string | undefined;
  seq?: number;
}

/** The id of a call's place in its conversation's page. A browser's report has no id of its own. */
export function anchorOf({ callId, seq }: CallReference): string | undefined {
  return callId ?? (seq === undefined ? undefined : `entry-${seq}`);
}

export function conversationLink(view: StaffView, call: CallReference, text: Content): Html {
  const anchor = anchorOf(call);
  const page = view.link("/conversation", { session: call.session });
  return html`<a href="${anchor ? `${page}#${anchor}` : page}">${text}</a>`;
}

/** Gives a function that links any of `calls` to its conversation, or gives false if none is kept. */
export async function conversationLinks(view: StaffView, calls: CallReference[]) {
  const sessions = calls.map(({ session }) => session);
  const kept = await view.site.desk.conversations.keptAmong(sessions);
  return (call: CallReference, text = view.words.conversation.title): Content =>
    kept.has(call.session ?? "") && conversationLink(view, call, text);
}

export function eraseLink(view: StaffView, caller: Caller): string {
  return view.link("/journal/erase", shownPerson(view, caller));
}

function addressOf(name: string, value: unknown): string | undefined {
  const text = typeof value === "string" ? value.trim() : "";
  if (name === "email" && PLAIN_EMAIL.test(text)) {
    return `mailto:${encodeURIComponent(text).replace("%40", "@")}`;
  }
  // "+33 (0)6" shows a zero that is not dialled from abroad.
  const number = text.replace(/(?<=\+.*)\(0\)/, "").replace(/[\s()./\p{Pd}]/gu, "");
  return name === "phone" && /^\+?\d{6,17}$/.test(number) ? `tel:${number}` : undefined;
}

/** A built-in's arguments, with translated labels. A manifest's own schema may add untranslated ones. */
export function builtinDetails(view: StaffView, members: [string, unknown][]): Content {
  const { labels, requestKinds } = view.words.inbox;
  const worded = (table: Record<string, string>, key: unknown) =>
    typeof key === "string" && Object.hasOwn(table, key) ? table[key] : undefined;
  const pairs = members.map(([name, value]): [Content, Content] => {
    const shown = (name === "kind" && worded(requestKinds, value)) || showValue(view, value);
    const address = addressOf(name, value);
    return [
      worded(labels, name) ?? foreign(name),
      address ? html`<a href="${address}">${shown}</a>` : shown,
    ];
  });
  return pairs.length > 0 && fields(pairs);
}

/** With `isReadable` nothing is masked, and the caller must have journaled the reading. */
export function contactInset(
  view: StaffView,
  contact: Kept | undefined,
  isReadable = false,
): Content {
  const args = contact && objectIn(isReadable ? contact.arguments : shownArguments(view, contact));
  return (
    args &&
    html`<section class="inset">
      <h3>${view.words.inbox.items.contact}</h3>${builtinDetails(view, Object.entries(args))}
    </section>`
  );
}

/** The latest contact details of each caller, where they left some. */
export async function contactsOf(
  view: StaffView,
  callers: Caller[],
): Promise<(Kept | undefined)[]> {
  const contacts: (Kept | undefined)[] = [];
  for (const caller of callers) {
    contacts.push((await view.site.desk.inbox.contacts(personOf(caller)))[0]);
    await setImmediate();
  }
  return contacts;
}
