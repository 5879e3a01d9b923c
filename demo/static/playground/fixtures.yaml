user: { id: customer-1 }
records:
  get_order:
    - arguments: { id: "1042" }
      result:
        customer: customer-1
        status: delivered
        lines:
          - { sku: helmet, price: 59 }
          - { sku: lock, price: 45.5 }
          - { sku: bicycle, price: 1490 }
    - arguments: { id: "1043" }
      result:
        customer: customer-1
        status: shipped
        lines: [{ sku: seat, price: 119.9 }]
after:
  get_order:
    - arguments: { id: "1042" }
      result: { status: returned }
result: { parcel: R-5531 }
