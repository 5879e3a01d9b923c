# One sound case for each tool. `callgate probe` starts from these.
- { name: get_weather, arguments: { town: Lyon }, expect: allow }
- { name: check_stock, arguments: { product: gravel }, expect: allow }
- { name: show_product, arguments: { product: gravel }, expect: allow }
- { name: request_test_ride, arguments: { product: city }, expect: confirm, confirmBy: staff }
- { name: list_orders, audience: member, user: { id: customer-1 }, expect: allow }
- { name: refund_order, arguments: { order: "1042", amount: 20 }, audience: staff, expect: confirm }

- title: A repair takes a free time, which is then no longer free
  name: book_repair
  arguments: { at: "2030-03-14T09:00:00Z", bicycles: 2, phone: "0102030405" }
  stage: confirmed
  now: 2030-03-13T12:00:00Z
  records:
    free_slots: [{ result: { slots: ["2030-03-14T09:00:00Z", "2030-03-14T10:00:00Z"] } }]
  after:
    free_slots: [{ result: { slots: ["2030-03-14T10:00:00Z"] } }]
  expect: confirm
  preview: { To pay at the workshop: 70 }

- title: An order that is being prepared is refunded in full
  name: cancel_order
  arguments: { order: "1043" }
  <<: &member
    audience: member
    user: { id: customer-1 }
    expect: confirm
    records:
      get_order:
        - arguments: { id: "1042" }
          result:
            id: "1042"
            customer: customer-1
            status: delivered
            card: "4242"
            lines:
              - { sku: helmet, name: { en: Helmet, fr: Casque }, price: 59 }
              - &lock { sku: lock, name: { en: Lock, fr: Antivol }, price: 45.5 }
        - arguments: { id: "1043" }
          result:
            { id: "1043", customer: customer-1, status: preparing, card: "4242", lines: [*lock] }
  after:
    get_order: [{ arguments: { id: "1043" }, result: { status: cancelled } }]
  preview: { Refund: 45.5 }

- <<: *member
  title: A returned item is refunded, and leaves the order
  name: return_items
  arguments: { order: "1042", skus: [helmet] }
  after:
    get_order: [{ arguments: { id: "1042" }, result: { lines: [*lock] } }]
  preview: { Refund: 59 }
