# For `callgate test` and `callgate probe`. Each case brings its own records, so neither needs a shop.
# A record is what its tool's `value` gives.
- title: A guest lists their orders
  <<: &guest
    audience: verified
    user: { id: guest-1, email: guest@example.com }
    now: "2030-03-10T12:00:00Z"
  name: list_orders
  expect: allow

- title: A guest tracks their order, however they spelt their address at checkout
  <<: *guest
  name: track_order
  arguments: { order: 512 }
  records: &paid
    get_order:
      - arguments: { order: 512 }
        result: &order
          id: 512
          number: "512"
          status: processing
          email: Guest@example.com
          currency: EUR
          shipping: 4.9
          total: 264.78
          refunded: 0
          paid: "2030-02-27T10:00:00"
          tracking: []
          lines:
            - id: 71
              name: 2 × Bowl
              price: 39.98
              refund: { id: 71, quantity: 2, refund_total: 39.98 }
            - id: 72
              name: 1 × Pan
              price: 219.9
              refund: { id: 72, quantity: 1, refund_total: 219.9 }
  expect: allow

- title: Another guest learns nothing of it
  <<: *guest
  user: { id: guest-2, email: est@example.com }
  name: track_order
  arguments: { order: 512 }
  records: *paid
  expect: deny
  rule: no such order

- title: A paid order is cancelled by a refund of all of it
  <<: &cancel { <<: *guest, name: cancel_paid_order, arguments: { order: 512 }, records: *paid }
  after:
    get_order: [{ result: { status: refunded, refunded: 264.78 } }]
  expect: confirm
  preview: { Refund: 264.78 }

- title: A paid order is never cancelled without its refund
  <<: *cancel
  name: cancel_unpaid_order
  expect: deny
  rule: has been paid

- title: An unpaid order is promised no refund
  <<: *cancel
  records: &unpaid
    get_order: [{ arguments: { order: 512 }, result: { <<: *order, paid: null } }]
  expect: deny
  rule: nothing to refund

- title: An unpaid order is cancelled
  <<: *cancel
  name: cancel_unpaid_order
  records: *unpaid
  expect: confirm
  preview: { Refund: null }

- title: An order that has shipped is not cancelled
  <<: *cancel
  records: &shipped
    get_order:
      - arguments: { order: 512 }
        result: { <<: *order, status: completed, completed: "2030-03-01T09:00:00" }
    get_refunded_lines: [{ arguments: { order: 512 }, result: [] }]
  expect: deny
  rule: cannot be cancelled

- title: A shipped line is refunded
  <<: &return
    <<: *guest
    name: return_items
    arguments: { order: 512, items: [71] }
    records: *shipped
  after:
    get_order: [{ result: { refunded: 39.98 } }]
    get_refunded_lines: [{ result: [[71]] }]
  expect: confirm
  confirmBy: visitor
  preview: { Refund: 39.98 }

- title: It is refunded once, even if the shop does not show the first refund yet
  <<: *return
  once: { return_items: [[512, 71]] }
  expect: deny
  rule: refunded already

- title: A large return goes to staff
  <<: *return
  arguments: { order: 512, items: [72] }
  expect: confirm
  confirmBy: staff

- title: A late return is refused
  <<: *return
  now: "2030-04-01T12:00:00Z"
  expect: deny
  rule: Returns close
