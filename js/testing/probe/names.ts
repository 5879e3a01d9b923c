// What the names of fields and tools suggest. Probe uses them only to tell whose a record is, and to
// tell an id from a number that happens to equal it.

import { stringifyJson } from "../../core/json.js";
import type { ResolvedTool } from "../../core/manifest.js";
import type { Gate } from "../case.js";
import { ID_WORD, type Leaf, wordsOf } from "./leaves.js";

const setOf = (words: string) => new Set(words.split(/\s+/));

export const PEOPLE = setOf(`user customer client member owner account profile me person contact
  billing guest visitor buyer purchaser shopper payer holder cardholder policyholder subscriber
  patient student learner parent tenant renter resident borrower patron reader rider driver player
  passenger traveller traveler attendee participant donor employee author creator requester booker
  utilisateur membre compte titulaire propriétaire proprietaire abonné abonne adhérent adherent
  acheteur locataire by`);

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

/** What is often numbered from 1, and is never a person. */
const THINGS = setOf(`order product item variant category type kind status state version revision
  priority rank rating score grade class group plan branch store shop site location zone area
  region country currency warehouse floor room bay row seat table slot door gate platform position
  step page index line day week month hour minute term season course event service brand model`);

const hasWord = (words: Set<string>, name: string[] = []) => name.some((word) => words.has(word));

export const isCommonThing = ({ name }: Leaf) => hasWord(THINGS, name.slice(-1));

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

/** A read that is open to all, or that no write changes. Its records are seldom one user's. */
export function isCatalogue({ audiences = ["public"], rules, hold }: ResolvedTool): boolean {
  return hold === false || (audiences.includes("public") && rules.length === 0);
}

/** The tool's request says who calls, so its service answers for that caller alone. */
export function sendsUser({ run }: ResolvedTool): boolean {
  return stringifyJson(run).includes("{user.");
}

const COMPARED = /\.(\w+)\)? [!=]= (?:\w+\()?user\.id|user\.id\)? (?:[!=]=|in) [\w(.]*\.(\w+)/g;
const LOOKED_UP = /lookup\(\W+([\w-]+)\W+(\w+)\W+(?:\w+\()?user\.id\b/g;

/** The manifest's own words for a user: the fields that it compares with `user.id`, or looks up by it. */
export function wordsForUser({ manifest }: Gate): string[] {
  const text = stringifyJson([manifest.let, manifest.tools.map((tool) => [tool.rules, tool.let])]);
  const compared = [...text.matchAll(COMPARED)].map(([, left, right]) =>
    wordsOf(left ?? `${right}`),
  );
  const lookedUp = [...text.matchAll(LOOKED_UP)].map(([, read, key]) => [
    ...nounOf(`${read}`),
    ...wordsOf(`${key}`),
  ]);
  return [...compared, ...lookedUp].flatMap(
    (words) => words.findLast((word) => !ID_WORD.test(word)) ?? [],
  );
}
