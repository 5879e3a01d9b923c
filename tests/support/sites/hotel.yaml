pages:
  sejour: |
    # Votre séjour
    ## Arrivée et départ
    Les chambres sont prêtes à 15 h et doivent être libérées avant 11 h. La réception garde vos bagages.
    ## Petit-déjeuner
    Le buffet est servi de 7 h à 10 h 30, pour 16 € par personne. Nous avons du pain sans gluten et du thé vert.
    ## Animaux
    Les chiens et les chats sont acceptés avec un supplément de 12 € par nuit.
    ## Enfants
    Nous prêtons un lit bébé et une chaise haute. Le séjour est offert jusqu'à 4 ans.
    ## Internet
    Le Wi-Fi est gratuit dans tout l'établissement.
  reservation: |
    # Réserver
    ## Tarifs
    | Chambre | Basse saison | Haute saison |
    |---|---|---|
    | Double | 95 € | 140 € |
    | Familiale | 150 € | 210 € |

    La taxe de séjour est de 1,65 € par adulte.
    ## Annulation
    Vous pouvez annuler sans frais jusqu'à 48 heures avant. Nous remboursons alors les arrhes sous huit jours.
    ## Moyens de paiement
    Nous prenons les cartes bancaires, les espèces et les chèques-vacances.
  services: |
    # Services
    ## Piscine et spa
    La piscine chauffée ouvre de mai à septembre. Le sauna et les massages se réservent la veille.
    ## Restaurant
    Le chef cuisine les produits du marché, le soir, du mardi au samedi. Un menu végétarien est toujours proposé.
    ## Location de vélos
    Nous louons des vélos électriques 25 € la journée, casque compris.
    ## Séminaires
    Notre salle de réunion accueille trente personnes, avec un vidéoprojecteur.
  acces: |
    # Accès
    ## En voiture
    Prenez la sortie 17. Le stationnement est gratuit dans la cour, où deux bornes rechargent les véhicules.
    ## En train
    La gare d'Annecy est à dix minutes. Une navette vient vous chercher sur demande.
    ## Mobilité réduite
    Deux chambres du rez-de-chaussée sont adaptées aux fauteuils roulants.
answered:
  À quelle heure peut-on arriver ?: Arrivée
  Jusqu'à quelle heure faut-il libérer la chambre ?: Arrivée
  Est-ce que je peux laisser mes bagages ?: Arrivée
  Combien coûte le petit déjeuner ?: Petit-déjeuner
  horaires du petit dejeuner: Petit-déjeuner
  Avez-vous du thé ?: Petit-déjeuner
  Puis-je venir avec mon chien ?: Animaux
  Acceptez-vous les animaux de compagnie ?: Animaux
  Avez-vous un lit pour bébé ?: Enfants
  y a t il le wifi: Internet
  Quel est le prix d'une chambre double ?: Tarifs
  montant de la taxe de sejour: Tarifs
  Comment annuler ma réservation ?: Annulation
  remboursement: Annulation
  Serai-je remboursée si j'annule ?: Annulation
  Peut-on payer en chèques vacances ?: paiement
  Prenez-vous la carte bleue ?: paiement
  La piscine est-elle chauffée ?: Piscine
  Je voudrais un massage: Piscine
  Le restaurant est-il ouvert le lundi ?: Restaurant
  Avez-vous des plats végétariens ?: Restaurant
  Peut-on louer un vélo ?: Location
  Nous cherchons une salle pour un séminaire d'entreprise: Séminaires
  Y a-t-il un parking ?: En voiture
  Puis-je recharger ma voiture électrique ?: En voiture
  Comment venir depuis la gare ?: En train
  L'hôtel est-il accessible en fauteuil roulant ?: Mobilité
  annulaton: Annulation
unanswered:
  - Louez-vous des skis ?
  - Les chambres sont-elles climatisées ?
  - Avez-vous une salle de sport ?
  - Peut-on fumer sur le balcon ?
  - Organisez-vous des mariages ?
  - Y a-t-il un coffre-fort ?
  - Recrutez-vous des saisonniers ?
  - Vendez-vous des cartes postales ?
  - Proposez-vous un service de blanchisserie ?
  - Quel temps fait-il en avril ?
  - J'ai oublié mon écharpe
  - Avez-vous un programme de fidélité ?
  - Y a-t-il un golf à proximité ?
