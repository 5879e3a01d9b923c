// Checked by the compiler and never run: a handler's arguments have its schema's type.
import { streamText } from "ai";
import { z } from "zod";
import { createToolSet, repairToolCall } from "../../js/integrations/ai-sdk/index.js";
import { createEndpoint, defineTool } from "../../js/server/index.js";

const apart = defineTool({
  name: "book",
  description: "Book seats.",
  inputSchema: z.object({ seats: z.number().default(1), at: z.string().transform(Date.parse) }),
  execute({ seats, at }) {
    // @ts-expect-error: the default makes it a number, and never undefined
    seats satisfies undefined;
    return (seats + at) satisfies number;
  },
});

const endpoint = await createEndpoint({
  tools: [
    apart,
    {
      name: "check_stock",
      description: "Count units.",
      effect: "read",
      inputSchema: z.object({ sku: z.string() }),
      execute(args, { callId }) {
        // @ts-expect-error: the schema has no such property
        args.colour;
        return (args.sku + callId) satisfies string;
      },
    },
    {
      name: "plain",
      description: "Plain JSON Schema leaves the arguments untyped.",
      inputSchema: { type: "object" },
      execute: ({ anything }) => anything,
    },
  ],
});

const tools = await createToolSet(endpoint, { conversation: "chat" });
streamText({ model: "any", prompt: "", tools, experimental_repairToolCall: repairToolCall });

await createEndpoint({
  tools: [{ builtin: "handover", execute: (args, { callId }) => [args.summary, callId] }],
});
