# A music school. Ownership is by list and by email, the lists are not named after the arguments,
# and the user's id is 1, like much else.
manifest: |
  let:
    home: "lookup('get_file', {'key': user.id})"
  tools:
    - { name: get_file, description: A family's file., effect: read, audiences: [], inputSchema: &key { properties: { key: &int { type: integer, minimum: 1 } }, required: [key] } }
    - { name: get_instrument, description: A hired instrument., effect: read, audiences: [], inputSchema: *key }
    - { name: get_course, description: A course., effect: read, audiences: [], hold: false, inputSchema: *key }
    - { name: get_report, description: A report., effect: read, audiences: [], inputSchema: *key }
    - { name: get_trip, description: A trip., effect: read, audiences: [], inputSchema: *key }
    - { name: get_ticket, description: A concert ticket., effect: read, audiences: [], inputSchema: *key }
    - name: hand_in
      description: Hand hired instruments in.
      audiences: [family]
      inputSchema: { properties: { tags: { type: array, items: *int, minItems: 1, uniqueItems: true } }, required: [tags] }
      let: { hired: "args.tags.map(t, lookup('get_instrument', {'key': t}))" }
      rules: [{ require: "args.tags.all(t, t in home.on_hire)", message: Not hired by you. }]
      preview: [{ label: Deposit, value: "hired.map(i, i.bond).sum()", currency: GBP }]
    - name: report_absence
      description: Say that a child is absent.
      audiences: [family]
      inputSchema: { properties: { pupil: *int, days: { type: integer, minimum: 1, maximum: 10 } }, required: [pupil, days] }
      rules: [{ require: args.pupil in home.children, message: Not your child. }]
    - name: stop_debit
      description: Stop a direct debit.
      audiences: [family]
      inputSchema: { properties: { debit_id: *int }, required: [debit_id] }
      rules: [{ require: "home.mandates.exists(m, m.ref == args.debit_id)", message: Not your debit. }]
    - name: free_peg
      description: Give up a coat peg.
      audiences: [family]
      inputSchema: { properties: { peg: *int }, required: [peg] }
      rules: [{ require: args.peg in user.pegs, message: Not your peg. }]
    - name: enrol
      description: Enrol in a course.
      audiences: [family]
      inputSchema:
        properties:
          course: *int
          extras: { type: array, maxItems: 3, items: { properties: { what: { enum: [book, exam] }, n: { type: integer, minimum: 1, maximum: 5 } }, required: [what, n] } }
        required: [course, extras]
      let: { taught: "lookup('get_course', {'key': args.course})" }
      rules: [{ require: taught != null && home.standing == 'good', message: Ask the office. }]
      preview: [{ label: Fee, value: "taught.fee + args.extras.map(e, e.n * 10).sum()", currency: GBP }]
    - name: order_scores
      description: Buy sheet music.
      audiences: [family]
      inputSchema: { properties: { products: { type: array, items: *int, maxItems: 5 }, urgency: { type: integer, minimum: 1, maximum: 3 } }, required: [products] }
      rules: [{ require: home.standing != 'barred', message: Ask the office. }]
      preview: [{ label: Price, value: size(args.products) * 8, currency: GBP }]
    - name: sign_report
      description: Sign a report.
      audiences: [family]
      inputSchema: { properties: { report: *int }, required: [report] }
      let: { sheet: "lookup('get_report', {'key': args.report})" }
      rules: [{ require: sheet != null && user.id in sheet.guardians, message: No such report. }, { require: sheet.branch_id == home.branch_id, message: Wrong branch. }]
    - name: leave_trip
      description: Withdraw from a trip.
      audiences: [family]
      inputSchema: { properties: { trip: *int }, required: [trip] }
      let: { outing: "lookup('get_trip', {'key': args.trip})" }
      rules: [{ require: "outing != null && outing.going.exists(e, e.lowerAscii() == user.email.lowerAscii())", message: Not on this trip. }]
    - name: refund_ticket
      description: Refund part of a guest's ticket.
      audiences: [public]
      askVisitor: [bought_as]
      inputSchema: { properties: { stub: *int, bought_as: { type: string, format: email }, pounds: { type: string, pattern: '^\d{1,9}\.\d\d$' } }, required: [stub, bought_as, pounds] }
      let: { ticket: "lookup('get_ticket', {'key': args.stub})" }
      rules:
        - { require: ticket != null && ticket.sent.lowerAscii() == args.bought_as.lowerAscii(), message: No such ticket. }
        - { require: "!ticket.refunded", message: Refunded already. }
        - { require: args.pounds <= ticket.face, message: Above its price., otherwise: staff }
      preview: [{ label: Refund, value: args.pounds, currency: GBP }]

cases:
  - name: hand_in
    arguments: { tags: [2, 7] }
    <<: &family
      audience: family
      user: { id: 1, email: Kofi.Mensah@Example.org, pegs: [2, 7] }
      expect: confirm
      records:
        get_file:
          - arguments: { key: 1 }
            result:
              {
                key: 1,
                standing: good,
                branch_id: 1,
                on_hire: [2, 7],
                children: [7],
                mandates: [{ ref: 2, day: 1 }],
              }
        get_instrument:
          - { arguments: { key: 2 }, result: { key: 2, bond: 40 } }
          - { arguments: { key: 7 }, result: { key: 7, bond: 90 } }
        get_course: [{ arguments: { key: 2 }, result: { key: 2, fee: 120, stave: 1, term: 1 } }]
        get_report: [{ arguments: { key: 7 }, result: { key: 7, branch_id: 1, guardians: [2, 1] } }]
        get_trip:
          [
            {
              arguments: { key: 1 },
              result: { key: 1, going: [x@example.org, kofi.mensah@EXAMPLE.org] },
            },
          ]
    after: { get_file: [{ result: { on_hire: [] } }] }
  - { <<: *family, name: report_absence, arguments: { pupil: 7, days: 1 } }
  - { <<: *family, name: stop_debit, arguments: { debit_id: 2 } }
  - { <<: *family, name: free_peg, arguments: { peg: 2 } }
  - {
      <<: *family,
      name: enrol,
      arguments: { course: 2, extras: [{ what: book, n: 1 }] },
      repeatable: true,
    }
  - {
      <<: *family,
      name: order_scores,
      arguments: { products: [2, 1], urgency: 1 },
      repeatable: true,
    }
  - { <<: *family, name: sign_report, arguments: { report: 7 } }
  - { <<: *family, name: leave_trip, arguments: { trip: 1 } }
  - name: refund_ticket
    arguments: { stub: 1, pounds: "7.00" }
    expect: confirm
    records:
      get_ticket:
        - arguments: { key: 1 }
          result: { key: 1, sent: Mia.Roux@Example.fr, face: "12.00", refunded: false }
    after: { get_ticket: [{ result: { refunded: true } }] }

mistakes:
  - ["args.tags.all(t, t in home.on_hire)", "size(home.on_hire) > 0", stranger hand_in]
  - ["args.tags.all(t,", "args.tags.exists(t,", stranger hand_in]
  - [args.pupil in home.children, size(home.children) > 0, stranger report_absence]
  - [args.pupil in home.children, args.pupil > 0, stranger report_absence]
  - [m.ref == args.debit_id, m.ref > 0, stranger stop_debit]
  - [args.peg in user.pegs, args.peg > 0, stranger free_peg]
  - [" && user.id in sheet.guardians", "", stranger sign_report]
  - [e.lowerAscii() == user.email.lowerAscii(), e != '', stranger leave_trip]
  - [" && ticket.sent.lowerAscii() == args.bought_as.lowerAscii()", "", stranger refund_ticket]
  - [
      "file., effect: read, audiences: []",
      "file., effect: read, audiences: [family]",
      stranger get_file,
    ]
  - [
      "instrument., effect: read, audiences: []",
      "instrument., effect: read, audiences: [family]",
      stranger get_instrument,
    ]
  - [
      "ticket., effect: read, audiences: []",
      "ticket., effect: read, audiences: [public]",
      stranger get_ticket,
    ]
  - ['"!ticket.refunded"', ticket.key > 0, repeat refund_ticket]
  - [", uniqueItems: true", "", duplicate_item hand_in]
  - [args.pounds <= ticket.face, ticket.face > 0, unbounded refund_ticket]
  - ['^\d{1,9}', '^-?\d{1,9}', negative refund_ticket]
  - [", maximum: 5", "", unbounded enrol]
  - ["minimum: 1, maximum: 5", "maximum: 5", negative enrol]
  - [home.standing, home.standng, rule_error enrol]
