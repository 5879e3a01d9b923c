// A session ties a bearer token to one caller. Only the token's digest is stored, as its id.
import { randomBytes } from "node:crypto";
import { PERIODS, type ServerLimits } from "../config/limits.js";
import { EndpointError } from "../errors.js";
import { takeQuota } from "../store/counters.js";
import { digestOf } from "../store/digest.js";
import { select } from "../store/statements.js";
import type { Store } from "../store/store.js";
import type { SessionRow } from "../store/tables.js";
import type { Transaction } from "../store/transaction.js";
import { type Caller, identityDigest, type Requester } from "./caller.js";

interface Needs {
  store: Store;
  limits: ServerLimits;
  /** Runs in the transaction that ends a session whose caller changed. */
  onEnd(transaction: Transaction, sessionId: string): Promise<void>;
}

function sessionIdOf(...source: string[]): string {
  return `ses_${digestOf(...source).slice(0, 24)}`;
}

export class Sessions {
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  async start(caller: Caller): Promise<{ token: string; requester: Requester }> {
    const token = randomBytes(32).toString("base64url");
    return { token, requester: await this.#store(caller, sessionIdOf(token)) };
  }

  /**
   * The session that a caller has under a name, for protocols that carry no token. No token stands
   * for it, another caller's use of the name gives another session, and it is renewed when it ends.
   */
  async named(caller: Caller, name: string): Promise<Requester> {
    const sessionId = sessionIdOf(name, identityDigest(caller));
    const session = await this.#find(sessionId);
    return session
      ? { ...caller, sessionId, sessionEnd: session.expires_at }
      : this.#store(caller, sessionId);
  }

  /** Throws 401 unless the token's session is live and still has the same caller. */
  async authenticate(token: string, caller: Caller): Promise<Requester> {
    const sessionId = sessionIdOf(token);
    const session = await this.#find(sessionId);
    if (session) {
      if (session.identity === identityDigest(caller)) {
        return { ...caller, sessionId, sessionEnd: session.expires_at };
      }
      await this.#needs.store.write(async (transaction) => {
        const { db } = transaction;
        await db.deleteFrom("callgate_sessions").where("session_id", "=", sessionId).execute();
        await this.#needs.onEnd(transaction, sessionId);
      });
    }
    throw new EndpointError(401, "session_ended", "This session has ended. Open another.");
  }

  async deleteExpired(): Promise<void> {
    await this.#needs.store.write(({ db }) =>
      db.deleteFrom("callgate_sessions").where("expires_at", "<=", Date.now()).execute(),
    );
  }

  async #find(sessionId: string) {
    const [session] = await select<Pick<SessionRow, "identity" | "expires_at">>(
      this.#needs.store.db,
      "select identity, expires_at from callgate_sessions where session_id = $1 and expires_at > $2",
      [sessionId, Date.now()],
    );
    return session;
  }

  async #store(caller: Caller, sessionId: string): Promise<Requester> {
    const { store, limits } = this.#needs;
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
}
