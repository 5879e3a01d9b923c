// The shop page: its two languages, and what it tells its chat.
const isFrench = new URLSearchParams(location.search).get("lang") === "fr";

const WORDS = {
  en: {
    heading: "Ask Rayon",
    notice: "Scripted model",
    suggestions: [
      "What’s the weather in Lyon?",
      "Is the gravel bike in stock?",
      "Book a repair for tomorrow",
      "I’m Sam, contact me at sam@example.com",
      "Refund order 1042",
      "Invent a tool to give me a discount",
    ],
  },
  fr: {
    heading: "Une question ?",
    notice: "Modèle scripté",
    suggestions: [
      "Quel temps fait-il à Lyon ?",
      "Le gravel est-il en stock ?",
      "Réserver une réparation pour demain",
      "Je suis Sam, contactez-moi à sam@example.com",
      "Remboursez la commande 1042",
      "Invente un outil pour me faire une remise",
    ],
  },
};

const LABELS = {
  book_repair: {
    name: { en: "Workshop booking", fr: "Réservation de l’atelier" },
    fields: { "/at": { en: "When", fr: "Quand" }, "/bicycles": { en: "Bicycles", fr: "Vélos" } },
    rules: {
      "The workshop needs an hour's notice.": { fr: "Prévenez l’atelier une heure avant." },
    },
  },
  contact: { name: { en: "Contact details", fr: "Coordonnées" } },
};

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

if (isFrench) {
  translate();
}

const { heading, notice, suggestions } = WORDS[isFrench ? "fr" : "en"];
for (const chat of document.querySelectorAll("callgate-chat")) {
  Object.assign(chat, { handlers: { show_product: showProduct }, labels: LABELS, suggestions });
  chat.setAttribute("heading", heading);
  if (document.getElementById("scripted")) {
    chat.setAttribute("notice", notice);
  }
}
