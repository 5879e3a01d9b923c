pages:
  abonnement: |
    # Abonnement
    ## Formules
    La formule Solo coûte 9 € par mois. La formule Équipe coûte 29 € et comprend cinq utilisateurs.
    ## Essai
    Vous essayez toutes les fonctions pendant trente jours, sans carte bancaire.
    ## Résiliation
    Vous résiliez quand vous le souhaitez depuis les réglages. Le mois entamé reste dû.
  factures: |
    # Factures et devis
    ## Créer une facture
    Cliquez sur « Nouveau », choisissez le client et ajoutez vos lignes. La numérotation est automatique.
    ## Corriger une facture
    Une facture envoyée ne se modifie pas : émettez un avoir, puis une nouvelle facture.
    ## Transformer un devis
    Quand le client a signé le devis en ligne, un clic le convertit en facture.
    ## Relances
    Les impayés sont relancés par courriel à 7, 15 et 30 jours de retard.
    ## TVA
    Les taux de 20 %, 10 % et 5,5 % sont proposés. Les auto-entrepreneurs activent la franchise en base.
    ## Personnalisation
    Ajoutez votre logo et vos couleurs dans l'onglet Modèles.
  compte: |
    # Votre compte
    ## Mot de passe perdu
    Demandez un lien de réinitialisation sur la page de connexion.
    ## Double authentification
    Activez-la dans Sécurité, avec une application de codes.
    ## Inviter votre comptable
    Son accès en lecture seule est gratuit. Il exporte le FEC et les journaux de ventes.
    ## Vos données
    Elles sont hébergées en France et sauvegardées chaque nuit. Vous les exportez en CSV. Nous les effaçons si vous supprimez le compte.
    ## Synchronisation bancaire
    Reliez votre banque pour rapprocher les virements reçus.
  aide: |
    # Nous joindre
    L'assistance répond au 01 00 00 00 00 du lundi au vendredi, de 9 h à 18 h.
answered:
  Quels sont vos tarifs ?: Formules
  Combien coûte l'abonnement ?: Formules
  Y a-t-il une période d'essai gratuite ?: Essai
  Comment résilier mon abonnement ?: Résiliation
  Je veux annuler mon abonnement: Résiliation
  Comment faire une facture ?: Créer
  création de facture: Créer
  J'ai fait une erreur sur une facture, comment la modifier ?: Corriger
  convertir un devis en facture: Transformer
  Mes clients peuvent-ils signer un devis ?: Transformer
  Comment relancer un client qui ne paie pas ?: Relances
  Je suis auto-entrepreneur, comment enlever la TVA ?: TVA
  Puis-je mettre mon logo ?: Personnalisation
  J'ai oublié mon mot de passe: Mot de passe
  activer la double authentification: Double
  Mon expert-comptable peut-il avoir un accès ?: comptable
  export FEC: comptable
  Où sont hébergées mes données ?: Vos données
  suppression du compte: Vos données
  Puis-je connecter ma banque ?: Synchronisation
  Quel est votre numéro de téléphone ?: Nous joindre
  Comment contacter le support ?: Nous joindre
unanswered:
  - Gérez-vous les fiches de paie ?
  - Avez-vous une API ?
  - Peut-on gérer les stocks ?
  - Y a-t-il une application Android ?
  - Faites-vous les notes de frais ?
  - Êtes-vous compatible avec Shopify ?
  - Avez-vous un programme de parrainage ?
  - Proposez-vous des formations ?
  - L'interface existe-t-elle en allemand ?
  - Qui sont vos investisseurs ?
  - Peut-on suivre le temps passé ?
