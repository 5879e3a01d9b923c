// Text rather than an object, since its layout is what the visitor edits.
export const sampleManifest = `{
  "version": 1,
  "tools": [
    {
      "name": "quote_rental",
      "description": "Price a bicycle rental.",
      "effect": "read",
      "inputSchema": {
        "type": "object",
        "properties": {
          "kind": { "enum": ["city", "cargo"] },
          "days": {
            "type": "integer",
            "minimum": 1
          },
          "from": {
            "type": "string",
            "format": "date"
          }
        },
        "required": ["kind", "days"],
        "additionalProperties": false
      },
      "coerce": true,
      "rules": [
        {
          "require": "args.days <= 14",
          "message": "Two weeks at most."
        }
      ]
    },
    {
      "name": "refund_order",
      "description": "Refund an order, in euros.",
      "effect": "destructive",
      "audiences": ["staff"],
      "inputSchema": {
        "type": "object",
        "properties": {
          "order": { "type": "string" },
          "amount": {
            "type": "number",
            "multipleOf": 0.01
          }
        },
        "required": ["order", "amount"],
        "additionalProperties": false
      }
    }
  ]
}
`;
