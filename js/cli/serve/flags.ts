import type { Values } from "../command.js";
import { DATABASE_FLAG, SITE_FLAGS } from "../flags.js";

export const FLAGS = {
  ...SITE_FLAGS,
  site: { value: "FOLDER", help: "Pages to serve at /. Default: public, beside the manifest." },
  ...DATABASE_FLAG,
  transcripts: { help: "Keep every conversation, and not only those that reach staff." },
  port: { value: "NUMBER", help: "Default: $PORT, else 3000. 0 takes any free port." },
  host: { value: "ADDRESS", help: "Default: 127.0.0.1. Use 0.0.0.0 in a container." },
  origin: { value: "ORIGIN", multiple: true, help: "Another origin whose pages may call it." },
  "trust-proxy": { value: "COUNT", help: "How many of your proxies add to X-Forwarded-For." },
} as const;

export type ServeValues = Values<typeof FLAGS>;
