# A Vendure shop's orders, for guests who prove their email address and for signed-in members.
# VENDURE_URL is the server's address. VENDURE_KEY is an API key whose role has ReadCustomer,
# ReadOrder and UpdateOrder.
version: 1

let:
  # Days after delivery in which an item can be returned.
  return_days: 30
  # One customer's returns above this sum, in 30 days, wait for staff.
  staff_above: 200
  # What a customer reads for each state of an order.
  states: |
    {
      'PaymentAuthorized': {'en': 'Awaiting payment', 'fr': 'En attente de paiement'},
      'PaymentSettled': {'en': 'Paid', 'fr': 'Payée'},
      'PartiallyShipped': {'en': 'Partly shipped', 'fr': 'Expédiée en partie'},
      'Shipped': {'en': 'Shipped', 'fr': 'Expédiée'},
      'PartiallyDelivered': {'en': 'Partly delivered', 'fr': 'Livrée en partie'},
      'Delivered': {'en': 'Delivered', 'fr': 'Livrée'},
      'Cancelled': {'en': 'Cancelled', 'fr': 'Annulée'}
    }
  other_state: "{'en': 'In progress', 'fr': 'En cours'}"

egress:
  privateOrigins: ["${VENDURE_URL-http://localhost:3000}"]

userSchema:
  properties: { email: { type: string } }
  required: [email]

tools:
  - builtin: verify
  - builtin: handover
    limit: { perSession: 2, perDay: 10 }

  - name: list_orders
    title: { en: Your orders, fr: Vos commandes }
    description: The customer's ten latest orders. Amounts are in cents.
    effect: read
    audiences: &customers [verified, member]
    inputSchema: { properties: {} }
    let:
      email: user.email.lowerAscii()
    run:
      http:
        <<: &api
          url: ${VENDURE_URL-http://localhost:3000}/admin-api
          headers:
            vendure-api-key: { secret: VENDURE_KEY }
        graphql: |
          query ($email: String!) {
            customers(options: { filter: { emailAddress: { eq: $email } } }) {
              items {
                orders(options: { take: 10, sort: { createdAt: DESC }, filter: { active: { eq: false } } }) {
                  items { code state currencyCode totalWithTax }
                }
              }
            }
          }
        variables: { email: "{email}" }
        value: response.body.data.customers.items.map(c, c.orders.items).flatten()
    outputSchema:
      type: array
      items:
        properties:
          code: &text { type: string }
          state: *text
          currencyCode: *text
          totalWithTax: &whole { type: integer }
        required: [code, state, currencyCode, totalWithTax]
    result: { model: [""] }
    view:
      - label: { en: Orders, fr: Commandes }
        value: |
          result.map(o, {
            'text': o.code,
            'detail': o.state in states ? states[o.state] : other_state,
            'amount': o.currencyCode == result[0].currencyCode ? o.totalWithTax / 100 : null
          })
        currency: "size(result) > 0 ? result[0].currencyCode : 'EUR'"

  # Only rules use this one. It asks for no note, history or custom field.
  - name: get_order
    description: An order, with its customer, lines, parcels and payments.
    effect: read
    audiences: []
    inputSchema: &by_code
      properties:
        order: &code { type: string, description: The order's code., maxLength: 40, readOnly: true }
      required: [order]
    run: &fetch_order
      http:
        <<: *api
        graphql: |
          query ($order: String!) {
            orders(options: { filter: { code: { eq: $order } } }) {
              items {
                id code state currencyCode shippingWithTax totalWithTax
                customer { emailAddress }
                lines { id quantity proratedLinePriceWithTax productVariant { name } }
                fulfillments { state method trackingCode updatedAt }
                payments { id state amount refunds { state total lines { orderLineId } } }
              }
            }
          }
        value: response.body.data.orders.items[0]
    outputSchema: &order
      required:
        [
          id,
          code,
          state,
          currencyCode,
          shippingWithTax,
          totalWithTax,
          lines,
          fulfillments,
          payments,
        ]
      properties:
        id: *text
        code: *text
        state: *text
        currencyCode: *text
        shippingWithTax: *whole
        totalWithTax: *whole
        customer: { properties: { emailAddress: *text }, required: [emailAddress] }
        lines:
          type: array
          items:
            required: [id, quantity, proratedLinePriceWithTax, productVariant]
            properties:
              id: *text
              quantity: *whole
              proratedLinePriceWithTax: *whole
              productVariant: { properties: { name: *text }, required: [name] }
        fulfillments:
          type: array
          items:
            required: [state, method, updatedAt]
            properties: { state: *text, method: *text, trackingCode: *text, updatedAt: *text }
        payments:
          type: array
          items:
            required: [id, state, amount, refunds]
            properties:
              id: *text
              state: *text
              amount: *whole
              refunds:
                type: array
                items:
                  required: [state, total, lines]
                  properties:
                    state: *text
                    total: *whole
                    lines:
                      type: array
                      items: { properties: { orderLineId: *text }, required: [orderLineId] }

  - name: track_order
    title: { en: Your order, fr: Votre commande }
    description: One of the customer's orders, with its lines and parcels. Amounts are in cents.
    effect: read
    audiences: *customers
    inputSchema: *by_code
    let: &find_order
      order: "lookup('get_order', {'order': args.order})"
    rules:
      - &own_order
        require: order != null && order.customer.emailAddress.lowerAscii() == user.email.lowerAscii()
        message:
          en: There is no such order for this email address.
          fr: Cette commande n’existe pas pour cette adresse e-mail.
    run: *fetch_order
    outputSchema: *order
    result:
      model:
        [/code, /state, /currencyCode, /totalWithTax, /lines, /fulfillments, /payments/*/refunds]
    view:
      - label: &order_label { en: Order, fr: Commande }
        value: "{'text': result.code, 'detail': result.state in states ? states[result.state] : other_state}"
      - label: &items { en: Items, fr: Articles }
        value: |
          result.lines.filter(l, l.quantity > 0).map(l, {
            'text': string(l.quantity) + ' × ' + l.productVariant.name,
            'amount': l.proratedLinePriceWithTax / 100
          })
        currency: result.currencyCode
      - label: { en: Tracking, fr: Suivi }
        value: |
          result.fulfillments.filter(f, f.state != 'Cancelled' && has(f.trackingCode))
            .map(f, {'text': f.method, 'detail': f.trackingCode})
      - label: &shipping { en: Shipping, fr: Livraison }
        value: result.shippingWithTax / 100
        currency: result.currencyCode
      - { label: Total, value: result.totalWithTax / 100, currency: result.currencyCode }

  - name: cancel_order
    title: { en: "Cancel this order?", fr: "Annuler cette commande ?" }
    description: Cancel a paid order that has not shipped, and refund it.
    audiences: *customers
    inputSchema: *by_code
    let:
      <<: &find_payment
        <<: *find_order
        payments: order.payments.filter(p, p.state == 'Settled')
        refunds: payments[0].refunds.filter(r, r.state != 'Failed')
        cents_left: payments[0].amount - refunds.map(r, r.total).sum()
        payment_id: payments[0].id
      order_id: order.id
    rules:
      - *own_order
      - require: order.state != 'Cancelled'
        message:
          en: This order is already cancelled.
          fr: Cette commande est déjà annulée.
      # Vendure itself would cancel an order that has shipped.
      - require: order.fulfillments.all(f, f.state == 'Cancelled')
        message:
          en: This order is packed or shipped. Its items can be returned once it is delivered.
          fr: Cette commande est emballée ou expédiée. Ses articles pourront être retournés après la livraison.
      - require: order.state == 'PaymentSettled' && size(payments) == 1 && cents_left > 0
        message: &ask_team
          en: Only our team can do this for this order.
          fr: Seule notre équipe peut le faire pour cette commande.
    preview:
      - { label: *order_label, value: order.code }
      - label: *items
        value: |
          order.lines.filter(l, l.quantity > 0).map(l, {
            'text': string(l.quantity) + ' × ' + l.productVariant.name,
            'amount': l.proratedLinePriceWithTax / 100
          })
        currency: order.currencyCode
      - { label: *shipping, value: order.shippingWithTax / 100, currency: order.currencyCode }
      - label: &refund { en: Refund, fr: Remboursement }
        value: cents_left / 100
        currency: order.currencyCode
    run:
      http:
        <<: *api
        # Cancelling refunds nothing, so one request does both. Each commits on its own, so even an
        # answer with no data may follow a cancellation: anything short of both is left to staff.
        graphql: |
          mutation ($order: ID!, $payment: ID!, $amount: Money!) {
            cancelOrder(input: { orderId: $order, cancelShipping: true, reason: "Asked in the chat" }) {
              __typename
            }
            refundOrder(input: { paymentId: $payment, amount: $amount, shipping: 0, adjustment: 0 }) {
              __typename
              ... on Refund { state total }
            }
          }
        variables: { order: "{order_id}", payment: "{payment_id}", amount: "{cents_left}" }
        doneIf: |
          response.body.data.cancelOrder.__typename == 'Order' &&
          response.body.data.refundOrder.state in ['Pending', 'Settled']
        failedIf: |
          response.body.errors.exists(e, e.path == ['cancelOrder'] && e.extensions.code == 'FORBIDDEN')
        value: response.body.data.refundOrder
    result: { model: [/state, /total] }
    # A payment method that cannot refund by itself leaves the refund "Pending", for staff to pay.
    view: &refund_state
      - label: *refund
        value: |
          {'text': result.state == 'Settled'
            ? {'en': 'Sent', 'fr': 'Envoyé'}
            : {'en': 'Recorded, and still to be paid', 'fr': 'Enregistré, en attente de versement'}}

  - name: return_items
    title: { en: "Return these items?", fr: "Retourner ces articles ?" }
    description: Take back whole lines of a delivered order, and refund them. track_order gives their ids.
    audiences: *customers
    inputSchema:
      properties:
        order: *code
        items:
          type: array
          items: { type: string, maxLength: 40 }
          minItems: 1
          maxItems: 100
          uniqueItems: true
      required: [order, items]
    let:
      <<: *find_payment
      returnable: order.lines.filter(l, l.quantity > 0 && !refunds.exists(r, r.lines.exists(x, x.orderLineId == l.id)))
      chosen: returnable.filter(l, l.id in args.items)
      lines: "chosen.map(l, {'orderLineId': l.id, 'quantity': l.quantity})"
      cents: chosen.map(l, l.proratedLinePriceWithTax).sum()
      refund: cents / 100
    rules:
      - *own_order
      - require: order.state == 'Delivered'
        message:
          en: Only a delivered order can be returned.
          fr: Seule une commande livrée peut être retournée.
      - require: |
          order.fulfillments.exists(f,
            f.state == 'Delivered' && now < timestamp(f.updatedAt) + duration(string(return_days * 24) + 'h'))
        message:
          en: Returns close {return_days} days after delivery.
          fr: Les retours sont possibles pendant {return_days} jours après la livraison.
      - require: size(payments) == 1
        message: *ask_team
      - require: size(chosen) == size(args.items)
        message:
          en: An item is not in this order, or was refunded already.
          fr: Un article n’est pas dans cette commande, ou a déjà été remboursé.
      - require: cents > 0 && cents <= cents_left
        message: *ask_team
      # A refund that names no line may have been for these.
      - require: refunds.all(r, size(r.lines) > 0)
        message:
          en: Our team must check this, since the order has had a refund.
          fr: Notre équipe doit vérifier, car la commande a déjà eu un remboursement.
        otherwise: staff
      - require: history.return_items.map(c, c.values.refund).sum() + refund <= staff_above
        message:
          en: Our team must agree to a refund of this size.
          fr: Notre équipe doit valider un remboursement de ce montant.
        otherwise: staff
    choices:
      /items: "returnable.map(l, {'value': l.id, 'label': string(l.quantity) + ' × ' + l.productVariant.name})"
    preview:
      - { label: *order_label, value: order.code }
      - label: *items
        value: |
          chosen.map(l, {
            'text': string(l.quantity) + ' × ' + l.productVariant.name,
            'amount': l.proratedLinePriceWithTax / 100
          })
        currency: order.currencyCode
      - { label: *refund, value: refund, currency: order.currencyCode }
    run:
      http:
        <<: *api
        graphql: |
          mutation ($payment: ID!, $amount: Money!, $lines: [OrderLineInput!]!) {
            refundOrder(input: { paymentId: $payment, amount: $amount, lines: $lines, shipping: 0, adjustment: 0 }) {
              __typename
              ... on Refund { state total }
              ... on ErrorResult { message }
            }
          }
        variables: { payment: "{payment_id}", amount: "{cents}", lines: "{lines}" }
        doneIf: response.body.data.refundOrder.state in ['Pending', 'Settled']
        failedIf: |
          response.body.errors.exists(e, e.extensions.code == 'FORBIDDEN') ||
          response.body.data.refundOrder.__typename in ['RefundAmountError', 'RefundOrderStateError'] ||
          response.body.data.refundOrder.state == 'Failed'
        value: response.body.data.refundOrder
    result: { model: [/state, /total, /message] }
    view: *refund_state
