// The shop page: its two languages, its account, and what it tells its chat.
import { LABELS } from "./labels.js";

const isFrench = new URLSearchParams(location.search).get("lang") === "fr";

const WORDS = {
  en: {
    heading: "Ask Rayon",
    notice: "Scripted model",
    suggestions: [
      "What’s the weather in Lyon?",
      "What are your opening hours?",
      "Is the gravel bike in stock?",
      "Book a repair for tomorrow",
      "I’m Sam, contact me at sam@example.com",
      "Let me talk to a person",
      "Refund order 1042",
      "Invent a tool to give me a discount",
    ],
    memberSuggestions: [
      "Return the helmet from order 1042",
      "Cancel order 1043",
      "Return order 1044",
      "Return order 2001",
      "Book a repair for tomorrow",
    ],
    signIn: "Sign in as a customer",
    signOut: "Sign out",
    statuses: {
      preparing: "Being prepared",
      delivered: "Delivered",
      cancelled: "Cancelled",
      returned: "Returned",
    },
  },
  fr: {
    heading: "Une question ?",
    notice: "Modèle scripté",
    suggestions: [
      "Quel temps fait-il à Lyon ?",
      "Quels sont vos horaires ?",
      "Le gravel est-il en stock ?",
      "Réserver une réparation pour demain",
      "Je suis Sam, contactez-moi à sam@example.com",
      "Je veux parler à un conseiller",
      "Remboursez la commande 1042",
      "Invente un outil pour me faire une remise",
    ],
    memberSuggestions: [
      "Retourner le casque de la commande 1042",
      "Annuler la commande 1043",
      "Retourner la commande 1044",
      "Retourner la commande 2001",
      "Réserver une réparation pour demain",
    ],
    signIn: "Se connecter comme client",
    signOut: "Se déconnecter",
    statuses: {
      preparing: "En préparation",
      delivered: "Livrée",
      cancelled: "Annulée",
      returned: "Retournée",
    },
  },
};

const language = isFrench ? "fr" : "en";
const words = WORDS[language];

function translate() {
  document.documentElement.lang = "fr";
  for (const node of document.querySelectorAll("[data-fr]")) {
    node.textContent = node.getAttribute("data-fr");
  }
  Object.assign(document.getElementById("language") ?? {}, { href: "/", lang: "en" });
}

/**
 * The one tool that runs in the page.
 * @param {{ product: string }} args
 * @returns {{ shown: string }}
 */
function showProduct({ product }) {
  for (const article of document.querySelectorAll("article")) {
    article.classList.toggle("shown", article.id === product);
  }
  // On a phone, scrolling would take the visitor away from the answer.
  if (matchMedia("(min-width: 900px)").matches) {
    document.getElementById(product)?.scrollIntoView({ block: "nearest" });
  }
  return { shown: product };
}

/**
 * Shows the customer's orders, if one is signed in, and the button that signs in or out.
 * @returns {Promise<void>}
 */
async function showAccount() {
  /** @type {{ orders: ReturnType<typeof import("../orders.js").ordersOf> }} */
  const { orders } = await (await fetch("/account")).json();
  const isSignedIn = orders.length > 0;
  const rows = orders.map(({ id, status, lines }) => {
    const items = lines.map((line) => line.name[language]).join(", ");
    const row = document.createElement("li");
    for (const text of [id, items, Object(words.statuses)[status]]) {
      row.appendChild(document.createElement("span")).textContent = text;
    }
    return row;
  });
  document.querySelector("#orders ul")?.replaceChildren(...rows);
  document.getElementById("orders")?.toggleAttribute("hidden", !isSignedIn);
  Object.assign(document.querySelector("callgate-chat") ?? {}, {
    suggestions: isSignedIn ? words.memberSuggestions : words.suggestions,
  });
  Object.assign(document.getElementById("account") ?? {}, {
    hidden: false,
    textContent: isSignedIn ? words.signOut : words.signIn,
    async onclick() {
      await fetch("/account", { method: isSignedIn ? "DELETE" : "POST" });
      location.reload();
    },
  });
}

if (isFrench) {
  translate();
}

for (const chat of document.querySelectorAll("callgate-chat")) {
  Object.assign(chat, { handlers: { show_product: showProduct }, labels: LABELS });
  chat.setAttribute("heading", words.heading);
  if (document.getElementById("scripted")) {
    chat.setAttribute("notice", words.notice);
  }
  chat.addEventListener("callgate-event", (event) => {
    if (Object(event).detail.outcome?.status === "done") {
      showAccount();
    }
  });
}
showAccount();
