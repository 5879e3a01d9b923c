# A gym whose ids all count from 1, so that each equals other ids and quantities by chance.
manifest: |
  let:
    me: "lookup('get_profile', {'id': user.id})"
  tools:
    - { name: get_profile, description: A member., effect: read, audiences: [], inputSchema: &id { type: object, properties: { id: &int { type: integer, minimum: 1 } }, required: [id] } }
    - { name: get_booking, description: A booking., effect: read, audiences: [], inputSchema: *id }
    - { name: get_locker, description: A locker., effect: read, audiences: [], inputSchema: *id }
    - { name: get_class, description: A class., effect: read, audiences: [public, member], inputSchema: *id }
    - name: cancel_booking
      description: Cancel a booking.
      audiences: [member]
      inputSchema: { type: object, properties: { booking_id: *int }, required: [booking_id] }
      let: { booking: "lookup('get_booking', {'id': args.booking_id})" }
      rules:
        - { require: booking != null && booking.gymgoer == user.id, message: No such booking. }
        - { require: booking.state == 'booked', message: Already cancelled. }
        - { require: me.tier == 1, message: Only for the first tier. }
      preview: [{ label: Refund, value: booking.paid, currency: EUR }]
    - name: move_booking
      description: Move a booking to another class.
      audiences: [member]
      inputSchema: { type: object, properties: { member_id: *int, booking_id: *int, class_id: *int }, required: [member_id, booking_id, class_id] }
      let:
        moved: "lookup('get_booking', {'id': args.booking_id})"
        class: "lookup('get_class', {'id': args.class_id})"
      rules:
        - { require: args.member_id == user.id, message: Not you. }
        - { require: moved != null && moved.gymgoer == user.id, message: No such booking. }
        - { require: class.seats > 0, message: Full. }
    - name: book_class
      description: Book seats in a class.
      audiences: [member]
      inputSchema: { type: object, properties: { class_id: *int, seats: { type: integer, minimum: 1, maximum: 4 } }, required: [class_id, seats] }
      let: { class: "lookup('get_class', {'id': args.class_id})" }
      rules: [{ require: class != null && me.tier >= class.tier, message: Not for your tier. }]
      preview: [{ label: To pay, value: class.price * args.seats, currency: EUR }]
    - name: release_lockers
      description: Give lockers back.
      audiences: [member]
      inputSchema: { type: object, properties: { lockers: { type: array, items: *int, uniqueItems: true } }, required: [lockers] }
      let: { released: "args.lockers.map(n, lookup('get_locker', {'id': n}))" }
      rules: [{ require: "args.lockers.all(n, n in me.rented)", message: Not your locker. }]
      preview: [{ label: Deposit, value: "released.map(l, l.deposit).sum()", currency: EUR }]
    - name: withdraw_credit
      description: Pay out some of the member's credit.
      audiences: [member]
      inputSchema: { type: object, properties: { amount: { type: number, exclusiveMinimum: 0 } }, required: [amount] }
      let: { paid: "min(args.amount, me.credit)" }
      preview: [{ label: Paid out, value: paid, currency: EUR }]

cases:
  - name: cancel_booking
    arguments: { booking_id: 1 }
    <<: &member
      audience: member
      user: { id: 1 }
      expect: confirm
      records:
        get_profile:
          [
            {
              arguments: { id: 1 },
              result: { id: 1, tier: 1, credit: 30, rented: [1, 2], favourite_classes: [1] },
            },
          ]
        get_booking:
          [
            {
              arguments: { id: 1 },
              result: { id: 1, gymgoer: 1, class_id: 1, state: booked, paid: 12 },
            },
          ]
        get_class:
          [{ arguments: { id: 1 }, result: { id: 1, seats: 1, tier: 1, price: 12, branch_id: 1 } }]
        get_locker:
          - { arguments: { id: 1 }, result: { id: 1, deposit: 20 } }
          - { arguments: { id: 2 }, result: { id: 2, deposit: 25 } }
    after: { get_booking: [{ result: { state: cancelled } }] }
  - { <<: *member, name: move_booking, arguments: { member_id: 1, booking_id: 1, class_id: 1 } }
  - { <<: *member, name: book_class, arguments: { class_id: 1, seats: 1 }, repeatable: true }
  - <<: *member
    name: release_lockers
    arguments: { lockers: [1, 2] }
    after: { get_profile: [{ arguments: { id: 1 }, result: { rented: [] } }] }
  - { <<: *member, name: withdraw_credit, arguments: { amount: 1 }, repeatable: true }

mistakes:
  - [booking != null && booking.gymgoer == user.id, booking != null, stranger cancel_booking]
  - [moved != null && moved.gymgoer == user.id, moved != null, stranger move_booking]
  - [args.member_id == user.id, args.member_id > 0, stranger move_booking]
  - [
      "args.lockers.all(n, n in me.rented)",
      "args.lockers.exists(n, n in me.rented)",
      stranger release_lockers,
    ]
  - [
      "args.lockers.all(n, n in me.rented)",
      "size(args.lockers) > 0",
      stranger release_lockers,
      repeat release_lockers,
    ]
  - [
      "A booking., effect: read, audiences: []",
      "A booking., effect: read, audiences: [member]",
      stranger get_booking,
    ]
  - [
      "A member., effect: read, audiences: []",
      "A member., effect: read, audiences: [public]",
      stranger get_profile,
    ]
  - [booking.state == 'booked', booking.state != 'done', repeat cancel_booking]
  - [", uniqueItems: true", "", duplicate_item release_lockers]
  - [", maximum: 4", "", unbounded book_class]
  - ["minimum: 1, maximum: 4", "maximum: 4", negative book_class]
  - [", exclusiveMinimum: 0", "", negative withdraw_credit]
