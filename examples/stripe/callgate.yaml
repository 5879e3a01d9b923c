# Refunds of payments made with Stripe Checkout, for guests who prove their email address and for
# signed-in members. STRIPE_KEY is a restricted key that can read Checkout Sessions and
# PaymentIntents, and write Charges and Refunds.
version: 1

let:
  # Days after a payment in which it can be refunded.
  refund_days: 14
  # One customer's refunds above this many cents, in 30 days, wait for staff.
  staff_above: 20000
  # The currency that you sell in. It must have cents.
  currency: "'EUR'"

egress:
  privateOrigins: ["${STRIPE_URL:-https://api.stripe.com}"]

userSchema:
  properties: { email: { type: string } }
  required: [email]

tools:
  - builtin: verify

  - name: list_orders
    title: { en: Your orders, fr: Vos commandes }
    description: The customer's ten latest orders, with their totals in cents.
    effect: read
    audiences: &customers [verified, member]
    inputSchema: { properties: {} }
    run:
      http:
        url: ${STRIPE_URL:-https://api.stripe.com}/v1/checkout/sessions?status=complete&expand[]=data.line_items
        headers: &key
          authorization: { secret: STRIPE_KEY, prefix: "Bearer " }
        query: { "customer_details[email]": "{user.email}" }
        value: |
          response.body.data.filter(s, s.currency == currency.lowerAscii()).map(s, {
            'order': s.id,
            'items': s.line_items.data.map(l, l.description).join(', '),
            'cents': s.amount_total
          })
    outputSchema:
      type: array
      items:
        properties: { order: &text { type: string }, items: *text, cents: &whole { type: integer } }
        required: [order, items, cents]
    result: { model: [""] }
    view:
      - label: { en: Orders, fr: Commandes }
        value: "result.map(o, {'text': o.items, 'amount': o.cents / 100})"
        currency: currency

  # Only rules use this one.
  - name: get_charge
    description: The charge of a Checkout Session, with the address that was given there.
    effect: read
    audiences: []
    inputSchema: &by_session
      properties: { order: { type: string, pattern: "^cs_\\w+$", maxLength: 255, readOnly: true } }
      required: [order]
    run:
      http:
        url: ${STRIPE_URL:-https://api.stripe.com}/v1/checkout/sessions/{order}?expand[]=payment_intent.latest_charge
        headers: *key
        partial: true # The rules read none of its lists.
        value: |
          !has(response.body.payment_intent.latest_charge) ? null :
          [response.body.payment_intent.latest_charge].map(charge, {
            'id': charge.id,
            'email': response.body.customer_details.email,
            'currency': charge.currency.upperAscii(),
            'cents': charge.amount_captured - charge.amount_refunded,
            'created': charge.created,
            'disputed': charge.disputed
          })[0]
    outputSchema:
      properties:
        id: *text
        email: *text
        currency: *text
        cents: *whole
        created: *whole
        disputed: { type: boolean }
      required: [id, currency, cents, created, disputed]

  - name: refund_order
    title: { en: "Refund this order?", fr: "Rembourser cette commande ?" }
    description: Refund what is left of one of the customer's orders.
    audiences: *customers
    inputSchema: *by_session
    let:
      charge: "lookup('get_charge', {'order': args.order})"
      charge_id: charge.id
      cents: charge.cents
    rules:
      - require: charge != null && charge.email.lowerAscii() == user.email.lowerAscii()
        message:
          en: There is no such order for this email address.
          fr: Cette commande n’existe pas pour cette adresse e-mail.
      - require: cents > 0 && !charge.disputed && charge.currency == currency
        message: &refunded
          en: This order was refunded already, or cannot be refunded here.
          fr: Cette commande a déjà été remboursée, ou ne peut pas l’être ici.
      - once: charge.id
        message: *refunded
      - require: now < timestamp(charge.created) + duration(string(refund_days * 24) + 'h')
        message:
          en: Refunds close {refund_days} days after payment.
          fr: Les remboursements sont possibles pendant {refund_days} jours après le paiement.
      - require: history.refund_order.map(c, c.values.cents).sum() + cents <= staff_above
        message:
          en: Our team must agree to a refund of this size.
          fr: Notre équipe doit valider un remboursement de ce montant.
        otherwise: staff
    preview:
      - { label: { en: Paid on, fr: Payée le }, value: timestamp(charge.created) }
      - { label: { en: Refund, fr: Remboursement }, value: cents / 100, currency: currency }
    run:
      http:
        method: POST
        url: ${STRIPE_URL:-https://api.stripe.com}/v1/refunds
        headers: { <<: *key, content-type: application/x-www-form-urlencoded }
        body:
          charge: "{charge_id}"
          amount: "{cents}"
          reason: requested_by_customer
          metadata: { by: chat }
        doneIf: response.body.status in ['succeeded', 'pending']
        failedIf: response.body.status in ['failed', 'canceled']
    result: { model: [/status, /amount] }
