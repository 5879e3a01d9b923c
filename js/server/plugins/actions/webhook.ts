// Attempts at a webhook, signed as the Standard Webhooks specification has it (version 1, HMAC-SHA256).
import { createHmac } from "node:crypto";
import type { Egress, Webhook } from "../../../core/manifest.js";
import type { Secret } from "../../config/secrets.js";
import type { OutboxRow } from "../../store/tables.js";
import type { Receiver } from "./courier.js";
import type { Guard } from "./outbound/guard.js";
import { send } from "./outbound/send.js";

const SECRET = /^(?:whsec_)?([A-Za-z0-9+/]{2,}={0,2})$/;
/** The shortest key that the specification allows. */
const MIN_KEY_BYTES = 24;

interface Target {
  url: string;
  guard: Guard;
  /** More than one while a secret is being replaced, and none where the URL is the secret. */
  keys: Buffer[];
  timeoutMs: number;
  bodyOf(row: OutboxRow): string | Promise<string>;
}

/** The core has checked a plain URL. One that is a secret is checked here, and never quoted. */
export function addressOf(read: Secret, given: Webhook["url"], egress: Egress): string {
  if (typeof given === "string") {
    return given;
  }
  const url = read(given.secret).trim();
  const listed = [...egress.origins, ...egress.privateOrigins];
  if (!URL.canParse(url) || !listed.includes(new URL(url).origin)) {
    throw new TypeError(
      `The secret ${given.secret} must be a URL whose origin is listed in "egress".`,
    );
  }
  return url;
}

export function keysOf(read: Secret, name: string): Buffer[] {
  const secrets = read(name).trim().split(/\s+/);
  return secrets.map((secret) => {
    const key = Buffer.from(SECRET.exec(secret)?.[1] ?? "", "base64");
    if (key.length < MIN_KEY_BYTES) {
      throw new TypeError(
        `The secret ${name} signs webhooks, so it must be "whsec_" and at least ` +
          `${MIN_KEY_BYTES} bytes in Base64. ` +
          'Make one with: echo "whsec_$(openssl rand -base64 32)"',
      );
    }
    return key;
  });
}

/** The same text on every attempt. `data` is the checked text itself, so no digit is lost. */
export function envelopeOf(row: OutboxRow): string {
  const envelope = JSON.stringify({
    type: row.tool,
    timestamp: new Date(row.created_at).toISOString(),
    callId: row.call_id,
    session: row.session_id,
    user: row.user_id,
    audience: row.audience,
  });
  return `${envelope.slice(0, -1)},"data":${row.arguments}}`;
}

function signedHeaders(keys: Buffer[], id: string, body: string): Record<string, string> {
  const timestamp = String(Math.floor(Date.now() / 1000));
  const signatures = keys.map((key) =>
    createHmac("sha256", key).update(`${id}.${timestamp}.${body}`).digest("base64"),
  );
  return {
    "webhook-id": id,
    "webhook-timestamp": timestamp,
    "webhook-signature": signatures.map((signature) => `v1,${signature}`).join(" "),
  };
}

/** The header is a number of seconds or a date. */
function retryAfterMs(header = ""): number {
  return (/^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now()) || 0;
}

export function webhookReceiver({ url, guard, keys, timeoutMs, bodyOf }: Target): Receiver {
  return {
    timeoutMs,
    async attempt(row, signal) {
      const body = await bodyOf(row);
      const headers = {
        "content-type": "application/json",
        ...(keys.length > 0 && signedHeaders(keys, row.call_id, body)),
      };
      const response = await send(guard, { method: "POST", url, headers, body, signal });
      if (response.status >= 200 && response.status < 300) {
        return undefined;
      }
      return {
        error: `${new URL(url).origin} answered ${response.status}.`,
        isFinal: response.status === 410,
        retryAfterMs: retryAfterMs(response.headers["retry-after"]),
      };
    },
  };
}
