// What bounds the relay's cost: budgets of requests and of tokens, and concurrency caps, for one
// caller and for the whole site. They are kept in the database, so that they hold across instances.
import { MODEL, PERIODS, type ServerLimits } from "../../config/limits.js";
import { EndpointError } from "../../errors.js";
import type { Caller } from "../../sessions/caller.js";
import { quotasOf } from "../../sessions/proxies.js";
import type { Database } from "../../store/connection.js";
import { adjustQuota, type Quota, takeQuota } from "../../store/counters.js";
import { randomId } from "../../store/digest.js";
import { addModelUse, dayOf, modelUse } from "../../store/model-use.js";
import type { RelayNeeds } from "./needs.js";
import type { Cost } from "./tokens.js";

const SITE_REQUESTS = "site model day";

type SiteLimit = "siteModelPerDay" | "siteModelTokensPerDay" | "siteModelConcurrency";

/** Anyone can make up addresses to verify, so guests also spend their network's anonymous share. */
function tokenQuotas({ bucket, userId, network }: Caller, limits: ServerLimits): Quota[] {
  const anonymous = userId ? network : bucket;
  const periodMs = PERIODS.day;
  const own = { name: `${bucket} model tokens`, periodMs, limit: limits.modelTokensPerDay };
  const share = {
    name: `${anonymous} anonymous tokens`,
    periodMs,
    limit: limits.anonymousTokensPerDay,
  };
  return anonymous ? [own, share] : [own];
}

export class ModelBudget {
  readonly #needs: RelayNeeds;
  /** One for each request under way here. They are renewed often, so a dead instance's soon lapse. */
  readonly #leases = new Set<string>();
  #renewal: NodeJS.Timeout | undefined;
  /** For each warning that a budget of the site's is spent, the day on which it was last given. */
  readonly #warned = new Map<string, string>();

  constructor(needs: RelayNeeds) {
    this.#needs = needs;
  }

  /**
   * Counts one model request against every limit, or throws 429. `input` is charged at once, so
   * that a burst or a crash is counted too. Call the returned function with the true cost when it
   * ends.
   */
  async reserve(caller: Caller, input: number): Promise<(cost: Cost) => Promise<void>> {
    const { store, limits } = this.#needs;
    const { bucket } = caller;
    const quotas = tokenQuotas(caller, limits);
    const id = randomId();
    const day = dayOf(Date.now());
    await store.write(async ({ db }) => {
      await this.#checkConcurrency(db, caller);
      await this.#takeTokens(db, caller, day, input);
      await this.#takeRequest(db, caller);
      await addModelUse(db, { day, requests: 1, estimated: 1, input, output: 0 });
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
        await adjustQuota(db, quotas, change.input + change.output);
      });
    };
  }

  /** Deletes the leases that dead instances left behind. */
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

  /** How much of a limit of the site's is open to a caller. The rest is kept for signed-in ones. */
  #openTo({ userId }: Caller, limit: SiteLimit): number {
    const { limits, hasUsers } = this.#needs;
    return Math.ceil(limits[limit] * (hasUsers && !userId ? MODEL.anonymousPart : 1));
  }

  async #checkConcurrency(db: Database, caller: Caller): Promise<void> {
    const { limits } = this.#needs;
    const now = Date.now();
    const leases = await db
      .selectFrom("callgate_leases")
      .select("bucket")
      .where("expires_at", ">", now)
      // A lease that ends far in the future was taken under a wrong clock, and does not count.
      .where("expires_at", "<", now + PERIODS.hour)
      .execute();
    const own = leases.filter((lease) => lease.bucket === caller.bucket);
    const isFull = leases.length >= this.#openTo(caller, "siteModelConcurrency");
    if (isFull || own.length >= limits.modelConcurrency) {
      throw new EndpointError(429, "busy", "Too many model requests are under way.", MODEL.busyMs);
    }
  }

  async #takeTokens(db: Database, caller: Caller, day: string, input: number): Promise<void> {
    const { limits } = this.#needs;
    const [site] = await modelUse(db, day, day);
    const open = this.#openTo(caller, "siteModelTokensPerDay");
    // One large request must not reach into the part that is kept back.
    const margin = open < limits.siteModelTokensPerDay ? input : 0;
    if (site && site.input + site.output + margin >= open) {
      throw this.#spent(caller, "siteModelTokensPerDay", PERIODS.day - (Date.now() % PERIODS.day));
    }
    const spent = await takeQuota(db, tokenQuotas(caller, limits), input);
    if (spent) {
      const message = "This caller has used its tokens for the day.";
      throw new EndpointError(429, "rate_limited", message, spent.retryAfterMs);
    }
  }

  async #takeRequest(db: Database, caller: Caller): Promise<void> {
    const { limits } = this.#needs;
    const own = [
      { name: "model minute", periodMs: PERIODS.minute, limit: limits.modelPerMinute },
      { name: "model day", periodMs: PERIODS.day, limit: limits.modelPerDay },
    ];
    const limit = this.#openTo(caller, "siteModelPerDay");
    const spent = await takeQuota(db, [
      ...own.flatMap((quota) => quotasOf(caller, limits, quota)),
      { name: SITE_REQUESTS, periodMs: PERIODS.day, limit },
    ]);
    if (spent?.name === SITE_REQUESTS) {
      throw this.#spent(caller, "siteModelPerDay", spent.retryAfterMs);
    }
    if (spent) {
      throw new EndpointError(429, "rate_limited", "Too many model requests.", spent.retryAfterMs);
    }
  }

  #spent(caller: Caller, limit: SiteLimit, waitMs: number): EndpointError {
    const { limits, report } = this.#needs;
    const today = dayOf(Date.now());
    const isKeptBack = this.#openTo(caller, limit) < limits[limit];
    const extent = isKeptBack
      ? `for anonymous visitors, at ${MODEL.anonymousPart * 100}% of`
      : "at";
    const message = `The assistant has stopped for the day ${extent} limits.${limit} (${limits[limit]}).`;
    if (this.#warned.get(message) !== today) {
      this.#warned.set(message, today);
      report(new Error(message), "model");
    }
    return new EndpointError(429, "budget_spent", "The site has used its day's budget.", waitMs);
  }
}
