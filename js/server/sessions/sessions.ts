// A session ties a bearer token to one caller. Only the token's digest is stored, as its id.
import { randomBytes } from "node:crypto";
import { expireCards } from "../calls/lapse.js";
import { PERIODS } from "../config/limits.js";
import { EndpointError } from "../errors.js";
import type { Owner } from "../plugins/plugin.js";
import type { Runtime } from "../runtime.js";
import { takeQuota } from "../store/counters.js";
import { digestOf } from "../store/digest.js";
import { select } from "../store/statements.js";
import type { SessionRow } from "../store/tables.js";
import { type Caller, identityDigest } from "./caller.js";

/** A caller within a live session. */
export interface Requester extends Caller, Owner {
  sessionEnd: number;
}

function sessionIdOf(...source: string[]): string {
  return `ses_${digestOf(...source).slice(0, 24)}`;
}

/** Whose calls, facts and conversations belong together: a user's, or else a session's. */
export function ownerName(owner: Owner & Pick<Caller, "bucket">): string {
  return owner.userId === null ? owner.sessionId : owner.bucket;
}

async function findSession({ store }: Runtime, sessionId: string) {
  const [session] = await select<Pick<SessionRow, "identity" | "expires_at">>(
    store.db,
    "select identity, expires_at from callgate_sessions where session_id = $1 and expires_at > $2",
    [sessionId, Date.now()],
  );
  return session;
}

async function storeSession(
  { store, limits }: Runtime,
  caller: Caller,
  sessionId: string,
): Promise<Requester> {
  const now = Date.now();
  const term = { created_at: now, expires_at: now + limits.sessionMs };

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
        session_id: sessionId,
        user_id: caller.userId,
        audience: caller.audience,
        identity: identityDigest(caller),
        ...term,
      })
      .onConflict((conflict) => conflict.column("session_id").doUpdateSet(term))
      .execute();
  });
  return { ...caller, sessionId, sessionEnd: term.expires_at };
}

export async function startSession(
  runtime: Runtime,
  caller: Caller,
): Promise<{ token: string; requester: Requester }> {
  const token = randomBytes(32).toString("base64url");
  return { token, requester: await storeSession(runtime, caller, sessionIdOf(token)) };
}

/**
 * The session that a caller has under a name, for protocols that carry no token. No token stands
 * for it, another caller's use of the name gives another session, and it is renewed when it ends.
 */
export async function namedSession(
  runtime: Runtime,
  caller: Caller,
  name: string,
): Promise<Requester> {
  const sessionId = sessionIdOf(name, identityDigest(caller));
  const session = await findSession(runtime, sessionId);
  return session
    ? { ...caller, sessionId, sessionEnd: session.expires_at }
    : storeSession(runtime, caller, sessionId);
}

/** Throws 401 unless the token's session is live and still has the same caller. */
export async function authenticate(
  runtime: Runtime,
  token: string,
  caller: Caller,
): Promise<Requester> {
  const sessionId = sessionIdOf(token);
  const session = await findSession(runtime, sessionId);
  if (session) {
    if (session.identity === identityDigest(caller)) {
      return { ...caller, sessionId, sessionEnd: session.expires_at };
    }
    await runtime.store.write(async (transaction) => {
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
