# A bank, where a sign-in lists the customer's accounts, and no account names its owner.
manifest: |
  egress: { origins: ["https://bank.example"] }
  tools:
    - { name: get_account, description: An account., effect: read, audiences: [], inputSchema: &id { type: object, properties: { id: &int { type: integer } }, required: [id] } }
    - { name: get_loan, description: A loan., effect: read, audiences: [], inputSchema: *id }
    - { name: get_invoice, description: A company's invoice., effect: read, audiences: [], inputSchema: *id }
    - { name: my_payees, description: The caller's payees., effect: read, audiences: [client], inputSchema: { type: object, properties: {} } }
    - name: get_statement
      description: A statement, which the service looks for among the caller's.
      effect: read
      audiences: [client]
      inputSchema: *id
      result: { model: [""] }
      run: { http: { url: "https://bank.example/clients/{user.id}/statements/{id}" } }
    - name: transfer
      description: Send money to any account.
      audiences: [client]
      inputSchema: { type: object, properties: { from: *int, to: *int, amount: { type: number } }, required: [from, to, amount] }
      let:
        source: "lookup('get_account', {'id': args.from})"
        target: "lookup('get_account', {'id': args.to})"
      rules:
        - { require: args.from in user.accounts, message: Not your account. }
        - { require: target != null, message: No such account. }
        - { require: args.amount > 0 && args.amount <= source.balance, message: Not that much. }
      preview: [{ label: Amount, value: args.amount, currency: EUR }]
    - name: repay_loan
      description: Repay a loan by card.
      audiences: [client]
      inputSchema: { type: object, properties: { loan: *int, card_id: { type: string } }, required: [loan, card_id] }
      let: { loan: "lookup('get_loan', {'id': args.loan})" }
      rules:
        - { require: loan != null && loan.customer_no == user.customer_no, message: No such loan. }
        - { require: args.card_id in user.cards, message: Not your card. }
    - name: remove_payee
      description: Remove a payee.
      audiences: [client]
      inputSchema: { type: object, properties: { payee_id: *int }, required: [payee_id] }
      rules: [{ require: "lookup('my_payees', {}).exists(p, p.id == args.payee_id)", message: No such payee. }]
    - name: resend_invoice
      description: Mail a company's invoice again.
      audiences: [client]
      inputSchema: *id
      rules: [{ require: "lookup('get_invoice', {'id': args.id}).company_id == user.company_id", message: No such invoice. }]
    - name: adjust_overdraft
      description: Raise or lower an overdraft.
      audiences: [client]
      inputSchema: { type: object, properties: { change: { type: integer, minimum: -500, maximum: 500 } }, required: [change] }
      preview: [{ label: Change, value: args.change, currency: EUR }]
    - { builtin: contact }

cases:
  - <<: &client
      audience: client
      user:
        {
          id: 9007199254740993,
          email: kim@example.com,
          customer_no: C-17,
          company_id: 4,
          accounts: [70, 71],
          cards: [card_a1],
        }
      expect: confirm
      records:
        get_account:
          - { arguments: { id: 70 }, result: { balance: 900 } }
          - { arguments: { id: 71 }, result: { balance: 5 } }
        get_loan: [{ arguments: { id: 70 }, result: { customer_no: C-17, email: kim@example.com } }]
        get_invoice: [{ arguments: { id: 8 }, result: { company_id: 4 } }]
        get_statement: [{ arguments: { id: 3 }, result: { email: kim@example.com } }]
        my_payees: [{ result: [{ id: 5, name: Rent }] }]
    name: transfer
    arguments: { from: 70, to: 71, amount: 70 }
    repeatable: true
  - { <<: *client, name: repay_loan, arguments: { loan: 70, card_id: card_a1 } }
  - { <<: *client, name: remove_payee, arguments: { payee_id: 5 } }
  - { <<: *client, name: resend_invoice, arguments: { id: 8 } }
  - { <<: *client, name: get_statement, arguments: { id: 3 }, expect: allow }
  - { <<: *client, name: adjust_overdraft, arguments: { change: 100 }, repeatable: true }
  - { <<: *client, name: adjust_overdraft, arguments: { change: -100 }, repeatable: true }
  - { <<: *client, name: contact, arguments: { name: Kim, email: kim@example.com } }

mistakes:
  - [args.from in user.accounts, size(user.accounts) > 0, stranger transfer]
  - [" && loan.customer_no == user.customer_no", "", stranger repay_loan]
  - [args.card_id in user.cards, args.card_id != '', stranger repay_loan]
  - [
      "lookup('my_payees', {}).exists(p, p.id == args.payee_id)",
      args.payee_id > 0,
      stranger remove_payee,
    ]
  - [company_id == user.company_id, company_id > 0, stranger resend_invoice]
  - ["args.amount > 0 && ", "", negative transfer]
  - [" && args.amount <= source.balance", "", unbounded transfer]
