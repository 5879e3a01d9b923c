// callgate serve
import { defineCommand, EXIT, type Values } from "../command.js";
import { DATABASE_FLAG, usualManifest } from "../flags.js";

const FLAGS = {
  handlers: { value: "FILE", help: "A module that exports a function for each handler tool." },
  config: { value: "FILE", help: "A module that exports other options of createEndpoint." },
  site: { value: "FOLDER", help: "Pages to serve at /. Default: public, beside the manifest." },
  env: { value: "FILE", help: "A .env file of secrets and the variables below." },
  ...DATABASE_FLAG,
  port: { value: "NUMBER", help: "Default: $PORT, else 3000. 0 takes any free port." },
  host: { value: "ADDRESS", help: "Default: 127.0.0.1. Use 0.0.0.0 in a container." },
  origin: { value: "ORIGIN", multiple: true, help: "Another origin whose pages may call it." },
  "trust-proxy": { value: "COUNT", help: "How many of your proxies add to X-Forwarded-For." },
} as const;

export type ServeValues = Values<typeof FLAGS>;

const NOTES = `Environment:
  CALLGATE_MODEL_NAME        The model. Without one, tools are served but there is no chat.
  CALLGATE_MODEL_KEY         The provider's API key.
  CALLGATE_MODEL_FORMAT      openai-chat (default), openai-responses, anthropic or gemini.
  CALLGATE_MODEL_URL         Default: the provider's own API.
  CALLGATE_MODEL_SYSTEM      The system prompt.
  CALLGATE_CONSOLE_PASSWORD  Turns on the staff console. At least 12 characters.

Routes: /api/assistant (the endpoint), /callgate/widget.js, /console and /health.`;

export const serve = defineCommand({
  summary: "Run the endpoint, with the widget's files, your pages and the staff console.",
  usage: ["[MANIFEST]"],
  operands: [0, 1],
  flags: FLAGS,
  notes: NOTES,

  async run([manifest = usualManifest()], values) {
    // Imported here, so that the other commands start quickly.
    const { serveUntilSignal } = await import("./lifetime.js");
    await serveUntilSignal(manifest, values);
    return EXIT.ok;
  },
});
