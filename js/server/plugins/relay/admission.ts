// What bounds the relay's cost: budgets of requests and of tokens, and concurrency caps, for one
// caller and for the whole site. They are kept in the database, so that they hold across instances.
import { MODEL, PERIODS } from "../../config/limits.js";
import { EndpointError } from "../../errors.js";
import type { Caller } from "../../sessions/caller.js";
import { quotasOf } from "../../sessions/proxies.js";
import type { Database } from "../../store/connection.js";
import { readCounters, takeQuota } from "../../store/counters.js";
import { randomId } from "../../store/digest.js";
import { addModelUse, dayOf, modelUse } from "../../store/model-use.js";
import type { CounterRow } from "../../store/tables.js";
import type { RelayNeeds } from "./needs.js";
import type { Cost } from "./tokens.js";

type Needs = Pick<RelayNeeds, "store" | "limits" | "report">;

const SITE_REQUESTS = "site model day";

async function callerTokens(db: Database, bucket: string): Promise<CounterRow> {
  const window = { name: `${bucket} model tokens`, periodMs: PERIODS.day };
  return (await readCounters(db, [window]))[0] as CounterRow;
}

async function addCallerTokens(db: Database, bucket: string, tokens: number): Promise<void> {
  const counter = await callerTokens(db, bucket);
  const row = { ...counter, count: Math.max(0, counter.count + tokens) };
  await db
    .insertInto("callgate_counters")
    .values(row)
    .onConflict((conflict) => conflict.column("name").doUpdateSet(row))
    .execute();
}

export class Admission {
  readonly #needs: Needs;
  /** This instance's leases. They are short and renewed, so those of one that died soon lapse. */
  readonly #leases = new Set<string>();
  #renewal: NodeJS.Timeout | undefined;
  /** The day on which the owner last heard that a budget of the site's was spent. */
  #warned = "";

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /**
   * Takes a place for one model request, or throws 429. `input` is charged at once, so that a burst
   * or a crash is counted too. Call what it returns with the true cost, to give the place back.
   */
  async admit(caller: Caller, input: number): Promise<(cost: Cost) => Promise<void>> {
    const { store } = this.#needs;
    const { bucket } = caller;
    const id = randomId();
    const day = dayOf(Date.now());
    await store.write(async ({ db }) => {
      await this.#checkConcurrency(db, bucket);
      await this.#checkTokens(db, bucket, day);
      await this.#takeRequest(db, caller);
      await addModelUse(db, { day, requests: 1, estimated: 1, input, output: 0 });
      await addCallerTokens(db, bucket, input);
      const lease = { id, bucket, expires_at: Date.now() + MODEL.leaseMs };
      await db.insertInto("callgate_leases").values(lease).execute();
    });
    this.#leases.add(id);
    this.#renewal ??= setInterval(() => this.#renew(), MODEL.leaseMs / 3).unref();

    return (cost) => {
      this.#leases.delete(id);
      const change = { input: cost.input - input, output: cost.output };
      return this.#write(async (db) => {
        await db.deleteFrom("callgate_leases").where("id", "=", id).execute();
        await addModelUse(db, { day, requests: 0, estimated: cost.isEstimate ? 0 : -1, ...change });
        await addCallerTokens(db, bucket, change.input + change.output);
      });
    };
  }

  /** Deletes the places that instances which died never gave back. */
  deleteLapsed(): Promise<void> {
    return this.#write((db) =>
      db.deleteFrom("callgate_leases").where("expires_at", "<=", Date.now()).execute(),
    );
  }

  async #write(work: (db: Database) => Promise<unknown>): Promise<void> {
    const { store, report } = this.#needs;
    await store.write(({ db }) => work(db)).catch((error) => report(error, "model"));
  }

  #renew(): void {
    const ids = [...this.#leases];
    if (ids.length === 0) {
      clearInterval(this.#renewal);
      this.#renewal = undefined;
      return;
    }
    void this.#write((db) =>
      db
        .updateTable("callgate_leases")
        .set({ expires_at: Date.now() + MODEL.leaseMs })
        .where("id", "in", ids)
        .execute(),
    );
  }

  async #checkConcurrency(db: Database, bucket: string): Promise<void> {
    const { limits } = this.#needs;
    const now = Date.now();
    const leases = await db
      .selectFrom("callgate_leases")
      .select("bucket")
      .where("expires_at", ">", now)
      // A lease that ends far in the future was taken under a wrong clock, and does not count.
      .where("expires_at", "<", now + PERIODS.hour)
      .execute();
    const own = leases.filter((lease) => lease.bucket === bucket);
    if (leases.length >= limits.siteModelConcurrency || own.length >= limits.modelConcurrency) {
      throw new EndpointError(429, "busy", "Too many model requests are under way.", MODEL.busyMs);
    }
  }

  async #checkTokens(db: Database, bucket: string, day: string): Promise<void> {
    const { limits } = this.#needs;
    const [site] = await modelUse(db, day, day);
    if (site && site.input + site.output >= limits.siteModelTokensPerDay) {
      throw this.#spent("siteModelTokensPerDay", PERIODS.day - (Date.now() % PERIODS.day));
    }
    const own = await callerTokens(db, bucket);
    if (own.count >= limits.modelTokensPerDay) {
      const message = "This caller has used its tokens for the day.";
      throw new EndpointError(429, "rate_limited", message, own.expires_at - Date.now());
    }
  }

  async #takeRequest(db: Database, caller: Caller): Promise<void> {
    const { limits } = this.#needs;
    const own = [
      { name: "model minute", periodMs: PERIODS.minute, limit: limits.modelPerMinute },
      { name: "model day", periodMs: PERIODS.day, limit: limits.modelPerDay },
    ];
    const spent = await takeQuota(db, [
      ...own.flatMap((quota) => quotasOf(caller, limits, quota)),
      { name: SITE_REQUESTS, periodMs: PERIODS.day, limit: limits.siteModelPerDay },
    ]);
    if (spent?.name === SITE_REQUESTS) {
      throw this.#spent("siteModelPerDay", spent.retryAfterMs);
    }
    if (spent) {
      throw new EndpointError(429, "rate_limited", "Too many model requests.", spent.retryAfterMs);
    }
  }

  #spent(limit: "siteModelPerDay" | "siteModelTokensPerDay", waitMs: number): EndpointError {
    const { limits, report } = this.#needs;
    const today = dayOf(Date.now());
    if (this.#warned !== today) {
      this.#warned = today;
      const message = `The assistant has stopped for the day, at limits.${limit} (${limits[limit]}).`;
      report(new Error(message), "model");
    }
    return new EndpointError(429, "budget_spent", "The site has used its day's budget.", waitMs);
  }
}
