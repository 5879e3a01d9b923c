// What the names of fields and tools suggest. Probe uses them only to tell whose a record is, and to
// tell an id from a number that happens to equal it.

import { stringifyJson } from "../../core/json.js";
import type { ResolvedTool } from "../../core/manifest.js";
import type { Gate } from "../case.js";
import { type Leaf, wordsOf } from "./leaves.js";

const setOf = (words: string) => new Set(words.split(/\s+/));

export const PEOPLE = setOf(`user customer client member owner account profile me person contact
  billing guest visitor buyer purchaser shopper payer holder cardholder policyholder subscriber
  patient student learner parent tenant renter resident borrower patron reader rider driver player
  passenger traveller traveler attendee participant donor employee author creator requester booker
  utilisateur membre compte titulaire propriétaire proprietaire abonné abonne adhérent adherent
  acheteur locataire`);

/** Colleagues share these, so they say whose a record is only where no person is named in it. */
export const GROUPS = setOf(
  "org organisation organization company team household family workspace",
);

const PAYMENT = setOf("card payment wallet iban carte paiement");
const INTEREST = setOf(
  "favourite favorite favori wishlist wish cart basket viewed watchlist liked",
);
const DESTINATION = setOf("to recipient destination payee beneficiary target");
const MONEY = setOf("amount refund price total credit fee due cost montant remboursement");
const FILLER = setOf("get find fetch load read lookup look up list show my own detail info record");

/** Words that end as a person's role does, such as `hirer` or `lessee`, and those that are no role. */
const ROLE = /(er|or|ee|ist|ant|eur)$/;
const NO_ROLE =
  setOf(`order floor door corridor sector color tower center locker voucher offer transfer
  meter counter quarter semester chapter folder container trailer scooter variant restaurant list`);

/** Its key may well mean a person: `hirer_id`, `placed_by` or `shared_with`. */
export function isRole({ name }: Leaf): boolean {
  const last = name.at(-1) ?? "";
  return (
    (ROLE.test(last) && !NO_ROLE.has(last)) ||
    /\bby$|(ed|belong) (to|for|with)$/.test(name.join(" "))
  );
}

const hasWord = (words: Set<string>, name: string[] = []) => name.some((word) => words.has(word));

/** A means of payment, which a twin shares with the user. */
export const isPayment = ({ name, list }: Leaf) => hasWord(PAYMENT, [...name, ...(list ?? [])]);

/** In a list of things that the user likes, and does not own. */
export const isInterest = ({ list }: Leaf) => hasWord(INTEREST, list);

/** Where something is sent, which may well be somebody else's. */
export const isDestination = ({ name }: Leaf) => hasWord(DESTINATION, name);

export const isMoney = (key: string) => hasWord(MONEY, wordsOf(key));

/** What a tool is about: `["order"]` for `get_order_details` and `findOrderById`. */
export function nounOf(tool: string): string[] {
  const words = wordsOf(tool);
  const end = words.includes("by") ? words.indexOf("by") : undefined;
  return words.slice(0, end).filter((word) => !FILLER.has(word));
}

/** The tool's request says who calls, so its service answers for that caller alone. */
export function sendsUser({ run }: ResolvedTool): boolean {
  return stringifyJson(run).includes("{user.");
}

/** The last words of the fields that any of the manifest's expressions compares with the user. */
export function comparedWithUser(gate: Gate): string[] {
  const text = stringifyJson(gate.manifest.tools.map((tool) => [tool.rules, tool.let]));
  const compared = /\.(\w+)\)? [!=]= (?:\w+\()?user\.id|user\.id\)? (?:[!=]=|in) [\w(.]*\.(\w+)/g;
  return [...text.matchAll(compared)].flatMap(([, left, right]) =>
    wordsOf(left ?? right ?? "")
      .filter((word) => word !== "id")
      .slice(-1),
  );
}
