// A guest is an anonymous visitor who has proved an email address with `builtin: verify`. Their
// requests stay anonymous to `identify`, so the session's row says who they are.
import { FIXED } from "../config/limits.js";
import type { Database } from "../store/connection.js";
import type { Store } from "../store/store.js";
import { type Caller, callerOf, type Requester } from "./caller.js";
import { passToUser } from "./sign-in.js";

export interface Guest {
  id: string;
  email: string;
}

/** Who an anonymous `visitor` is within a guest's session. */
export function asGuest(visitor: Caller, user: Guest): Caller {
  return { ...callerOf({ audience: "verified", user }), network: visitor.bucket };
}

/** Makes an anonymous session a guest's. False if it has ended, or is someone's already. */
export async function signInGuest(db: Database, sessionId: string, guest: Guest): Promise<boolean> {
  const { audience, bucket } = callerOf({ audience: "verified", user: guest });
  const now = Date.now();
  const session = await db
    .updateTable("callgate_sessions")
    .set({ guest: JSON.stringify(guest), challenge: null, expires_at: now + FIXED.guestIdleMs })
    .where("session_id", "=", sessionId)
    .where("user_id", "is", null)
    .where("expires_at", ">", now)
    .returning("session_id")
    .executeTakeFirst();
  if (session) {
    await passToUser(db, { sessionId, userId: guest.id, audience, bucket });
  }
  return session !== undefined;
}

/** Starts a guest's idle hour again. `expiresAt` is when it would have ended. */
export async function keepAlive(store: Store, guest: Requester, expiresAt: number): Promise<void> {
  const later = Math.min(Date.now() + FIXED.guestIdleMs, guest.sessionEnd);
  // A burst of requests shares one write.
  if (later - expiresAt > FIXED.guestRenewalMs) {
    await store.write(({ db }) =>
      db
        .updateTable("callgate_sessions")
        .set({ expires_at: later })
        .where("session_id", "=", guest.sessionId)
        .where("expires_at", ">", Date.now())
        .execute(),
    );
  }
}
