// One attempt at a webhook, as the Standard Webhooks specification has it (version 1, HMAC-SHA256).
import { createHmac } from "node:crypto";
import type { Webhook } from "../../../core/manifest.js";
import type { Secret } from "../../config/secrets.js";
import type { OutboxRow } from "../../store/tables.js";
import type { Guard } from "./outbound/guard.js";
import { send } from "./outbound/send.js";

const SECRET = /^(?:whsec_)?([A-Za-z0-9+/]{2,}={0,2})$/;
/** The shortest key that the specification allows. */
const MIN_KEY_BYTES = 24;

/** Where a tool's webhooks go. It is read from the present manifest, never stored. */
export interface Receiver {
  url: string;
  /** More than one while a secret is being replaced. */
  keys: Buffer[];
  timeoutMs: number;
}

export interface Failure {
  error: string;
  /** The receiver asked for no more attempts. */
  isFinal?: boolean;
  retryAfterMs?: number;
}

export function webhookOf(read: Secret, webhook: Webhook, timeoutMs: number): Receiver {
  const secrets = read(webhook.secret).trim().split(/\s+/);
  const keys = secrets.map((secret) => {
    const key = Buffer.from(SECRET.exec(secret)?.[1] ?? "", "base64");
    if (key.length < MIN_KEY_BYTES) {
      throw new TypeError(
        `The secret ${webhook.secret} signs webhooks, so it must be "whsec_" and at least ` +
          `${MIN_KEY_BYTES} bytes in Base64. ` +
          'Make one with: echo "whsec_$(openssl rand -base64 32)"',
      );
    }
    return key;
  });
  return { url: webhook.url, keys, timeoutMs };
}

/** The same text on every attempt. `data` is the checked text itself, so no digit is lost. */
function bodyOf(row: OutboxRow): string {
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
    "content-type": "application/json",
    "webhook-id": id,
    "webhook-timestamp": timestamp,
    "webhook-signature": signatures.map((signature) => `v1,${signature}`).join(" "),
  };
}

/** The header is a number of seconds or a date. */
function retryAfterMs(header = ""): number {
  return (/^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now()) || 0;
}

/** Resolves to undefined if the receiver took it. It never rejects. */
export async function attempt(
  guard: Guard,
  { url, keys }: Receiver,
  row: OutboxRow,
  signal: AbortSignal,
): Promise<Failure | undefined> {
  const body = bodyOf(row);
  const headers = signedHeaders(keys, row.call_id, body);
  try {
    const response = await send(guard, { method: "POST", url, headers, body, signal });
    if (response.status >= 200 && response.status < 300) {
      return undefined;
    }
    return {
      error: `${new URL(url).origin} answered ${response.status}.`,
      isFinal: response.status === 410,
      retryAfterMs: retryAfterMs(response.headers["retry-after"]),
    };
  } catch (error) {
    return { error: (error as Error).message };
  }
}
