# A marina with small ids. Each kind of record names its owner under another key, and only one rule
# compares each key with the user, so a manifest that lacks that rule gives no hint.
manifest: |
  tools:
    - { name: get_mooring, description: A mooring., effect: read, audiences: [], inputSchema: &no { properties: { no: &int { type: integer, minimum: 1 } }, required: [no] } }
    - { name: get_invoice, description: An invoice., effect: read, audiences: [], inputSchema: *no }
    - { name: get_lift, description: A crane lift., effect: read, audiences: [], inputSchema: *no }
    - { name: get_fob, description: A gate fob., effect: read, audiences: [], inputSchema: *no }
    - { name: get_parcel, description: A parcel., effect: read, audiences: [], inputSchema: *no }
    - { name: get_sale, description: A chandlery sale., effect: read, audiences: [], inputSchema: *no }
    - { name: get_pump, description: A fuel pump., effect: read, audiences: [], inputSchema: *no }
    - { name: get_berth, description: A berth., effect: read, audiences: [public, sailor], inputSchema: *no }
    - name: get_survey
      description: A hull survey.
      effect: read
      audiences: [sailor]
      inputSchema: *no
      let: { survey: "lookup('get_survey', {'no': args.no})" }
      rules: [{ require: survey != null && survey.acct == user.id, message: No such survey. }]
    - name: end_mooring
      description: End a mooring early.
      audiences: [sailor]
      inputSchema: { properties: { mooring: *int }, required: [mooring] }
      let: { stay: "lookup('get_mooring', {'no': args.mooring})" }
      rules:
        - { require: stay != null && stay.holder == user.id, message: No such mooring. }
        - { require: stay.state == 'open', message: It has ended. }
      preview: [{ label: Refund, value: stay.nights * stay.nightly, currency: EUR }]
    - name: dispute
      description: Credit part of an invoice.
      audiences: [sailor]
      inputSchema: { properties: { bill: *int, sum: { type: number, exclusiveMinimum: 0 } }, required: [bill, sum] }
      let: { invoice: "lookup('get_invoice', {'no': args.bill})" }
      rules:
        - { require: invoice != null && invoice.client_no == user.id, message: No such invoice. }
        - { require: args.sum <= invoice.gross, message: More than was billed. }
        - { once: invoice.no, message: Disputed already. }
      preview: [{ label: Credit, value: args.sum, currency: EUR }]
    - name: move_lift
      description: Move a lift to another berth.
      audiences: [sailor]
      inputSchema: { properties: { lift_no: *int, berth_no: *int }, required: [lift_no, berth_no] }
      let:
        lift: "lookup('get_lift', {'no': args.lift_no})"
        berth: "lookup('get_berth', {'no': args.berth_no})"
      rules:
        - { require: lift != null && lift.booked_by == user.id, message: No such lift. }
        - { require: berth.free, message: Taken. }
    - name: block_fob
      description: Block a lost fob.
      audiences: [sailor]
      inputSchema: { properties: { serial: *int }, required: [serial] }
      let: { fob: "lookup('get_fob', {'no': args.serial})" }
      rules: [{ require: fob != null && fob.issued.cust == user.id, message: No such fob. }]
    - name: forward_parcel
      description: Send a parcel on.
      audiences: [sailor]
      inputSchema: { properties: { parcel: *int }, required: [parcel] }
      let: { held: "lookup('get_parcel', {'no': args.parcel})" }
      rules: [{ require: held != null && held.notify.lowerAscii() == user.email.lowerAscii(), message: No such parcel. }]
    - name: take_back
      description: Refund goods from the chandlery.
      audiences: [sailor]
      inputSchema: { properties: { sale: *int, parts: { type: array, items: *int, minItems: 1, uniqueItems: true } }, required: [sale, parts] }
      let: { bought: "lookup('get_sale', {'no': args.sale})" }
      rules:
        - { require: bought != null && bought.captain == user.id, message: No such sale. }
        - { require: "args.parts.all(p, bought.rows.exists(r, r.article == p))", message: Not in this sale. }
      preview: [{ label: Refund, value: "args.parts.map(p, bought.rows.filter(r, r.article == p)[0].net).sum()", currency: EUR }]
    - name: buy_fuel
      description: Buy fuel.
      audiences: [sailor]
      inputSchema: { properties: { pump: *int, litres: { type: number, minimum: 1, maximum: 400 } }, required: [pump, litres] }
      let: { source: "lookup('get_pump', {'no': args.pump})" }
      preview: [{ label: To pay, value: source.per_litre * args.litres, currency: EUR }]
    - name: close_tab
      description: Close a bar tab.
      audiences: [sailor]
      inputSchema: { properties: { acct: *int }, required: [acct] }
      rules: [{ require: args.acct == user.id, message: Not your tab. }]

cases:
  - name: end_mooring
    arguments: { mooring: 7 }
    <<: &sailor
      audience: sailor
      user: { id: 2, email: Ana.Silva@Example.com }
      expect: confirm
      records:
        get_mooring:
          - arguments: { no: 7 }
            result: { no: 7, holder: 2, berth: 1, nights: 2, nightly: 30, state: open }
        get_invoice: [{ arguments: { no: 1 }, result: { no: 1, client_no: "2", gross: "70.00" } }]
        get_lift: [{ arguments: { no: 2 }, result: { no: 2, booked_by: 2, berth: 7 } }]
        get_fob: [{ arguments: { no: 1 }, result: { no: 1, issued: { cust: 2 } } }]
        get_parcel: [{ arguments: { no: 7 }, result: { no: 7, notify: ANA.silva@example.COM } }]
        get_survey: [{ arguments: { no: 1 }, result: { no: 1, acct: 2 } }]
        get_sale:
          - arguments: { no: 1 }
            result: { no: 1, captain: 2, rows: [{ article: 1, net: 9 }, { article: 7, net: 4 }] }
        get_pump: [{ arguments: { no: 2 }, result: { no: 2, per_litre: 2, berth: 2, grade: 2 } }]
        get_berth: [{ arguments: { no: 2 }, result: { no: 2, free: true, pontoon: 2, draught: 2 } }]
    after: { get_mooring: [{ result: { state: ended } }] }
  - { <<: *sailor, name: get_survey, arguments: { no: 1 }, expect: allow }
  - { <<: *sailor, name: dispute, arguments: { bill: 1, sum: 2 } }
  - { <<: *sailor, name: move_lift, arguments: { lift_no: 2, berth_no: 2 } }
  - { <<: *sailor, name: block_fob, arguments: { serial: 1 } }
  - { <<: *sailor, name: forward_parcel, arguments: { parcel: 7 } }
  - <<: *sailor
    name: take_back
    arguments: { sale: 1, parts: [1, 7] }
    after: { get_sale: [{ result: { rows: [] } }] }
  - { <<: *sailor, name: buy_fuel, arguments: { pump: 2, litres: 2 }, repeatable: true }
  - { <<: *sailor, name: close_tab, arguments: { acct: 2 } }

mistakes:
  - [" && stay.holder == user.id", "", stranger end_mooring]
  - [" && invoice.client_no == user.id", "", stranger dispute]
  - [" && lift.booked_by == user.id", "", stranger move_lift]
  - [" && fob.issued.cust == user.id", "", stranger block_fob]
  - [" && bought.captain == user.id", "", stranger take_back]
  - [" && survey.acct == user.id", "", stranger get_survey]
  - [" && held.notify.lowerAscii() == user.email.lowerAscii()", "", stranger forward_parcel]
  - [args.acct == user.id, args.acct > 0, stranger close_tab]
  - [fob != null && fob.issued.cust == user.id, args.serial > 0, stranger block_fob]
  - [
      held != null && held.notify.lowerAscii() == user.email.lowerAscii(),
      args.parcel > 0,
      stranger forward_parcel,
    ]
  - ["fob != null &&", "fob != null ||", stranger block_fob]
  - [
      "fob., effect: read, audiences: []",
      "fob., effect: read, audiences: [public]",
      stranger get_fob,
    ]
  - [
      "parcel., effect: read, audiences: []",
      "parcel., effect: read, audiences: [sailor]",
      stranger get_parcel,
    ]
  - [stay.state == 'open', stay.state != 'void', repeat end_mooring]
  - ["once: invoice.no", "require: invoice.no > 0", repeat dispute]
  - [", uniqueItems: true", "", duplicate_item take_back]
  - [args.sum <= invoice.gross, invoice.gross > 0, unbounded dispute]
  - [", exclusiveMinimum: 0", "", negative dispute]
  - [", maximum: 400", "", unbounded buy_fuel]
  - ["minimum: 1, maximum: 400", "maximum: 400", negative buy_fuel]
  - [berth.free, berth.vacant, rule_error move_lift]
