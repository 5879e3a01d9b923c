# For `callgate test` and `callgate probe`. Each case brings its own records, so neither needs Stripe.
- title: A guest lists their orders
  <<: &guest
    audience: verified
    user: { id: guest-1, email: guest@example.com }
    now: "2030-03-10T12:00:00Z"
  name: list_orders
  expect: allow

- title: What is left of an order is refunded
  <<: &refund
    <<: *guest
    name: refund_order
    arguments: { order: cs_1 }
    records:
      get_charge:
        - arguments: { order: cs_1 }
          result:
            id: ch_1
            email: Guest@example.com
            currency: EUR
            cents: 4990
            created: 1899000000
            disputed: false
  after:
    get_charge: [{ result: { cents: 0 } }]
  expect: confirm
  confirmBy: visitor
  preview: { Refund: 49.9 }

- title: Another guest learns nothing of it
  <<: *refund
  user: { id: guest-2, email: other@example.com }
  expect: deny
  rule: no such order

- title: On top of earlier refunds, it goes to staff
  <<: *refund
  history: { refund_order: [{ values: { cents: 18000 } }] }
  expect: confirm
  confirmBy: staff

- title: A late refund is refused
  <<: *refund
  now: "2030-04-01T12:00:00Z"
  expect: deny
  rule: Refunds close
