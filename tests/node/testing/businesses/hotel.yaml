# A hotel that knows its guests by email, in any case, and gives amounts as text. Its cases' fixtures
# have no arguments, so they answer any look-up.
manifest: |
  let:
    me: "lookup('get_account', {'id': user.id})"
  tools:
    - { name: get_account, description: An account., effect: read, audiences: [], inputSchema: { type: object, properties: { id: { type: string, format: uuid } } } }
    - { name: get_stay, description: A stay., effect: read, audiences: [], inputSchema: &code { type: object, properties: { code: { type: string, pattern: "^[A-Z]{2}-[0-9]{3}$" } }, required: [code] } }
    - { name: get_bill, description: A bill., effect: read, audiences: [], inputSchema: { type: object, properties: { number: { type: integer } } } }
    - name: cancel_stay
      description: Cancel a stay, for a guest who knows its email.
      inputSchema: { type: object, properties: { code: { type: string }, email: { type: string, format: email } }, required: [code, email] }
      askVisitor: [email]
      let: { stay: &stay "lookup('get_stay', {'code': args.code.upperAscii()})" }
      rules:
        - { require: stay != null && stay.email.lowerAscii() == args.email.lowerAscii(), message: No such stay. }
        - { once: stay.code, message: Already cancelled. }
      preview: [{ label: Refund, value: double(stay.total), currency: EUR }]
    - name: ask_callback
      description: Ask the desk to call.
      inputSchema: { type: object, properties: { phone: { type: string, pattern: "^[0-9]{10}$" } }, required: [phone] }
      askVisitor: [phone]
    - name: claim_goodwill
      description: Refund part of a stay.
      audiences: [member]
      inputSchema: { type: object, properties: { code: { type: string }, amount: { type: string, pattern: "^[0-9]+[.][0-9]{2}$" } }, required: [code, amount] }
      let: { stay: *stay, amount: double(args.amount) }
      rules:
        - { require: stay != null && stay.email.lowerAscii() == me.email, message: No such stay. }
        - { require: amount <= 50, message: Staff decide., otherwise: staff }
        - { require: "!history.claim_goodwill.exists(c, c.args.code == args.code)", message: Asked before., otherwise: staff }
      preview: [{ label: Refund, value: amount, currency: EUR }]
    - name: dispute_charges
      description: Take charges off a bill.
      audiences: [member]
      inputSchema:
        type: object
        properties:
          bill: { type: integer }
          lines: { type: array, maxItems: 3, items: { type: object, properties: { item: { type: string }, quantity: { type: integer, minimum: 1 } }, required: [item, quantity] } }
        required: [bill, lines]
      let:
        bill: "lookup('get_bill', {'number': args.bill})"
        billed: "lookup('get_stay', {'code': bill.stay})"
      rules:
        - { require: billed.email.lowerAscii() == me.email, message: No such bill. }
        - { require: "args.lines.all(l, args.lines.filter(m, m.item == l.item).map(m, m.quantity).sum() <= bill.lines.filter(b, b.item == l.item)[0].quantity)", message: Too many. }
        - { require: "!bill.disputed", message: Disputed already. }
      preview: [{ label: Refund, value: "args.lines.map(l, l.quantity * bill.lines.filter(b, b.item == l.item)[0].price).sum()", currency: EUR }]

cases:
  - name: cancel_stay
    arguments: { code: ab-999 }
    expect: confirm
    records: &records
      get_account: [{ result: { email: ana@example.com } }]
      get_stay: [{ result: { code: AB-999, email: Ana@Example.com, total: "240.00" } }]
      get_bill:
        [
          {
            result:
              {
                stay: AB-999,
                disputed: false,
                lines:
                  [{ item: water, quantity: 2, price: 4 }, { item: spa, quantity: 1, price: 60 }],
              },
          },
        ]
  - { name: ask_callback, expect: confirm }
  - <<:
      &member {
        audience: member,
        user: { id: 5f0c6a1e-3b7d-4c2a-9e1f-0a1b2c3d4eff },
        records: *records,
        expect: confirm,
      }
    name: claim_goodwill
    arguments: { code: AB-999, amount: "20.00" }
  - <<: *member
    name: dispute_charges
    arguments: { bill: 31, lines: [{ item: water, quantity: 1 }, { item: spa, quantity: 1 }] }
    after: { get_bill: [{ arguments: { number: 31 }, result: { disputed: true } }] }

mistakes:
  - [
      stay.email.lowerAscii() == args.email.lowerAscii(),
      "args.email.contains('@')",
      stranger cancel_stay,
    ]
  - [" && stay.email.lowerAscii() == args.email.lowerAscii()", "", stranger cancel_stay]
  - [" && stay.email.lowerAscii() == me.email", "", stranger claim_goodwill]
  - [
      billed.email.lowerAscii() == me.email,
      "billed.email.lowerAscii().endsWith('@example.com')",
      stranger dispute_charges,
    ]
  - [
      "A stay., effect: read, audiences: []",
      "A stay., effect: read, audiences: [public]",
      stranger get_stay,
    ]
  - ["once: stay.code", "require: stay.code != ''", repeat cancel_stay]
  - [c.args.code == args.code, c.args.code != args.code, repeat claim_goodwill]
  - [amount <= 50, amount >= 0, unbounded claim_goodwill]
  - ['"^[0-9]+[.]', '"^-?[0-9]+[.]', negative claim_goodwill]
  - [
      "args.lines.filter(m, m.item == l.item).map(m, m.quantity).sum()",
      l.quantity,
      duplicate_item dispute_charges,
    ]
  - [
      "quantity: { type: integer, minimum: 1 }",
      "quantity: { type: integer }",
      negative dispute_charges,
    ]
