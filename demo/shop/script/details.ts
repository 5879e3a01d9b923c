// Picks a call's arguments out of what the visitor wrote.
import { fold } from "../../model/scene.js";
import type { Product } from "../handlers.js";

const HOME_TOWN = "Lyon";

export const EMAIL = /[\p{L}\d._%+-]{1,64}@[\p{L}\d-]+(\.[\p{L}\d-]+)*/u;
const PHONE = /\+?\(?\d([ .()-]{0,2}\d){6,14}/;

/** Words that may stand beside a name or a town, and are never part of one. */
const FILLER = new Set(
  `a about actually afternoon am an and are at back bike by call can contact could cycling details
  do does e-mail email evening for forecast get good have hello here here's hey hi how how's i i'd
  i'll i'm in interested is it it's its just leave leaving let like looking me mail morning my name
  next now number of ok on or out outside phone please rain raining reach reachable ride riding
  right save send sunny take tell temperature thank thanks that the there this to today tomorrow
  tonight touch us want we weather week weekend what what's will with would yes you your
  adresse appelez appelez-moi au aujourd'hui avec bonjour c'est ce cette contactez contactez-moi
  coordonnees courriel dehors demain en est est-ce et faire fait-il il interesse interessee j'aimerais
  je joignable maintenant merci mes meteo moi mon nom numero ou pleut-il pour pouvez-vous quel quelle
  rappelez-moi s'il salut semaine soir stp svp tel telephone temps un une va-t-il velo voici vous`.split(
    /\s+/,
  ),
);

const WORDS = String.raw`(\p{L}[\p{L}'’-]*(?: \p{L}[\p{L}'’-]*){0,3})`;
const AFTER_INTRODUCTION = new RegExp(
  String.raw`(?:name(?: is|['’]s| ?:)?|\bi['’]?m|\bi am|this is|it['’]s|m['’]appelle|je suis|c['’]est|\bnom(?: est| ?:)) ?(?<=[ :])(?=${WORDS})`,
  "giu",
);
const AFTER_PREPOSITION = new RegExp(
  `(?<=^| )(?:in|at|for|near|around|à|a|sur|pour|de) (?=${WORDS})`,
  "giu",
);
const CAPITALISED = /(?<![\p{L}'’-])(?=(\p{Lu}[\p{L}'’-]*(?: \p{Lu}[\p{L}'’-]*){0,3}))/gu;

/** The first match of `pattern` that starts with a word of its own, up to the next filler. */
function wordsAt(text: string, pattern: RegExp): string | undefined {
  for (const [, match = ""] of text.matchAll(pattern)) {
    const words = match.split(" ");
    const end = words.findIndex((word) => FILLER.has(fold(word)));
    if (end !== 0) {
      return capitalise(words.slice(0, end < 0 ? undefined : end).join(" "));
    }
  }
  return undefined;
}

function capitalise(words: string): string {
  const isPlain = words === words.toLowerCase();
  return isPlain ? words.replace(/(?<=^|[ -])\p{L}/gu, (letter) => letter.toUpperCase()) : words;
}

export function townIn(text: string): string {
  return wordsAt(text, AFTER_PREPOSITION) ?? wordsAt(text, CAPITALISED) ?? HOME_TOWN;
}

export interface Contact {
  name: string | undefined;
  email: string | undefined;
  phone: string | undefined;
}

/** `earlier` messages may hold an introduction that this one lacks. */
export function contactIn(text: string, earlier: string[] = []): Contact {
  const email = EMAIL.exec(text)?.[0];
  const rest = text.replace(EMAIL, ",");
  const name =
    wordsAt(rest, AFTER_INTRODUCTION) ??
    wordsAt(rest, CAPITALISED) ??
    wordsAt(earlier.slice(-2).join(". "), AFTER_INTRODUCTION) ??
    (email && capitalise(email.replace(/@.*/, "").replace(/[._+-]+/g, " ")));
  return { name, email, phone: PHONE.exec(rest)?.[0] };
}

export function productIn(text: string): Product | undefined {
  const word = /\b(city|ville|gravel|cargo)\b/.exec(fold(text))?.[0];
  return word === "ville" ? "city" : (word as Product | undefined);
}

export function refundIn(text: string): { order: string; amount: number } {
  const [, before, after] =
    /[€$£] ?(\d+(?:[.,]\d\d?)?)|(\d+(?:[.,]\d\d?)?) ?(?:€|eur)/i.exec(text) ?? [];
  const order = /(?:order|commande)\D{0,12}?([A-Z]*-?\d+)/i.exec(text)?.[1] ?? "1042";
  return { order, amount: Number((before ?? after ?? "120").replace(",", ".")) };
}

const ITEM_WORDS = {
  helmet: /helmet|casque/,
  lock: /lock|antivol/,
  lights: /light|eclairage|lampe/,
  seat: /seat|siege/,
  gravel: /gravel/,
};

export function itemsIn(text: string): string[] {
  return Object.entries(ITEM_WORDS).flatMap(([sku, words]) => (words.test(fold(text)) ? sku : []));
}

const COUNTS = ["one un", "two deux", "three trois", "four quatre", "five cinq", "six six"];

/** Tomorrow at ten, unless the visitor named another hour, today or yesterday. */
export function bookingIn(text: string): { at: string; bicycles: number } {
  const folded = fold(text);
  const count = /(\w+) (?:bikes|bicycles|velos)/.exec(folded)?.[1] ?? "1";
  const spelt = COUNTS.findIndex((words) => words.split(" ").includes(count)) + 1;
  const [, hour = "10", unit] = /\b(\d\d?) ?(am|pm|h|:00)/.exec(folded) ?? [];
  const daysAhead = /yesterday|\bhier/.test(folded) ? -1 : Number(!/today|aujourd/.test(folded));

  const at = new Date();
  at.setDate(at.getDate() + daysAhead);
  at.setHours(unit === "pm" ? (Number(hour) % 12) + 12 : Number(hour), 0, 0, 0);
  return { at: at.toISOString().replace(".000", ""), bicycles: Number(count) || spelt || 1 };
}
