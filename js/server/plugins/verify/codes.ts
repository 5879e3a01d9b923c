// Makes and checks codes. A session has at most one, kept as a keyed digest in its row, and bound
// to one call and one address. Each function that writes is called within `Store.write`.
import { createHmac, randomBytes, randomInt } from "node:crypto";
import { PERIODS, type ServerLimits } from "../../config/limits.js";
import type { Requester } from "../../sessions/caller.js";
import type { Guest } from "../../sessions/guests.js";
import { quotasOf } from "../../sessions/proxies.js";
import type { Database } from "../../store/connection.js";
import { adjustQuota, type Quota, takeQuota } from "../../store/counters.js";
import { CODE_LIMITS } from "./limits.js";

/** The code that a session waits for. */
interface Challenge {
  callId: string;
  /** As the visitor wrote it. */
  email: string;
  digest: string;
  expiresAt: number;
  wrongTries: number;
  isProven?: boolean;
}

/** A visitor's request to prove an address. */
export interface CodeRequest {
  requester: Requester;
  callId: string;
  email: string;
}

type CodeRefusal = "code_wrong" | "code_expired" | "code_limit";

/** The site's key for guests' ids. It is made once, since a new one would rename every guest. */
export async function guestKey(db: Database): Promise<string> {
  const { value } = await db
    .insertInto("callgate_keys")
    .values({ name: "guests", value: randomBytes(32).toString("hex") })
    .onConflict((conflict) => conflict.column("name").doUpdateSet({ name: "guests" }))
    .returning("value")
    .executeTakeFirstOrThrow();
  return value;
}

export async function challengeOf(db: Database, sessionId: string): Promise<Challenge | undefined> {
  const session = await db
    .selectFrom("callgate_sessions")
    .select("challenge")
    .where("session_id", "=", sessionId)
    .executeTakeFirst();
  return session?.challenge ? JSON.parse(session.challenge) : undefined;
}

async function storeChallenge(
  db: Database,
  { requester }: CodeRequest,
  challenge: Challenge,
): Promise<void> {
  await db
    .updateTable("callgate_sessions")
    .set({ challenge: JSON.stringify(challenge) })
    .where("session_id", "=", requester.sessionId)
    .execute();
}

export class Codes {
  readonly #key: string;
  readonly #limits: ServerLimits;

  constructor(key: string, limits: ServerLimits) {
    this.#key = key;
    this.#limits = limits;
  }

  guestAt(address: string): Guest {
    const email = address.toLowerCase();
    return { id: `guest_${this.#digest("id", email).slice(0, 24)}`, email };
  }

  /**
   * A new code, which counts as sent, and the inbox's quotas that it took. Undefined if the inbox or
   * the caller has had too many.
   */
  async draw(
    db: Database,
    request: CodeRequest,
  ): Promise<{ code: string; taken: Quota[] } | undefined> {
    const { digits, sentToAddress, sentForCaller } = CODE_LIMITS;
    // Mail to `name+anything@` reaches the inbox of `name@`, so they share its quotas.
    const inbox = request.email.replace(/\+[^@]*@/, "@");
    const own = this.#callerQuotas(request, sentForCaller);
    const taken = await this.#take(db, { ...request, email: inbox }, sentToAddress, own);
    return taken && { code: String(randomInt(10 ** digits)).padStart(digits, "0"), taken };
  }

  /** Makes a code that has been sent the session's only one. */
  expect(db: Database, request: CodeRequest, code: string): Promise<void> {
    const { callId, email } = request;
    const expiresAt = Date.now() + CODE_LIMITS.lifeMs;
    const digest = this.#codeDigest(request, code);
    return storeChallenge(db, request, { callId, email, digest, expiresAt, wrongTries: 0 });
  }

  /** Undefined if the code is right. */
  async check(db: Database, request: CodeRequest, code: string): Promise<CodeRefusal | undefined> {
    const { tries, wrongForAddress, wrongFromCaller } = CODE_LIMITS;
    const sent = await challengeOf(db, request.requester.sessionId);
    if (
      sent?.callId !== request.callId ||
      sent.expiresAt <= Date.now() ||
      sent.wrongTries >= tries
    ) {
      return "code_expired";
    }
    // The try is counted first, so that past a cap the right code is refused like any other.
    const own = this.#callerQuotas(request, wrongFromCaller);
    const taken = await this.#take(db, { ...request, email: sent.email }, wrongForAddress, own);
    if (!taken) {
      return "code_limit";
    }
    if (this.#codeDigest(request, code) !== sent.digest) {
      const wrongTries = sent.wrongTries + 1;
      await storeChallenge(db, request, { ...sent, wrongTries });
      return wrongTries < tries ? "code_wrong" : "code_expired";
    }
    await adjustQuota(db, [...taken, ...own], -1);
    await storeChallenge(db, request, { ...sent, isProven: true });
    return undefined;
  }

  #digest(...values: string[]): string {
    return createHmac("sha256", this.#key).update(JSON.stringify(values)).digest("base64url");
  }

  #codeDigest({ callId, email }: CodeRequest, code: string): string {
    return this.#digest("code", callId, email.toLowerCase(), code);
  }

  /**
   * Takes one from the caller's `own` quotas, and one from the address's `usual` ones or else from
   * its spare ones. Gives those of the address that it took, or undefined if it took nothing.
   */
  async #take(db: Database, { requester, email }: CodeRequest, usual: Quota[], own: Quota[]) {
    const owner = this.#digest("quota", email.toLowerCase());
    const name = `spare ${usual[0]?.name}`;
    const spare = [
      { name, periodMs: PERIODS.day, limit: CODE_LIMITS.spareCallers },
      { name: `${name} ${requester.bucket}`, periodMs: PERIODS.day, limit: 1 },
    ];
    for (const quotas of [usual, spare]) {
      const named = quotas.map((quota) => ({ ...quota, name: `${owner} ${quota.name}` }));
      if (!(await takeQuota(db, [...named, ...own]))) {
        return named;
      }
    }
    return undefined;
  }

  #callerQuotas({ requester }: CodeRequest, quotas: Quota[]): Quota[] {
    return quotas.flatMap((quota) => quotasOf(requester, this.#limits, quota));
  }
}
