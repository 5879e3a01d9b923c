// A session ties a bearer token to one caller. Only the token's digest is stored, as its id.
import { randomBytes } from "node:crypto";
import { type Caller, identityDigest } from "./caller.js";
import { expireCards } from "./calls/lapse.js";
import { digestOf } from "./digest.js";
import { EndpointError } from "./errors.js";
import { PERIODS } from "./limits.js";
import type { Owner } from "./plugin.js";
import type { Runtime } from "./runtime.js";
import { takeQuota } from "./store/counters.js";

/** A caller within a live session. */
export interface Requester extends Caller, Owner {
  sessionStart: number;
  sessionEnd: number;
}

function sessionIdOf(token: string): string {
  return `ses_${digestOf(token).slice(0, 24)}`;
}

/** Whose calls, facts and conversations belong together: a user's, or else a session's. */
export function ownerName(owner: Owner & Pick<Caller, "bucket">): string {
  return owner.userId === null ? owner.sessionId : owner.bucket;
}

export async function startSession(
  { store, limits }: Runtime,
  caller: Caller,
): Promise<{ token: string; requester: Requester }> {
  const token = randomBytes(32).toString("base64url");
  const now = Date.now();
  const requester = {
    ...caller,
    sessionId: sessionIdOf(token),
    sessionStart: now,
    sessionEnd: now + limits.sessionMs,
  };

  await store.write(async ({ db }) => {
    const name = `${caller.bucket} sessions`;
    const spent = await takeQuota(db, [
      { name, periodMs: PERIODS.minute, limit: limits.sessionsPerMinute },
    ]);
    if (spent) {
      const message = `At most ${limits.sessionsPerMinute} sessions may be opened in a minute.`;
      throw new EndpointError(429, "rate_limited", message, spent.retryAfterMs);
    }
    await db
      .insertInto("callgate_sessions")
      .values({
        session_id: requester.sessionId,
        user_id: caller.userId,
        created_at: now,
        audience: caller.audience,
        identity: identityDigest(caller),
        expires_at: requester.sessionEnd,
      })
      .execute();
  });
  return { token, requester };
}

/** Throws 401 unless the token's session is live and still has the same caller. */
export async function authenticate(
  { store }: Runtime,
  token: string,
  caller: Caller,
): Promise<Requester> {
  const sessionId = sessionIdOf(token);
  const session = await store.db
    .selectFrom("callgate_sessions")
    .select(["identity", "created_at", "expires_at"])
    .where("session_id", "=", sessionId)
    .executeTakeFirst();

  if (session && session.expires_at > Date.now()) {
    if (session.identity === identityDigest(caller)) {
      return {
        ...caller,
        sessionId,
        sessionStart: session.created_at,
        sessionEnd: session.expires_at,
      };
    }
    await store.write(async (transaction) => {
      const { db } = transaction;
      await db.deleteFrom("callgate_sessions").where("session_id", "=", sessionId).execute();
      await expireCards(transaction, sessionId);
    });
  }
  throw new EndpointError(401, "session_ended", "This session has ended. Open another.");
}

/** The facts remembered for a requester before the time `before`. */
export async function recall(
  { plugins }: Runtime,
  { sessionId, userId }: Requester,
  before: number,
): Promise<string[]> {
  const owner = { sessionId, userId };
  const lists = await Promise.all(plugins.map((plugin) => plugin.recall?.(owner, before) ?? []));
  return lists.flat();
}
