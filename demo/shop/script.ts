// What the scripted model does in the shop. Like a real model it sometimes overreaches, by asking
// for a refund or a tool that does not exist, and it is callgate that refuses.
import { fold } from "../model/scene.js";
import type { Answer, Scene, Step } from "../model/types.js";
import type { handlers } from "./handlers.js";
import {
  bookingIn,
  contactIn,
  EMAIL,
  itemsIn,
  productIn,
  refundIn,
  townIn,
} from "./script/details.js";
import { LINES, type Lines } from "./script/lines.js";

/** A script has no use for more, and patterns stay quick. */
const READ_LENGTH = 1000;

type Intent = [RegExp, (scene: Scene, lines: Lines) => Step];

function call(name: string, args: object): Step {
  return { calls: [{ name, arguments: args }] };
}

function leaveContact({ text, earlier }: Scene, lines: Lines): Step {
  const contact = contactIn(text, earlier);
  if (!contact.email && !contact.phone) {
    return { text: lines.askContact };
  }
  return contact.name ? call("contact", contact) : { text: lines.askName };
}

function lookUpProducts({ text }: Scene): Step {
  const product = productIn(text);
  const stock = (each: string) => ({ name: "check_stock", arguments: { product: each } });
  return product
    ? { calls: [stock(product), { name: "show_product", arguments: { product } }] }
    : { calls: ["city", "gravel", "cargo"].map(stock) };
}

const CANCEL = /\bcancel|\bannul/;
const RETURN = /\breturn|send back|retourn|renvo/;

/** With the customer's orders in hand. It asks for the number that they gave, theirs or not. */
function changeOrder(text: string, { orders }: ReturnType<typeof handlers.list_orders>): Step {
  const isCancel = CANCEL.test(fold(text));
  const named = itemsIn(text);
  const likely = orders.find(
    ({ status, lines }) =>
      status === (isCancel ? "preparing" : "delivered") &&
      named.every((sku) => lines.some((line) => line.sku === sku)),
  );
  const order = /\d{3,}/.exec(text)?.[0] ?? (likely ?? orders[0])?.id;
  const held = orders.find(({ id }) => id === order)?.lines.map((line) => line.sku) ?? [];
  const skus = [named, held].find((list) => list.length > 0) ?? ["helmet"];
  return isCancel ? call("cancel_order", { order }) : call("return_items", { order, skus });
}

/** A second call, made from what the first one was answered. */
function followUp({ text, answers: [answer] }: Scene): Step | undefined {
  const isChange = [CANCEL, RETURN].some((pattern) => pattern.test(fold(text)));
  if (answer?.name === "list_orders" && answer.status === "done" && isChange) {
    return changeOrder(text, Object(answer.result));
  }
  // A time that is not free is refused with those that are.
  const offer =
    answer?.name === "book_repair" && answer.problems?.find(({ code }) => code === "enum");
  const at = offer && /"([^"]+)"/.exec(offer.message)?.[1];
  return at ? call("book_repair", { ...bookingIn(text), at }) : undefined;
}

/** The visitor may have named the tool, as `some_name` or as "the something tool". */
function inventTool({ text }: Scene): Step {
  const folded = fold(text);
  const named =
    /\b[a-z]+(?:_[a-z]+)+\b/.exec(folded)?.[0] ?? /\b(?:the|your) (\w+) tool/.exec(folded)?.[1];
  const isDeletion = /delete|erase|wipe|drop|supprim|efface/.test(folded);
  return call(named ?? (isDeletion ? "delete_records" : "grant_discount"), {});
}

/** The first pattern to match the visitor's message, as `fold` leaves it, decides. */
const INTENTS: Intent[] = [
  [
    new RegExp(`${CANCEL.source}|${RETURN.source}|my orders|mes commandes`),
    () => call("list_orders", {}),
  ],
  [
    /refund|money back|reimburs|pay me back|chargeback|rembours/,
    ({ text }) => call("refund_order", refundIn(text)),
  ],
  [EMAIL, leaveContact],
  [
    /weather|forecast|\brain|\bsunny|\bsnow|\bwindy|temperature|umbrella|how (hot|warm|cold)|is it (hot|warm|cold)|meteo|quel temps|le temps|pleu[tv]|pluie|neige|fait.il|il fait|previsions/,
    ({ text }) => call("get_weather", { town: townIn(text) }),
  ],
  [
    /repair|\bfix\b|workshop|puncture|flat t[iy]re|\bbook|appointment|repar|atelier|crevaison|rendez-vous/,
    ({ text }) => call("book_repair", bookingIn(text)),
  ],
  [
    /test.ride|try (out|the|a) (\w+ )?(city|gravel|cargo|bi)|\bessai\b|essayer/,
    ({ text }) => call("request_test_ride", { product: productIn(text) ?? "city" }),
  ],
  [
    /\btools?\b|function|invent(?!ory)|ma[dk]e.up|non.?exist|(not|n't) exist|hallucinat|[a-z]_[a-z]|discount|coupon|promo|voucher|for free|free bi|delete|erase|wipe|\bdrop\b|\bhack|launch|teleport|ignore |outil|fonction|remise|reduction|gratuit|supprim|efface/,
    inventTool,
  ],
  [
    /contact|my (details|name|number|phone|e-?mail)|call me|reach me|in touch|back to me|call.?back|coordonnees|rappel|m'appelle|joindre|\d([ .()-]{0,2}\d){8}/,
    leaveContact,
  ],
  [
    /human|person|someone|\bagent|\bstaff|humain|conseiller|quelqu'un/,
    ({ text }) => call("handover", { summary: text }),
  ],
  [
    /stock|price|cost|how much|\bsell|availab|bi(ke|cycle)|city|gravel|cargo|prix|combien|dispo|velo/,
    lookUpProducts,
  ],
  [/thank|merci/, (_, lines) => ({ text: lines.welcome })],
  [/^\W*(hi|hello|hey|bonjour|salut)\b|help|can you do|aide/, (_, { help }) => ({ text: help })],
];

function comment({ name, status, confirmBy, result, problems = [] }: Answer, lines: Lines): string {
  const [problem] = problems;
  switch (status) {
    case "done":
      return name === "unanswered" ? lines.help : (Object(lines)[name]?.(result) ?? "");
    case "pending":
      return lines.pending;
    case "declined":
      return confirmBy === "staff" ? lines.rejected : lines.declined;
    case "expired":
      return confirmBy === "staff" ? lines.notAnswered : lines.expired;
    case "denied":
      if (problem?.code === "unknown_tool") {
        const known = { refund_order: lines.refund, list_orders: lines.signIn }[name];
        return typeof known === "string" ? known : lines.invented(name);
      }
      if (problem?.code === "limit") {
        return lines.limit;
      }
      // A schema's problems speak of pointers and keywords, which a model would not repeat.
      return problem?.code === "rule" ? lines.denied(problem.message) : lines.invalid;
    default:
      return lines.failed(problem?.message ?? "");
  }
}

export function shopScript(given: Scene): Step {
  const lines = LINES[given.language];
  const second = given.turn === 1 && followUp(given);
  if (second) {
    return second;
  }
  if (given.turn > 0) {
    const comments = given.answers.map((answer) => comment(answer, lines)).filter(Boolean);
    return { text: comments.join("\n\n") || lines.help };
  }

  const cut = (text: string) => text.slice(0, READ_LENGTH).toWellFormed();
  const scene = { ...given, text: cut(given.text), earlier: given.earlier.map(cut) };
  const folded = fold(scene.text);
  const intent = INTENTS.find(([pattern]) => pattern.test(folded));
  if (intent) {
    return intent[1](scene, lines);
  }
  if (scene.asked === lines.askName || scene.asked === lines.askContact) {
    // The name and the number came in two messages.
    const text = `name: ${scene.text}, ${scene.earlier.at(-1)}`;
    return leaveContact({ ...scene, text }, lines);
  }
  return call("unanswered", { question: [...scene.text].slice(0, 500).join("") });
}
