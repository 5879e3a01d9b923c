// What the search knows of English and French. Words are written without accents.
import { stemmer as englishStem } from "@orama/stemmers/english";
import { stemmer as frenchStem } from "@orama/stemmers/french";

export interface Language {
  stem(word: string): string;
  /** Words such as "the", which are not indexed. They tell which language a text is in. */
  stopWords: Set<string>;
  /** Stems that any question may have, such as "offer". They rank a passage but are not required. */
  common: Set<string>;
  /** For a stem, those that a site may use for the same thing. */
  synonyms: Map<string, string[]>;
  /** Endings that the stemmer leaves on words of one family, as on "rental" and "remboursons". */
  endings: string[];
  /** Stop words that may stand within one phrase, as in "salle de sport". */
  joiners: Set<string>;
  /** How a visitor asks whether the company has or does something. */
  asksForOffer: RegExp;
}

/** In `synonyms`, a phrase is written as one word, and the words before ">" only lead to the rest. */
function language(
  stem: Language["stem"],
  asksForOffer: RegExp,
  lists: Record<"stopWords" | "common" | "synonyms" | "endings" | "joiners", string>,
): Language {
  const words = (list: string) => list.trim().split(/\s+/);
  const synonyms = new Map<string, string[]>();
  for (const group of lists.synonyms.split(";")) {
    const [from = [], to = from] = group.split(">").map((side) => words(side).map(stem));
    for (const each of new Set([...from, ...to])) {
      synonyms.set(each, [...(synonyms.get(each) ?? []), ...to]);
    }
  }
  return {
    stem,
    stopWords: new Set(words(lists.stopWords)),
    common: new Set(words(lists.common).map(stem)),
    synonyms,
    asksForOffer,
    joiners: new Set(words(lists.joiners)),
    endings: ["", ...words(lists.endings)],
  };
}

const ENGLISH = language(englishStem, /\b(do you|are you|can you|is there|are there)\b/, {
  endings: "al ment eri er ion li",
  joiners: "a an any some out",
  stopWords: `a about all also am an and any are aren as at be been being but by can cannot could d
    did didn do does doesn doing don for from had has hasn have haven having he hello her hey hi his
    how i if in into is isn it its just ll m me might must my no not of on or our please re s shall
    she should so some t than thank thanks that the their them then there these they this those to
    too us ve very was wasn we were what whether which who why will with won would you your yours`,
  common: `able accept actually after again allow already always another anyone anything anywhere along ask
    available back bad before best bring business buy check come company cost currently day
    detail during each else even ever every exactly far fast find get give go goes good got great guy
    happen help here hour idea include info information kind know last leave less let like long look
    lot make many may maybe mean method month more morning most much need new next normally now off
    offer often ok okay one only option other out over own people per place policy possible price
    provide put question quick quickly quite really receive right rule same say see sell send
    service shop someone something soon sort start still store sure take tell thing think time
    today tomorrow tonight try two type under until up use usually want way week when where while
    wonder work wrong year yesterday yet`,
  synonyms: `much expensive cheap > price cost fee charge rate fare tariff; deliver delivery ship
    shipping postage dispatch; moneyback > refund reimburse; sendback > return; exchange swap;
    warranty guarantee; broke > broken damaged faulty defective; parcel package; repair fix mend;
    pay paid payment; creditcard debitcard > visa mastercard amex payment; credit debit > pay;
    howlong > day week; discount coupon promo promotion
    reduction; voucher giftcard giftcertificate; book reserve reservation; change modify amend edit;
    delete remove erase; rent hire rental; whattime > open hours close; weekend > saturday sunday;
    monday tuesday wednesday thursday friday > weekday; hours > monday; hours > saturday;
    where > address located location directions
    street; reach > contact phone telephone call ring tel; mailto > email mail; dog cat > pet animal;
    kid baby toddler > child children; kid > kid; wifi internet; abroad overseas international
    worldwide; pickup collect; login signin; forgot > forgotten lost reset; job career vacancy;
    wheelchair disabled > wheelchair accessible; bike bicycle; luggage baggage; clean wash`,
});

const FRENCH = language(
  // The stemmer expects accents, which visitors leave out, and keeps the plural of "vélos".
  (word) =>
    frenchStem(word.replace(/(?<=..)ees?$/, "e").replace(/(?<=..[^is])s$|(?<=eau|eu)x$/, "")),
  /ez vous\b|\by a t il\b|\bvous \w+ez\b/,
  {
    endings: "on aison ison it i ur e ess ent ant abl ag",
    joiners: "d de des du un une vous aussi",
    stopWords: `a afin ai alors as au aussi aux avais avait avec avez avons bonjour bonsoir c ca car ce
      cela ces cet cette chez comme comment d dans de des dois doit donc dont du elle elles en es est
      et etaient etait etes etre eu faut il ils j je jusqu l la le les leur leurs lui m ma mais me
      merci mes moi mon n ne ni nos notre nous on ont ou par pas peut peuvent peux plait pour pourquoi
      pourrais pourriez pouvez pouvons puis qu que quel quelle quelles quels qui quoi s sa se sera
      serai seront ses si sommes son sont suis sur svp t te ton tres tu un une vos votre vous y`,
    common: `accepter acceptons acheter aide aimerais aller amener an annee apporter apres aujourd
      autorise autre avant avoir besoin bien bon boutique cas chaque cher chercher cherchons chose
      combien compagnie condition connaitre coute deja delai demain demander depuis dire disponible disposez
      donner droit dure duree encore entre envoyer ete exactement existe faire fais faisons fait faites
      fonctionne gerer heure hui information jour laisser longtemps lors lorsque magasin marche meme
      mettre mode mois montant moyen nouveau obtenir passe pendant periode permis personne plus politique
      possibilite possible prend prendre prenez prenons prix proposer proposons quand quelqu quelque
      question recevoir renseignement sans savoir semaine service souhaite sous temps toujours tous
      tout trop trouver type utiliser va vais vendre venir vient veut veux voir voudrais voulons vraiment`,
    synonyms: `combien cher > prix tarif cout frais; livrer livrons livraison expedier expedition envoi;
      retour retourner renvoyer rendre; garantie sav; casse abime endommage defectueux panne; colis
      paquet; paiement payer regler reglement; cartebleue cartebancaire cb credit > bancaire visa mastercard; temps quand > delai;
      liquide especes; reduction remise promo promotion rabais; gratuit offert; annuler resilier;
      modifier changer corriger; supprimer suppression effacer; louer louez louons location; horaire
      ouvert ouverture ouvrir fermer fermeture; quelleheure heure > horaire; horaire > lundi; horaire > samedi;
      weekend > samedi
      dimanche; situe > adresse rue; contacter joindre telephone appeler tel; mailto > email mail
      courriel; chien chat > animal; bebe > enfant; wifi internet; etranger international; retirer
      retrait; garer parking stationnement; oublie perdu; recruter emploi candidature; handicape
      fauteuil pmr; voiture vehicule; valise bagage; essai essayer tester; suivre suivi; inscrire
      inscription; support assistance; rdv > rendezvous; creer creation`,
  },
);

export const LANGUAGES = [ENGLISH, FRENCH];
