tools:
  - name: return_items
    title:
      en: Return these items?
      fr: Retourner ces articles ?
    description: Take back items, and refund them.
    inputSchema:
      type: object
      properties:
        order: { type: string, readOnly: true }
        items:
          type: array
          items: { type: string }
          minItems: 1
        reason: { type: string, maxLength: 200 }
      required: [order, items]
    coerce: true
    let:
      order: "lookup('get_order', {'id': args.order})"
      lines: order.lines.filter(l, l.sku in args.items)
      refund: lines.map(l, l.price).sum()
    rules:
      - require: order != null && order.customer == user.id
        message:
          en: There is no such order.
          fr: Commande introuvable.
      - require: order.status == 'delivered'
        message:
          en: It is not delivered yet.
          fr: Elle n’est pas livrée.
      - require: refund <= 200
        message:
          en: It is over €200.
          fr: Le montant dépasse 200 €.
        otherwise: staff
    choices:
      /items: order.lines.map(l, l.sku)
    preview:
      - label: { en: Refund, fr: Remboursement }
        value: refund
        currency: EUR
    view:
      - label: { en: Parcel, fr: Colis }
        value: result.parcel

  - name: get_order
    description: Fetch an order. Only rules and staff may.
    effect: read
    audiences: [staff]
    inputSchema:
      type: object
      properties: { id: { type: string } }
      required: [id]
