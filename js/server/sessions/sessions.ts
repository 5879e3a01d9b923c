// A session ties a bearer token to one caller. Only the token's digest is stored, as its id.
import { randomBytes } from "node:crypto";
import type { Outcome } from "../../core/types.js";
import { PERIODS, type ServerLimits } from "../config/limits.js";
import { EndpointError } from "../errors.js";
import { takeQuota } from "../store/counters.js";
import { digestOf } from "../store/digest.js";
import { selectOne } from "../store/statements.js";
import type { Store } from "../store/store.js";
import { OWNED_TABLES, type SessionRow } from "../store/tables.js";
import type { Transaction } from "../store/transaction.js";
import { type Caller, callerOf, identityDigest, type Requester } from "./caller.js";
import { awaitStaff, hear, inherit, inherited } from "./news.js";
import { quotasOf } from "./proxies.js";

interface Needs {
  store: Store;
  limits: ServerLimits;
  /** Expires the cards of a session, in the transaction that finds its caller changed. */
  onEnd(transaction: Transaction, sessionId: string): Promise<void>;
}

function sessionIdOf(...source: string[]): string {
  return `ses_${digestOf(...source).slice(0, 24)}`;
}

const ANONYMOUS = identityDigest(callerOf(undefined));

/** What a page encrypts a signed-in visitor's conversation with. */
function newSecret(): string {
  return randomBytes(32).toString("hex");
}

export class Sessions {
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** `previous` is the token of the session that the same browser had before. */
  async start(
    caller: Caller,
    previous?: string,
  ): Promise<{ token: string; requester: Requester; previousId?: string }> {
    const token = randomBytes(32).toString("base64url");
    const previousId = previous && sessionIdOf(previous);
    const requester = await this.#store(caller, sessionIdOf(token), previousId);
    return { token, requester, previousId };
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

  /**
   * Throws 401 unless the token's session is live and still has the same caller. An anonymous
   * session goes on as the user's who signs in during it. If a confirmation is the first sign of
   * that, its card was shown to someone else, and the session's cards expire.
   */
  async authenticate(token: string, caller: Caller, isConfirming = false): Promise<Requester> {
    const sessionId = sessionIdOf(token);
    const session = await this.#find(sessionId);
    if (session) {
      const requester = { ...caller, sessionId, sessionEnd: session.expires_at };
      if (session.identity === identityDigest(caller)) {
        return requester;
      }
      if (session.identity === ANONYMOUS && caller.userId !== null) {
        await this.#signIn(requester, isConfirming);
        // Another user's request may have come first.
        return this.authenticate(token, caller);
      }
      await this.#needs.store.write(async (transaction) => {
        await transaction.db
          .updateTable("callgate_sessions")
          .set({ expires_at: 0, secret: null })
          .where("session_id", "=", sessionId)
          .execute();
        await this.#needs.onEnd(transaction, sessionId);
      });
    }
    throw new EndpointError(401, "session_ended", "This session has ended. Open another.");
  }

  /** What only the session's own caller is told: its secret, and the calls that it inherited. */
  async describe(requester: Requester): Promise<object> {
    const calls = await inherited(this.#needs.store.db, requester.sessionId);
    const isAnonymous = identityDigest(requester) === ANONYMOUS;
    return {
      secret: isAnonymous ? undefined : await this.#secretOf(requester.sessionId),
      inherited: calls.length > 0 ? calls : undefined,
    };
  }

  /** Answers `outcome`, once it is noted whether the page will wait for staff. */
  async noteWaiting(requester: Requester, outcome: Outcome): Promise<Outcome> {
    await awaitStaff(this.#needs.store, requester, outcome);
    return outcome;
  }

  /** Answers `outcome`, once it is noted whether the page has heard the end of such a wait. */
  async noteHeard(requester: Requester, outcome: Outcome): Promise<Outcome> {
    await hear(this.#needs.store, requester, outcome);
    return outcome;
  }

  /** A session in which someone signed in is left to retention, since erasure goes by it. */
  async deleteExpired(now: number): Promise<void> {
    await this.#needs.store.write(async ({ db }) => {
      await db
        .deleteFrom("callgate_sessions")
        .where("expires_at", "<=", now)
        .where("was_anonymous", "is", null)
        .execute();
      await db
        .updateTable("callgate_sessions")
        .set({ secret: null })
        .where("expires_at", "<=", now)
        .where("secret", "is not", null)
        .execute();
    });
  }

  /** Made when it is first asked for, since only a page needs one. */
  async #secretOf(sessionId: string): Promise<string | undefined> {
    const { store } = this.#needs;
    const known = (await this.#find(sessionId))?.secret;
    if (known) {
      return known;
    }
    const made = await store.write(({ db }) =>
      db
        .updateTable("callgate_sessions")
        .set(({ fn, val }) => ({ secret: fn.coalesce("secret", val(newSecret())) }))
        .where("session_id", "=", sessionId)
        .returning("secret")
        .executeTakeFirst(),
    );
    return made?.secret ?? undefined;
  }

  /** Makes the session and its rows the user's. Its journal entries cannot change. */
  async #signIn(requester: Requester, expiresCards: boolean): Promise<void> {
    const { sessionId, userId, audience, bucket } = requester;
    await this.#needs.store.write(async (transaction) => {
      const { db } = transaction;
      const identity = identityDigest(requester);
      const taken = await db
        .updateTable("callgate_sessions")
        // Dated now, the row outlasts in retention every entry that lacks the user.
        .set({ audience, identity, was_anonymous: 1, created_at: Date.now() })
        .where("session_id", "=", sessionId)
        .where("identity", "=", ANONYMOUS)
        .returning("session_id")
        .executeTakeFirst();
      if (!taken) {
        return;
      }
      for (const table of OWNED_TABLES) {
        const rows = db.updateTable(table).where("session_id", "=", sessionId);
        await rows.set({ user_id: userId }).execute();
      }
      const open = db.updateTable("callgate_calls").where("open_for", "=", sessionId);
      await open.set({ open_for: bucket }).execute();
      await inherit(db, requester);
      if (expiresCards) {
        await this.#needs.onEnd(transaction, sessionId);
      }
    });
  }

  #find(sessionId: string) {
    return selectOne<Pick<SessionRow, "identity" | "expires_at" | "secret">>(
      this.#needs.store.db,
      `select identity, expires_at, secret from callgate_sessions
        where session_id = $1 and expires_at > $2`,
      [sessionId, Date.now()],
    );
  }

  async #store(caller: Caller, sessionId: string, previousId?: string): Promise<Requester> {
    const { store, limits } = this.#needs;
    const now = Date.now();
    const term = { created_at: now, expires_at: now + limits.sessionMs };

    await store.write(async ({ db }) => {
      const quota = { name: "sessions", periodMs: PERIODS.minute, limit: limits.sessionsPerMinute };
      const spent = await takeQuota(db, quotasOf(caller, limits, quota));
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
      await inherit(db, { sessionId, userId: caller.userId }, previousId);
    });
    return { ...caller, sessionId, sessionEnd: term.expires_at };
  }
}
