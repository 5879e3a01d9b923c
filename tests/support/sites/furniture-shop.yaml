pages:
  livraison: |
    # Livraison et montage
    Nous livrons en France métropolitaine, en Belgique et au Luxembourg. La Corse fait l'objet d'un devis.
    ## Délais
    Un meuble en stock quitte l'atelier sous 72 heures. Comptez six à huit semaines pour un canapé, qui est fabriqué à la commande.
    ## Frais
    Le transport est facturé 49 €, et offert à partir de 800 € d'achat. Au-delà du troisième étage sans ascenseur, un supplément de 30 € s'applique.
    ## Le jour venu
    Le transporteur vous appelle pour convenir d'un créneau. En cas d'absence, un second passage vous est facturé. Si le carton est abîmé, notez vos réserves sur le bon.
    ## Montage
    Nos livreurs peuvent assembler vos meubles et emporter les emballages, pour 59 €.
    ## Reprise de l'ancien mobilier
    Nous reprenons gratuitement votre vieux matelas ou canapé, qui sera recyclé.
  cgv: |
    # Conditions générales de vente
    ## Article 4. Paiement
    Le règlement s'effectue par carte, par virement ou par PayPal. Un paiement en trois fois sans frais est ouvert dès 300 €.
    ## Article 7. Rétractation
    L'acheteur dispose de quatorze jours après réception pour changer d'avis et retourner l'article. Les pièces sur mesure ne sont ni reprises ni échangées.
    ## Article 8. Remboursement
    Les sommes versées sont restituées dans les quatorze jours, par le moyen utilisé lors de l'achat.
    ## Article 9. Garanties
    Les structures sont garanties dix ans, les mousses et les tissus deux ans. L'usure normale n'est pas couverte.
    ## Article 12. Données personnelles
    Vous pouvez consulter ou faire effacer vos données en écrivant à notre délégué.
  conseils: |
    # Conseils
    ## Entretenir le chêne
    Dépoussiérez avec un chiffon doux et huilez le plateau deux fois par an. Une rayure se ponce au papier fin.
    ## Nettoyer un tissu
    Tamponnez la tache à l'eau savonneuse, sans frotter. Les housses en lin se lavent en machine à 30°.
    ## Échantillons
    Recevez jusqu'à cinq échantillons de tissu ou de cuir, sans frais.
  maison: |
    # La maison
    Tous nos meubles sont fabriqués dans le Jura, avec du bois de forêts certifiées PEFC.
    ## Showroom
    Venez essayer nos canapés au 8 rue Mercière à Lyon, du mardi au samedi, de 10 h à 19 h.
    ## Professionnels
    Architectes et hôteliers bénéficient d'une remise de 15 % sur présentation d'un Kbis.
answered:
  Bonjour, est-ce que vous livrez en Belgique ?: Livraison et montage
  Dans combien de temps vais-je recevoir mon canapé ?: Délais
  quels sont les delais de livraison: Délais
  La livraison est-elle gratuite ?: Frais
  J'habite au cinquième étage sans ascenseur: Frais
  Que se passe-t-il si je suis absent lors de la livraison ?: Le jour venu
  Mon colis est arrivé abîmé: Le jour venu
  Est-ce que vous montez les meubles ?: Montage
  Reprenez-vous mon ancien matelas ?: Reprise
  Puis-je payer en plusieurs fois ?: Paiement
  Acceptez-vous les virements ?: Paiement
  J'ai changé d'avis, puis-je renvoyer ma table ?: Rétractation
  droit de rétractation: Rétractation
  Quand serai-je remboursé ?: Remboursement
  Quelle est la durée de la garantie ?: Garanties
  Je souhaite supprimer mes données: Données
  Comment entretenir ma table en chêne ?: Entretenir
  J'ai fait une tache de vin sur le tissu: Nettoyer
  Les housses sont-elles lavables ?: Nettoyer
  Peut-on commander des échantillons ?: Échantillons
  Où sont fabriqués vos meubles ?: La maison
  D'où vient le bois ?: La maison
  Avez-vous un magasin à Lyon ?: Showroom
  Je suis architecte, ai-je droit à une réduction ?: Professionnels
unanswered:
  - Vendez-vous des cuisines équipées ?
  - Peut-on louer des meubles ?
  - Avez-vous des cartes cadeaux ?
  - Quand commencent les soldes ?
  - Prenez-vous des stagiaires ?
  - Avez-vous un catalogue papier ?
  - Faites-vous des luminaires ?
  - Acceptez-vous le bitcoin ?
  - Comment me désabonner de la newsletter ?
  - Quelles sont les dimensions du lit superposé ?
  - Avez-vous du mobilier de jardin ?
  - J'ai perdu mon mot de passe
