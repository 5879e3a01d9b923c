# A WooCommerce shop's orders, for guests who prove their email address and for signed-in members.
# WOOCOMMERCE_URL is the shop's HTTPS address. WOOCOMMERCE_KEY and WOOCOMMERCE_SECRET are a REST API
# key that can read and write. This was tested against a stand-in that follows the recorded answers
# of WooCommerce 7.9, so try it on a copy of your shop first.
version: 1

let:
  # Days after an order is completed in which an item can be returned.
  return_days: 30
  # One customer's returns above this sum, in 30 days, wait for staff.
  staff_above: 200
  # The key in an order's meta_data under which your shipping plugin keeps the tracking address.
  tracking_key: "'tracking_url'"
  # What a customer reads for each status of an order.
  statuses: |
    {
      'pending': {'en': 'Awaiting payment', 'fr': 'En attente de paiement'},
      'on-hold': {'en': 'Awaiting payment', 'fr': 'En attente de paiement'},
      'processing': {'en': 'Being prepared', 'fr': 'En préparation'},
      'completed': {'en': 'Shipped', 'fr': 'Expédiée'},
      'cancelled': {'en': 'Cancelled', 'fr': 'Annulée'},
      'refunded': {'en': 'Refunded', 'fr': 'Remboursée'},
      'failed': {'en': 'Payment failed', 'fr': 'Paiement refusé'}
    }
  other_status: "{'en': 'In progress', 'fr': 'En cours'}"

egress:
  privateOrigins: ["${WOOCOMMERCE_URL-https://shop.example}"]

userSchema:
  properties: { email: { type: string } }
  required: [email]

tools:
  - builtin: verify
  - builtin: handover
    limit: { perSession: 2, perDay: 10 }

  - name: list_orders
    title: { en: Your orders, fr: Vos commandes }
    description: The customer's latest orders.
    effect: read
    audiences: &customers [verified, member]
    inputSchema: { properties: {} }
    run:
      http:
        url: ${WOOCOMMERCE_URL-https://shop.example}/wp-json/wc/v3/orders
        headers: &key
          authorization: { basic: "${WOOCOMMERCE_KEY-ck_unset}", secret: WOOCOMMERCE_SECRET }
        query:
          search: "{user.email}"
          per_page: "100"
          _fields: "id,number,status,currency,total,billing.email"
        # The search also finds joann@example.com for ann@example.com.
        value: response.body.filter(o, o.billing.email.lowerAscii() == user.email.lowerAscii())
    outputSchema:
      type: array
      items:
        properties:
          id: &whole { type: integer }
          number: &text { type: string }
          status: *text
          currency: *text
          total: &money { type: number }
        required: [id, number, status, currency, total]
    result: { model: [/*/id, /*/number, /*/status, /*/currency, /*/total] }
    view:
      - label: { en: Orders, fr: Commandes }
        value: |
          result.map(o, {
            'text': '#' + o.number,
            'detail': o.status in statuses ? statuses[o.status] : other_status,
            'amount': o.currency == result[0].currency ? o.total : null
          })
        currency: "size(result) > 0 ? result[0].currency : 'EUR'"

  # Only rules use these two.
  - name: get_order
    description: An order, with its customer, status and lines.
    effect: read
    audiences: []
    inputSchema: &by_id
      properties:
        order: &id
          type: integer
          description: The order's id.
          minimum: 1
          maximum: 9999999999
          readOnly: true
      required: [order]
    run: &fetch_order
      http:
        url: ${WOOCOMMERCE_URL-https://shop.example}/wp-json/wc/v3/orders/{order}
        headers: *key
        # WordPress answers 404 to a wrong address too.
        failedIf: response.status == 404 && !(response.body.code == 'woocommerce_rest_shop_order_invalid_id')
        # The rest of meta_data holds internal notes, and order_key opens the order's page.
        value: |
          {
            'id': response.body.id,
            'number': response.body.number,
            'status': response.body.status,
            'email': response.body.billing.email,
            'currency': response.body.currency,
            'shipping': double(response.body.shipping_total) + double(response.body.shipping_tax),
            'total': double(response.body.total),
            'refunded': -response.body.refunds.map(r, double(r.total)).sum(),
            'paid': response.body.date_paid_gmt,
            'completed': response.body.date_completed_gmt,
            'tracking': response.body.meta_data.filter(m, m.key == tracking_key).map(m, m.value),
            'lines': response.body.line_items.map(l, {
              'id': l.id,
              'name': string(l.quantity) + ' × ' + l.name,
              'price': double(l.total) + double(l.total_tax),
              'refund': {
                'id': l.id,
                'quantity': l.quantity,
                'refund_total': double(l.total),
                'refund_tax': l.taxes.filter(t, t.total != '').map(t, {'id': t.id, 'refund_total': double(t.total)})
              }
            })
          }
    outputSchema: &order
      required: [id, number, status, email, currency, shipping, total, refunded, tracking, lines]
      properties:
        id: *whole
        number: *text
        status: *text
        email: *text
        currency: *text
        shipping: *money
        total: *money
        refunded: *money
        paid: *text
        completed: *text
        tracking: { type: array, items: *text }
        lines:
          type: array
          items:
            properties: { id: *whole, name: *text, price: *money, refund: { type: object } }
            required: [id, name, price, refund]

  - name: get_refunded_lines
    description: For each refund of an order, the ids of the lines that it was for.
    effect: read
    audiences: []
    inputSchema: *by_id
    run:
      http:
        url: ${WOOCOMMERCE_URL-https://shop.example}/wp-json/wc/v3/orders/{order}/refunds?per_page=100
        headers: *key
        value: |
          response.body.map(r, r.line_items.map(l,
            l.meta_data.filter(m, m.key == '_refunded_item_id').map(m, int(m.value))).flatten())
    outputSchema: { type: array, items: { type: array, items: *whole } }

  - name: track_order
    title: { en: Your order, fr: Votre commande }
    description: One of the customer's orders, with its lines and tracking address.
    effect: read
    audiences: *customers
    inputSchema: *by_id
    let: &find_order
      record: "lookup('get_order', {'order': args.order})"
    rules:
      - &own_order
        require: record != null && record.email.lowerAscii() == user.email.lowerAscii()
        message:
          en: There is no such order for this email address.
          fr: Cette commande n’existe pas pour cette adresse e-mail.
    run: *fetch_order
    outputSchema: *order
    result:
      model:
        [
          /id,
          /number,
          /status,
          /currency,
          /total,
          /refunded,
          /tracking,
          /lines/*/id,
          /lines/*/name,
          /lines/*/price,
        ]
    view:
      - label: { en: Order, fr: Commande }
        value: "{'text': '#' + result.number, 'detail': result.status in statuses ? statuses[result.status] : other_status}"
      - label: &items { en: Items, fr: Articles }
        value: "result.lines.map(l, {'text': l.name, 'amount': l.price})"
        currency: result.currency
      - label: { en: Tracking, fr: Suivi }
        value: |
          result.tracking.filter(url, url.startsWith('https://'))
            .map(url, {'text': {'en': 'Follow the parcel', 'fr': 'Suivre le colis'}, 'url': url})
      - label: &shipping { en: Shipping, fr: Livraison }
        value: result.shipping
        currency: result.currency
      - { label: Total, value: result.total, currency: result.currency }

  # Setting the status "cancelled" refunds nothing. So a paid order is cancelled by refunding all of
  # it through its payment gateway, after which WooCommerce gives it the status "refunded".
  - name: cancel_paid_order
    title: &cancel { en: "Cancel this order?", fr: "Annuler cette commande ?" }
    description: Cancel a paid order that has not shipped, and refund it.
    audiences: *customers
    inputSchema: *by_id
    let:
      <<: *find_order
      refund: record.total - record.refunded
      amount: string(refund)
      lines: "record.refunded == 0 ? record.lines.map(l, l.refund) : []"
    rules:
      - *own_order
      - require: record.status == 'processing' && size(record.tracking) == 0 && refund > 0
        message: &too_late
          en: This order cannot be cancelled here any more.
          fr: Cette commande ne peut plus être annulée ici.
      - require: has(record.paid)
        message:
          en: This order has not been paid, so there is nothing to refund.
          fr: Cette commande n’a pas été payée, il n’y a donc rien à rembourser.
    preview:
      - &number { label: { en: Order, fr: Commande }, value: "'#' + record.number" }
      - label: *items
        value: "record.lines.map(l, {'text': l.name, 'amount': l.price})"
        currency: record.currency
      - { label: *shipping, value: record.shipping, currency: record.currency }
      - &refund
        label: { en: Refund, fr: Remboursement }
        value: refund
        currency: record.currency
    run:
      http:
        <<: &refund_request
          method: POST
          url: ${WOOCOMMERCE_URL-https://shop.example}/wp-json/wc/v3/orders/{order}/refunds
          headers: *key
          doneIf: response.body.refunded_payment == true
          failedIf: response.body.code == 'woocommerce_rest_cannot_create_order_refund'
        # Without api_refund, WooCommerce would record a refund and move no money.
        body:
          amount: "{amount}"
          line_items: "{lines}"
          api_refund: true
          reason: Cancelled in the chat
    result: { model: [/amount] }

  - name: cancel_unpaid_order
    title: *cancel
    description: Cancel an order that has been neither paid nor shipped.
    audiences: *customers
    inputSchema: *by_id
    let: *find_order
    rules:
      - *own_order
      - require: record.status in ['pending', 'on-hold', 'processing'] && size(record.tracking) == 0
        message: *too_late
      - require: "!has(record.paid)"
        message:
          en: This order has been paid, so it must be cancelled with a refund.
          fr: Cette commande a été payée, elle doit donc être annulée avec un remboursement.
    preview:
      - *number
      - { label: *items, value: "record.lines.map(l, {'text': l.name})" }
    run:
      http:
        method: PUT
        url: ${WOOCOMMERCE_URL-https://shop.example}/wp-json/wc/v3/orders/{order}
        headers: *key
        body: { status: cancelled }
        doneIf: response.body.status == 'cancelled'
    result: { model: [/status] }

  - name: return_items
    title: { en: "Return these items?", fr: "Retourner ces articles ?" }
    description: Take back whole lines of a completed order, and refund them. track_order gives their ids.
    audiences: *customers
    inputSchema:
      properties:
        order: *id
        items:
          { type: array, items: { type: integer }, minItems: 1, maxItems: 100, uniqueItems: true }
      required: [order, items]
    let:
      <<: *find_order
      refunds: "lookup('get_refunded_lines', {'order': record.id})"
      returnable: record.lines.filter(l, !(l.id in refunds.flatten()))
      chosen: returnable.filter(l, l.id in args.items)
      lines: chosen.map(l, l.refund)
      refund: min(chosen.map(l, l.price).sum(), record.total - record.refunded)
      amount: string(refund)
    rules:
      - *own_order
      - require: record.status == 'completed' && has(record.completed)
        message:
          en: Only an order that has shipped can be returned.
          fr: Seule une commande expédiée peut être retournée.
      - require: now < timestamp(record.completed + 'Z') + duration(string(return_days * 24) + 'h')
        message:
          en: Returns close {return_days} days after shipping.
          fr: Les retours sont possibles pendant {return_days} jours après l’expédition.
      - require: size(chosen) == size(args.items) && refund > 0
        message: &refunded
          en: An item is not in this order, or was refunded already.
          fr: Un article n’est pas dans cette commande, ou a déjà été remboursé.
      # WooCommerce accepts the same refund twice, and a cache can hide the first.
      - once: chosen.map(l, [record.id, l.id])
        message: *refunded
      # A refund that names no line may have been for these.
      - require: refunds.all(ids, size(ids) > 0)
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
      /items: "returnable.map(l, {'value': l.id, 'label': l.name})"
    preview:
      - *number
      - label: *items
        value: "chosen.map(l, {'text': l.name, 'amount': l.price})"
        currency: record.currency
      - *refund
    run:
      http:
        <<: *refund_request
        body:
          amount: "{amount}"
          line_items: "{lines}"
          api_refund: true
          api_restock: false
          reason: Returned in the chat
    result: { model: [/amount] }
