// The tools that a real model is offered, both live and in its recorded streams.
export const MANIFEST = {
  tools: [
    {
      name: "check_stock",
      description: "Say how many units of a product are in stock.",
      effect: "read",
      inputSchema: {
        type: "object",
        properties: { product: { type: "string" } },
        required: ["product"],
      },
    },
    {
      name: "book_repair",
      description: "Book a bicycle repair.",
      inputSchema: {
        type: "object",
        properties: {
          at: { type: "string", format: "date-time" },
          bicycles: { type: "integer", minimum: 1 },
        },
        required: ["at", "bicycles"],
      },
    },
  ],
};
