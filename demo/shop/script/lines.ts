// What the scripted model says.
import type { Language } from "../../model/types.js";
import type { handlers } from "../handlers.js";

type ResultOf<Name extends keyof typeof handlers> = ReturnType<(typeof handlers)[Name]>;

const FRENCH_SKIES = { sunny: "du soleil", cloudy: "des nuages", showery: "des averses" };

const en = {
  help:
    "I am a scripted model, so I only know a few things. Ask me about **the weather**, " +
    "**our bicycles**, **a repair** or **a test ride**, or leave your **contact details**. " +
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
  failed: (reason: string) => `That did not work. ${reason}`,

  get_weather: ({ town, sky, celsius }: ResultOf<"get_weather">) =>
    `The sample forecast for **${town}** is ${sky} weather and ${celsius} °C. ` +
    (sky === "showery" ? "Take a jacket." : "A good day for a ride."),
  check_stock: ({ name, price, units }: ResultOf<"check_stock">) =>
    `The **${name}** costs €${price.toLocaleString("en")}` +
    (units > 0 ? `, and we have ${units} in stock.` : ", but it is out of stock."),
  book_repair: () => "The workshop is booked. I never saw your phone number.",
  request_test_ride: ({ name }: ResultOf<"request_test_ride">) =>
    `The staff said yes: a **${name}** is waiting for you.`,
  contact: () => "Thank you. The team has your details and will be in touch.",
  handover: () => "I have passed this on to the team. Leave your details so that they can answer.",
};

const fr: typeof en = {
  help:
    "Je suis un modèle scripté et ne sais que peu de choses. Parlez-moi de **la météo**, de " +
    "**nos vélos**, d’**une réparation** ou d’**un essai**, ou laissez vos **coordonnées**. " +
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
  failed: () => "Cela n’a pas fonctionné.",

  get_weather: ({ town, sky = "sunny", celsius }) =>
    `La météo d’exemple annonce ${FRENCH_SKIES[sky]} et ${celsius} °C à **${town}**. ` +
    (sky === "showery" ? "Prenez une veste." : "Une belle journée pour rouler."),
  check_stock: ({ name, price, units }) =>
    `Le **${name}** coûte ${price.toLocaleString("fr")} €` +
    (units > 0 ? `, et il nous en reste ${units}.` : ", mais il est épuisé."),
  book_repair: () => "L’atelier est réservé. Je n’ai jamais vu votre numéro de téléphone.",
  request_test_ride: ({ name }) => `L’équipe est d’accord : un **${name}** vous attend.`,
  contact: () => "Merci. L’équipe a vos coordonnées et reviendra vers vous.",
  handover: () => "J’ai transmis à l’équipe. Laissez vos coordonnées pour qu’elle vous réponde.",
};

export type Lines = typeof en;

export const LINES: Record<Language, Lines> = { en, fr };
