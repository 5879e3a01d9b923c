# By page, a sound case for each tool of its manifests, unless the page prints one itself.
docs/reference/manifest.md:
  - name: order_status
    arguments: { order: "100042" }
    audience: customer
    user: { id: customer-1 }
    expect: allow
docs/reference/actions.md:
  - { name: contact, arguments: { name: Visitor, email: visitor@example.com }, expect: confirm }
README.md:
  - name: cancel_order
    arguments: { id: "1043" }
    audience: member
    user: { id: sam }
    records:
      get_order: [{ result: { id: "1043", customer: sam, status: pending, total: 84.5 } }]
    after:
      get_order: [{ result: { status: cancelled } }]
    expect: confirm
