import type { Values } from "../command.js";
import { DATABASE_FLAG } from "../flags.js";

export const FLAGS = {
  handlers: { value: "FILE", help: "A module that exports a function for each handler tool." },
  config: { value: "FILE", help: "A module that exports other options of createEndpoint." },
  site: { value: "FOLDER", help: "Pages to serve at /. Default: public, beside the manifest." },
  env: { value: "FILE", help: "A .env file of secrets and the variables below." },
  prompt: {
    value: "FILE",
    help: "The system prompt. Default: callgate.prompt.md, beside the manifest.",
  },
  ...DATABASE_FLAG,
  port: { value: "NUMBER", help: "Default: $PORT, else 3000. 0 takes any free port." },
  host: { value: "ADDRESS", help: "Default: 127.0.0.1. Use 0.0.0.0 in a container." },
  origin: { value: "ORIGIN", multiple: true, help: "Another origin whose pages may call it." },
  "trust-proxy": { value: "COUNT", help: "How many of your proxies add to X-Forwarded-For." },
} as const;

export type ServeValues = Values<typeof FLAGS>;
