// Who an erasure request may be about. One person is often several visitors, one for each browser,
// and an address also turns up in other people's calls, so staff tick or untick each.
import type { Desk } from "../server/desk.js";
import { addressNeedle, isEmail, type Needle } from "../server/journal/needle.js";
import type { Person, StoredCounts, Trace } from "../server/journal/traces.js";
import type { Kept } from "../server/plugins/kept-call.js";
import type { AnswerRow } from "../server/store/tables.js";
import { CONSOLE_LIMITS } from "./limits.js";
import { objectIn } from "./parts.js";

/** The names of an argument in which people give their own address. `recipientEmail` is not one. */
const OWN_ADDRESS = /^(customer|contact|user)?_?(e_?mail|(tele)?phone|mobile)_?(address|number)?$/i;

export interface Candidate {
  person: Person;
  stored: StoredCounts;
  contact: Kept | undefined;
  /** Whether the address looks like their own, and not like someone else's that they came across. */
  isLikely: boolean;
  /** The words around the address, in the first few of their records that hold it. */
  excerpts: string[];
}

export interface Findings {
  /** The likely ones first. */
  candidates: Candidate[];
  /** How many unlikely ones are not listed. */
  unlisted: number;
  /** The rows, of any table, that hold an address. */
  mentions: number;
  /** The published answers that hold one. */
  answers: AnswerRow[];
}

export function keyOf(person: Person): string {
  return "user" in person ? `user:${person.user}` : `session:${person.session}`;
}

function valuesOf(contacts: Kept[], name: "email" | "phone"): string[] {
  const values = contacts.map((contact) => objectIn(contact.arguments)?.[name]);
  return values.filter((value) => typeof value === "string").map((value) => value.trim());
}

function ownAddressesIn(args = ""): string[] {
  const members = Object.entries(objectIn(args) ?? {});
  return members.flatMap(([name, value]) => (OWN_ADDRESS.test(name) ? String(value) : []));
}

function needlesOf(addresses: string[]): Needle[] {
  const distinct = [...new Set(addresses.map((address) => address.toLowerCase()))];
  return distinct.slice(0, CONSOLE_LIMITS.addresses).flatMap((text) => addressNeedle(text) ?? []);
}

/** A person's contact details or, if they left none, the one email address that they gave a tool. */
export async function addressesOf({ inbox, journal }: Desk, person: Person): Promise<string[]> {
  const contacts = await inbox.contacts(person);
  const own = "user" in person && isEmail(person.user) ? [person.user] : [];
  const left = [...own, ...valuesOf(contacts, "email"), ...valuesOf(contacts, "phone")];
  if (left.length > 0) {
    return left;
  }
  const { entries } = await journal.page({ ...person, personal: true });
  const texts = entries.flatMap((entry) => ownAddressesIn(entry.arguments));
  const emails = new Set(texts.filter(isEmail).map((text) => text.toLowerCase()));
  return emails.size === 1 ? [...emails] : [];
}

/** An address, and the others that were left with it: another browser may have given only those. */
export async function withLinkedAddresses({ inbox }: Desk, address: string): Promise<string[]> {
  const contacts = await inbox.contactsHolding(needlesOf([address]));
  const isSame = (text: string) => addressNeedle(address)?.isIn(text) ?? false;
  const own = contacts.filter((contact) =>
    [...valuesOf([contact], "email"), ...valuesOf([contact], "phone")].some(isSame),
  );
  return [address, ...valuesOf(own, "email"), ...valuesOf(own, "phone")];
}

/**
 * Whether a visitor gave the address as their own. One who only mentions it may mean a friend, and
 * a signed-in user who gives it to a tool may be inviting one, or be staff.
 */
function isGivenAsOwn({ gate }: Desk, person: Person, { call }: Trace, isSought: Needle["isIn"]) {
  const builtin = gate.tool(call?.tool ?? "")?.builtin;
  const isOwn = builtin === "verify" ? call?.isDone : builtin === "contact" || "session" in person;
  return isOwn === true && ownAddressesIn(call?.arguments).some(isSought);
}

async function ownersOf(desk: Desk, needles: Needle[], isSought: Needle["isIn"]) {
  const owners = new Map<string, { person: Person; gave: boolean; excerpts: Set<string> }>();
  const people = new Map<string, Person>();
  let mentions = 0;
  for await (const trace of desk.journal.traces(needles)) {
    mentions++;
    const { owner } = trace;
    if (owner) {
      const person =
        people.get(keyOf(owner)) ??
        ("session" in owner ? await desk.journal.personOfSession(owner.session) : owner);
      people.set(keyOf(owner), person);
      const found = owners.get(keyOf(person)) ?? { person, gave: false, excerpts: new Set() };
      owners.set(keyOf(person), found);
      found.gave ||= isGivenAsOwn(desk, person, trace, isSought);
      if (found.excerpts.size < CONSOLE_LIMITS.excerpts) {
        found.excerpts.add(trace.excerpt);
      }
    }
  }
  return { owners: [...owners.values()], mentions };
}

export async function candidateOf(desk: Desk, person: Person): Promise<Candidate> {
  const [contact] = await desk.inbox.contacts(person);
  return {
    person,
    contact,
    stored: await desk.journal.countStored(person),
    isLikely: true,
    excerpts: [],
  };
}

/** The visitors whose records hold one of the addresses. */
export async function findCandidates(desk: Desk, addresses: string[]): Promise<Findings> {
  const needles = needlesOf(addresses);
  const isSought = (text: string) => needles.some((needle) => needle.isIn(text));
  const { owners, mentions } = await ownersOf(desk, needles, isSought);
  const likely: Candidate[] = [];
  const others: Candidate[] = [];

  for (const { person, gave, excerpts } of owners) {
    const emails = gave ? valuesOf(await desk.inbox.contacts(person), "email") : [];
    const isOwn = gave && (emails.length === 0 || emails.some(isSought));
    if (isOwn || ("user" in person && isSought(person.user))) {
      likely.push(await candidateOf(desk, person));
    } else if (others.length < CONSOLE_LIMITS.pageItems) {
      others.push({
        ...(await candidateOf(desk, person)),
        isLikely: false,
        excerpts: [...excerpts],
      });
    }
  }
  const candidates = [...likely, ...others];
  const published = await desk.answers.list();
  const answers = published.filter(({ question, answer }) => isSought(`${question}\n${answer}`));
  return { candidates, unlisted: owners.length - candidates.length, mentions, answers };
}
