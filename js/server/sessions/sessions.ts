// A session ties a bearer token to one caller. Only the token's digest is stored, as its id.
import { randomBytes } from "node:crypto";
import { PERIODS, type ServerLimits } from "../config/limits.js";
import { EndpointError } from "../errors.js";
import { takeQuota } from "../store/counters.js";
import { digestOf } from "../store/digest.js";
import { selectOne } from "../store/statements.js";
import type { Store } from "../store/store.js";
import type { SessionRow } from "../store/tables.js";
import type { Transaction } from "../store/transaction.js";
import { type Caller, callerOf, identityDigest, type Requester } from "./caller.js";
import { asGuest, keepAlive } from "./guests.js";
import { inheritCalls, inheritedCalls } from "./inheritance.js";
import { quotasOf } from "./proxies.js";
import { passToUser } from "./sign-in.js";

interface Needs {
  store: Store;
  limits: ServerLimits;
  /** Expires the cards of a session, in the transaction that ends it or finds its caller changed. */
  onEnd(transaction: Transaction, sessionId: string): Promise<void>;
}

/** What a request does, where that matters to its session. */
export interface Use {
  /** It confirms a card. */
  isConfirming?: boolean;
  /** A page sends it by itself, so it does not show that the visitor is still there. */
  isPolling?: boolean;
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
    const requester = await this.#create(caller, sessionIdOf(token), previousId);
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
      : this.#create(caller, sessionId);
  }

  /**
   * Throws 401 unless the token's session is live and still has the same caller. An anonymous
   * session passes to a user who signs in during it. If their first request is a confirmation, the
   * card was shown to someone else, so the session's cards expire.
   */
  async authenticate(token: string, caller: Caller, use: Use = {}): Promise<Requester> {
    const { store, limits } = this.#needs;
    const sessionId = sessionIdOf(token);
    const session = await this.#find(sessionId);
    if (session) {
      const requester = { ...caller, sessionId, sessionEnd: session.expires_at };
      const isSameCaller = session.identity === identityDigest(caller);
      if (isSameCaller && session.guest) {
        const sessionEnd = session.created_at + limits.sessionMs;
        const guest = { ...asGuest(caller, JSON.parse(session.guest)), sessionId, sessionEnd };
        await (use.isPolling || keepAlive(store, guest, session.expires_at));
        return guest;
      }
      if (isSameCaller) {
        return requester;
      }
      if (session.identity === ANONYMOUS && !session.guest && caller.userId !== null) {
        await this.#signIn(requester, use);
        // Another user's request may have come first.
        return this.authenticate(token, caller);
      }
      await this.end(sessionId);
    }
    throw new EndpointError(401, "session_ended", "This session has ended. Open another.");
  }

  end(sessionId: string): Promise<void> {
    return this.#needs.store.write(async (transaction) => {
      await transaction.db
        .updateTable("callgate_sessions")
        .set({ expires_at: 0, secret: null })
        .where("session_id", "=", sessionId)
        .execute();
      await this.#needs.onEnd(transaction, sessionId);
    });
  }

  /** What a page is told of its session's secret, and of the calls that the session inherited. */
  async describe(requester: Requester): Promise<object> {
    const calls = await inheritedCalls(this.#needs.store.db, requester.sessionId);
    const isAnonymous = identityDigest(requester) === ANONYMOUS;
    return {
      secret: isAnonymous ? undefined : await this.#secretOf(requester.sessionId),
      inherited: calls.length > 0 ? calls : undefined,
    };
  }

  /** A session in which someone signed in is left to retention, since erasure needs its row. */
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

  /** The secret is made when it is first asked for, since only a page needs one. */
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

  async #signIn(requester: Requester, { isConfirming }: Use): Promise<void> {
    const { sessionId } = requester;
    await this.#needs.store.write(async (transaction) => {
      const { db } = transaction;
      const taken = await db
        .updateTable("callgate_sessions")
        .set({ identity: identityDigest(requester) })
        .where("session_id", "=", sessionId)
        .where("identity", "=", ANONYMOUS)
        .where("guest", "is", null)
        .returning("session_id")
        .executeTakeFirst();
      if (!taken) {
        return;
      }
      await passToUser(db, requester);
      if (isConfirming) {
        await this.#needs.onEnd(transaction, sessionId);
      }
    });
  }

  #find(sessionId: string) {
    return selectOne<
      Pick<SessionRow, "identity" | "created_at" | "expires_at" | "secret" | "guest">
    >(
      this.#needs.store.db,
      `select identity, created_at, expires_at, secret, guest from callgate_sessions
        where session_id = $1 and expires_at > $2`,
      [sessionId, Date.now()],
    );
  }

  async #create(caller: Caller, sessionId: string, previousId?: string): Promise<Requester> {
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
      await inheritCalls(db, { sessionId, userId: caller.userId }, previousId);
    });
    return { ...caller, sessionId, sessionEnd: term.expires_at };
  }
}
