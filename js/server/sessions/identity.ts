// Who is calling, from a JWT that the site's own back end signed. Only `identitySecret` loads this.
import { webcrypto } from "node:crypto";
import { errors, jwtVerify } from "jose";
import { parseJson } from "../../core/json.js";
import { expectOption, isObject } from "../config/check.js";
import { FIXED } from "../config/limits.js";
import type { EndpointOptions, Identity } from "../config/options.js";
import { EndpointError } from "../errors.js";
import { callerOf, userIdOf } from "./caller.js";

type Identify = NonNullable<EndpointOptions["identify"]>;

/** RFC 7518 asks for a key as long as the hash. A visitor could guess a short one from their token. */
const MIN_SECRET_BYTES = 32;

/** The year 5138 in seconds. A later `exp` was counted in milliseconds, and would never come. */
const MAX_EXPIRY = 1e11;

function identityIn(token: string): Identity {
  // Read again, as `JSON.parse` has rounded any long id.
  const text = Buffer.from(token.split(".")[1] ?? "", "base64url").toString();
  const { sub, exp, audience, user } = parseJson(text) as Record<string, unknown>;
  expectOption(Number(exp) < MAX_EXPIRY, "exp", "in seconds");
  // PHP writes an empty object as [].
  const fields = Array.isArray(user) && user.length === 0 ? {} : (user ?? {});
  expectOption(isObject(fields), "user", "an object");
  const identity = { audience, user: { ...fields, id: userIdOf(sub, "sub") } } as Identity;
  callerOf(identity);
  return identity;
}

/**
 * A token that does not pass refuses the request. Taking its sender for anonymous would end their
 * session, and with it the conversation that a renewed token should keep.
 */
export async function identifyByToken(secret: unknown, otherwise?: Identify): Promise<Identify> {
  const bytes = Buffer.from(typeof secret === "string" ? secret : "");
  const what = `text of ${MIN_SECRET_BYTES} bytes or more, as from \`openssl rand -hex 32\``;
  expectOption(bytes.length >= MIN_SECRET_BYTES, "identitySecret", what);
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  const key = await webcrypto.subtle.importKey("raw", bytes, algorithm, false, ["verify"]);

  return async (request) => {
    const token = request.headers.get("callgate-identity");
    if (!token) {
      return otherwise?.(request);
    }
    try {
      const { payload } = await jwtVerify(token, key, {
        algorithms: ["HS256"],
        requiredClaims: ["sub", "exp"],
        clockTolerance: FIXED.clockSkewMs / 1000,
      });
      // The tolerance is for a token that is new. It must not lengthen a token's life.
      if (Number(payload.exp) * 1000 <= Date.now()) {
        throw new errors.JWTExpired("it has expired", payload);
      }
      return identityIn(token);
    } catch (error) {
      const code = error instanceof errors.JWTExpired ? "identity_expired" : "bad_identity";
      const message = `Callgate-Identity was refused: ${(error as Error).message}`;
      throw new EndpointError(401, code, message);
    }
  };
}
