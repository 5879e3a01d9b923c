// Tokens as a site's back end signs them, made without the library that checks them.
import { createHmac } from "node:crypto";

export const IDENTITY_SECRET = "0123456789abcdef0123456789abcdef";

const encode = (value) =>
  Buffer.from(typeof value === "string" ? value : JSON.stringify(value)).toString("base64url");

export const inSeconds = (seconds) => Math.floor(Date.now() / 1000) + seconds;

/** `claims` gain an `exp`, unless they are JSON text. */
export function signed(claims, { secret = IDENTITY_SECRET, alg = "HS256" } = {}) {
  const payload = typeof claims === "string" ? claims : { exp: inSeconds(600), ...claims };
  const text = `${encode({ alg, typ: "JWT" })}.${encode(payload)}`;
  const mac =
    alg === "none"
      ? ""
      : createHmac(`sha${alg.slice(2)}`, secret)
          .update(text)
          .digest();
  return `${text}.${mac.toString("base64url")}`;
}
