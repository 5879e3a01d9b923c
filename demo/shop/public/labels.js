// What the chat and the staff console call the shop's tools and their fields.
export const LABELS = {
  book_repair: {
    name: { en: "Workshop booking", fr: "Réservation de l’atelier" },
    fields: { "/at": { en: "When", fr: "Quand" }, "/bicycles": { en: "Bicycles", fr: "Vélos" } },
  },
  cancel_order: { name: { en: "Cancellation", fr: "Annulation" } },
  return_items: {
    name: { en: "Return", fr: "Retour" },
    fields: { "/skus": { en: "What to return", fr: "À retourner" } },
  },
  contact: { name: { en: "Contact details", fr: "Coordonnées" } },
};
