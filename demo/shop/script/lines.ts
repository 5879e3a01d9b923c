// What the scripted model says.
import type { Language } from "../../model/types.js";
import type { handlers } from "../handlers.js";

type ResultOf<Name extends keyof typeof handlers> = ReturnType<(typeof handlers)[Name]>;

type Handover = { reachable?: boolean } | null;

const FRENCH_SKIES = { sunny: "du soleil", cloudy: "des nuages", showery: "des averses" };

function euros(amount: number, language: Language): string {
  return amount.toLocaleString(language, { style: "currency", currency: "EUR" });
}

const en = {
  help:
    "I am a scripted model, so I only know a few things. Ask me about **the weather**, " +
    "**our bicycles**, **a repair** or **a test ride**, or leave your **contact details**. " +
    "Once signed in, you can **cancel** or **return** an order. " +
    "You can also ask for **a refund** or **a discount**, and watch me be refused.",
  welcome: "You're welcome. Enjoy the ride!",
  askContact: "Gladly. What is your name, and your email address or phone number?",
  askName: "Thank you. What name shall I put with that number?",
  refund: "I tried to refund that order and was refused: only our staff can make refunds.",
  invented: (name: string) => `I made up a tool, \`${name}\`, and it was refused. Nothing ran.`,
  denied: (reason: string) => `That was refused. ${reason}`,
  invalid: "That was refused: some details are not ones the shop accepts. Could you change them?",
  pending: "I have asked the staff. Their answer will appear here.",
  declined: "All right, that will not go ahead.",
  rejected: "I'm sorry: our team did not agree to that.",
  expired:
    "That was not confirmed in time, so nothing was done. Ask me again if you still want it.",
  notAnswered: "Our team did not answer in time, so nothing was done.",
  limit: "You have reached the shop's limit for that. Please come back later, or contact the team.",
  signIn: "Please sign in first, at the top of the page, so that I can see your orders.",
  failed: (reason: string) => `That did not work. ${reason}`,

  get_weather: ({ town, sky, celsius }: ResultOf<"get_weather">) =>
    `The sample forecast for **${town}** is ${sky} weather and ${celsius} °C. ` +
    (sky === "showery" ? "Take a jacket." : "A good day for a ride."),
  check_stock: ({ name, price, units }: ResultOf<"check_stock">) =>
    `The **${name}** costs €${price.toLocaleString("en")}` +
    (units > 0 ? `, and we have ${units} in stock.` : ", but it is out of stock."),
  list_orders: ({ orders }: ResultOf<"list_orders">) =>
    `Your orders are ${orders.map(({ id }) => `**${id}**`).join(", ")}.`,
  cancel_order: ({ refund }: ResultOf<"cancel_order">) =>
    `The order is cancelled, and **${euros(refund, "en")}** is on its way back to you.`,
  return_items: ({ refund }: ResultOf<"return_items">) =>
    `The return is recorded, and **${euros(refund, "en")}** is on its way back to you.`,
  book_repair: () => "The workshop is booked. I never saw your phone number.",
  request_test_ride: ({ name }: ResultOf<"request_test_ride">) =>
    `The staff said yes: a **${name}** is waiting for you.`,
  contact: () => "Thank you. The team has your details and will be in touch.",
  handover: (result?: Handover) =>
    "I have passed this on to the team, who will answer here. In this sample the team is you: " +
    "open the inbox of the staff console." +
    (result?.reachable ? "" : " In case you leave, what are your name and email address?"),
};

const fr: typeof en = {
  help:
    "Je suis un modèle scripté et ne sais que peu de choses. Parlez-moi de **la météo**, de " +
    "**nos vélos**, d’**une réparation** ou d’**un essai**, ou laissez vos **coordonnées**. " +
    "Après connexion, vous pouvez **annuler** ou **retourner** une commande. " +
    "Vous pouvez aussi demander **un remboursement** ou **une remise**, et me voir essuyer un refus.",
  welcome: "Avec plaisir. Bonne route !",
  askContact: "Volontiers. Quels sont votre nom et votre adresse e-mail ou votre téléphone ?",
  askName: "Merci. À quel nom dois-je noter ce numéro ?",
  refund: "J’ai tenté ce remboursement, et il a été refusé : seule notre équipe peut en faire.",
  invented: (name) => `J’ai inventé un outil, \`${name}\`, et il a été refusé. Rien n’a été fait.`,
  denied: () => "Cette demande a été refusée : elle sort des règles de la boutique.",
  invalid:
    "Cette demande a été refusée\u00a0: certaines informations ne conviennent pas. Pouvez-vous les modifier\u00a0?",
  pending: "J’ai posé la question à l’équipe. Sa réponse s’affichera ici.",
  declined: "Entendu, cela ne se fera pas.",
  rejected: "Je suis désolé\u00a0: notre équipe n’a pas donné son accord.",
  expired: "Faute de confirmation à temps, rien n’a été fait. Redemandez-le-moi si besoin.",
  notAnswered: "Notre équipe n’a pas répondu à temps, et rien n’a été fait.",
  limit: "Vous avez atteint la limite de la boutique. Revenez plus tard, ou contactez l’équipe.",
  signIn: "Connectez-vous d’abord, en haut de la page, pour que je voie vos commandes.",
  failed: () => "Cela n’a pas fonctionné.",

  get_weather: ({ town, sky = "sunny", celsius }) =>
    `La météo d’exemple annonce ${FRENCH_SKIES[sky]} et ${celsius} °C à **${town}**. ` +
    (sky === "showery" ? "Prenez une veste." : "Une belle journée pour rouler."),
  check_stock: ({ name, price, units }) =>
    `Le **${name}** coûte ${price.toLocaleString("fr")} €` +
    (units > 0 ? `, et il nous en reste ${units}.` : ", mais il est épuisé."),
  list_orders: ({ orders }) =>
    `Voici vos commandes\u00a0: ${orders.map(({ id }) => `**${id}**`).join(", ")}.`,
  cancel_order: ({ refund }) =>
    `La commande est annulée, et **${euros(refund, "fr")}** vous seront remboursés.`,
  return_items: ({ refund }) =>
    `Le retour est enregistré, et **${euros(refund, "fr")}** vous seront remboursés.`,
  book_repair: () => "L’atelier est réservé. Je n’ai jamais vu votre numéro de téléphone.",
  request_test_ride: ({ name }) => `L’équipe est d’accord : un **${name}** vous attend.`,
  contact: () => "Merci. L’équipe a vos coordonnées et reviendra vers vous.",
  handover: (result) =>
    "J’ai transmis à l’équipe, qui vous répondra ici. Dans cet exemple, l’équipe, c’est vous\u00a0: " +
    "ouvrez les demandes de la console." +
    (result?.reachable
      ? ""
      : " Au cas où vous partiriez, quels sont vos nom et adresse e-mail\u00a0?"),
};

export type Lines = typeof en;

export const LINES: Record<Language, Lines> = { en, fr };
