pages:
  permis: |
    # Permis B
    ## Inscription
    Apportez une pièce d'identité, un justificatif de domicile et deux photos. L'inscription est possible dès 17 ans.
    ## Forfaits
    Le forfait de 20 heures coûte 1 190 €. L'heure supplémentaire est à 52 €.
    ## Boîte automatique
    Treize heures suffisent. Une formation de sept heures permet ensuite de passer en boîte manuelle.
    ## Conduite accompagnée
    Dès 15 ans, avec un accompagnateur titulaire du permis depuis cinq ans. Il faut parcourir 3 000 km.
    ## Code de la route
    Les séances ont lieu en salle le mercredi et le samedi. Vous révisez aussi en ligne, sans limite.
  pratique: |
    # En pratique
    ## Annuler une leçon
    Prévenez-nous 48 heures à l'avance, sinon la leçon est due, sauf certificat médical.
    ## Financement
    Nous sommes éligibles au CPF et au permis à un euro par jour. Vous pouvez régler en quatre fois.
    ## Examen
    Nous vous présentons à l'examen sous trois semaines environ. En cas d'échec, comptez un mois pour le repasser.
    ## Agence
    Le bureau, 3 place Carnot, vous accueille du lundi au vendredi de 14 h à 19 h. Les moniteurs viennent vous chercher au lycée.
answered:
  Quels documents faut-il pour s'inscrire ?: Inscription
  À partir de quel âge peut-on s'inscrire ?: Inscription
  Combien coûte une heure supplémentaire ?: Forfaits
  Proposez-vous le permis en boîte automatique ?: Boîte
  Mon fils a 15 ans, peut-il faire la conduite accompagnée ?: Conduite
  Peut-on réviser le code en ligne ?: Code
  Je suis malade, comment annuler ma leçon ?: Annuler
  Puis-je utiliser mon CPF ?: Financement
  Peut-on payer en plusieurs fois ?: Financement
  J'ai raté l'examen, quand puis-je le repasser ?: Examen
  Quels sont les horaires du bureau ?: Agence
  Le moniteur peut-il venir au lycée ?: Agence
unanswered:
  - Faites-vous le permis moto ?
  - Proposez-vous des stages de récupération de points ?
  - Quel est votre taux de réussite ?
  - Avez-vous des voitures électriques ?
  - Donnez-vous des cours en anglais ?
  - Et le permis bateau ?
  - Cherchez-vous des apprentis ?
