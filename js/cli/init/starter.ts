// The files that a new site starts from.

/** Relative, so that an editor finds it with no network and in the installed version. */
export const SCHEMA_PATH = "./node_modules/callgate/manifest.schema.json";

export const STARTER_MANIFEST = `version: 1

# The origins that http and webhook tools may reach. One on your own network goes in privateOrigins.
# egress:
#   origins: [https://shop.example.com, https://crm.example.com]

tools:
  - builtin: contact
    limit: { perSession: 3, perDay: 10 }

  - builtin: sales_request
    limit: { perSession: 3, perDay: 10 }
    rules:
      - require: calls.contact > 0
        message: Ask for the visitor's contact details first.
    # Also sends each request to your CRM, signed with the secret of this name.
    # run:
    #   webhook: { url: https://crm.example.com/hooks/leads, secret: CRM_WEBHOOK_SECRET }

  - builtin: handover
    limit: { perSession: 2, perDay: 10 }

  # Searches the Markdown, HTML, text, PDF and Word files in the folder "documents".
  - builtin: documents

  - builtin: unanswered
    limit: { perSession: 10, perDay: 50 }

  - builtin: remember
    limit: { perSession: 10, perDay: 30 }

  # A look-up in your own API. Without "run", it is a function in the module given to --handlers.
  # - name: check_stock
  #   description: Say how many units of a product are in stock.
  #   effect: read
  #   inputSchema:
  #     type: object
  #     properties:
  #       sku: { type: string, pattern: "^[A-Z0-9-]{3,16}$" }
  #     required: [sku]
  #     additionalProperties: false
  #   run:
  #     http: { url: "https://shop.example.com/stock/{sku}" }
  #   result: { model: [/sku, /units] }
`;

export const STARTER_CASES = `- title: Contact details wait for the visitor's consent
  name: contact
  arguments: { name: Visitor, email: visitor@example.com }
  expect: confirm

- title: Sales hears only from visitors who can be reached
  name: sales_request
  arguments: { kind: quote, summary: Ten city bicycles }
  expect: deny
  problems: [rule]

- title: A tool that the model invents does not run
  name: refund_order
  arguments: { amount: 100 }
  expect: deny
  problems: [unknown_tool]
`;

export const STARTER_PAGE = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <title>My site</title>
    <link rel="icon" href="data:," />
    <script type="module" src="/callgate/widget.js"></script>
  </head>
  <body>
    <h1>My site</h1>
    <p>Open the assistant in the corner, and ask to be contacted.</p>
    <callgate-chat endpoint="/api/assistant"></callgate-chat>
  </body>
</html>
`;

export const STARTER_PROMPT = `You are the assistant on our website. Answer briefly, in the visitor's language.
Say only what you were told here or by a tool. If you do not know, say so.
`;

export const STARTER_IGNORED = `node_modules

# Secrets, and what visitors left.
.env
callgate.db*
`;

export const STARTER_ENVIRONMENT = `# For \`callgate serve --env .env\`. Keep this file out of version control.

# anthropic or gemini. Leave empty for OpenAI, and for compatible servers such as Mistral and Ollama.
CALLGATE_MODEL_FORMAT=
CALLGATE_MODEL_NAME=
CALLGATE_MODEL_KEY=
# Leave empty for the provider's own API.
CALLGATE_MODEL_URL=

# At least 12 characters. It turns on the staff console at /console.
CALLGATE_CONSOLE_PASSWORD=

# Tells the team of leads, handovers and approvals, by email (smtps://user:password@mail.example.com)
# or through an incoming webhook of Slack, Teams or Mattermost.
CALLGATE_SMTP_URL=
CALLGATE_MAIL_FROM=
CALLGATE_MAIL_TO=
CALLGATE_WEBHOOK_URL=
# Once the site is public, where the team opens the console: https://example.com/console
CALLGATE_CONSOLE_URL=
`;

/** Names are as the core accepts them, so they need no escaping. */
export function handlersFor(names: string[]): string {
  const handlers = names.map(
    (name) =>
      `  async ${name.includes("-") ? `"${name}"` : name}(args, { user, signal }) {\n` +
      '    throw new ToolError("This tool is not available yet.");\n  },\n',
  );
  return `import { ToolError } from "callgate/server";\n\nexport default {\n${handlers.join("\n")}};\n`;
}
