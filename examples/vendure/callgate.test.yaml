# For `callgate test` and `callgate probe`. Each case brings its own records, so neither needs a shop.
- title: A guest lists their orders
  <<: &guest
    audience: verified
    user: { id: guest-1, email: guest@example.com }
    now: "2030-03-10T12:00:00Z"
  name: list_orders
  expect: allow

- title: A guest tracks their order
  <<: *guest
  name: track_order
  arguments: { order: K7Q2 }
  records: &paid
    get_order:
      - arguments: { order: K7Q2 }
        result: &order
          id: "7"
          code: K7Q2
          state: PaymentSettled
          currencyCode: EUR
          shippingWithTax: 490
          totalWithTax: 26478
          customer: { emailAddress: guest@example.com }
          lines:
            - id: "11"
              quantity: 2
              proratedLinePriceWithTax: 3998
              productVariant: { name: Bowl }
            - id: "12"
              quantity: 1
              proratedLinePriceWithTax: 21990
              productVariant: { name: Pan }
          fulfillments: []
          payments: [&payment { id: "5", state: Settled, amount: 26478, refunds: [] }]
  expect: allow

- title: Another guest learns nothing of it
  <<: *guest
  user: { id: guest-2, email: other@example.com }
  name: track_order
  arguments: { order: K7Q2 }
  records: *paid
  expect: deny
  rule: no such order

- title: A paid order is cancelled and refunded, shipping included
  <<: *guest
  name: cancel_order
  arguments: { order: K7Q2 }
  records: *paid
  after:
    get_order: [{ result: { state: Cancelled } }]
  expect: confirm
  preview: { Refund: 264.78 }

- title: An order that has shipped is not cancelled
  <<: *guest
  name: cancel_order
  arguments: { order: K7Q2 }
  records: &delivered
    get_order:
      - arguments: { order: K7Q2 }
        result:
          <<: *order
          state: Delivered
          fulfillments:
            [
              {
                state: Delivered,
                method: Post,
                trackingCode: 6A1,
                updatedAt: "2030-03-01T09:00:00.000Z",
              },
            ]
  expect: deny
  rule: packed or shipped

- title: A delivered line is refunded
  <<: &return
    <<: *guest
    name: return_items
    arguments: { order: K7Q2, items: ["11"] }
    records: *delivered
  after:
    get_order:
      - result:
          payments:
            [
              {
                <<: *payment,
                refunds: [{ state: Settled, total: 3998, lines: [{ orderLineId: "11" }] }],
              },
            ]
  expect: confirm
  confirmBy: visitor
  preview: { Refund: 39.98 }

- title: A large return goes to staff
  <<: *return
  arguments: { order: K7Q2, items: ["12"] }
  expect: confirm
  confirmBy: staff

- title: So does a small one, on top of earlier returns
  <<: *return
  history: { return_items: [{ values: { refund: 180 } }] }
  expect: confirm
  confirmBy: staff

- title: A late return is refused
  <<: *return
  now: "2030-04-01T12:00:00Z"
  expect: deny
  rule: Returns close
