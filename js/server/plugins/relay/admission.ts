// What bounds the relay's cost: budgets and concurrency caps, for one caller and for the whole
// site. They are kept in the database, so that they hold across instances.

import { PERIODS } from "../../config/limits.js";
import { EndpointError } from "../../errors.js";
import type { Requester } from "../../sessions/caller.js";
import type { Database } from "../../store/connection.js";
import { takeQuota } from "../../store/counters.js";
import { randomId } from "../../store/digest.js";
import type { RelayNeeds } from "./needs.js";

const SITE_BUDGET = "site model day";
const BUSY_RETRY_MS = 2000;

async function checkConcurrency(
  { limits }: RelayNeeds,
  db: Database,
  bucket: string,
): Promise<void> {
  const leases = await db
    .selectFrom("callgate_leases")
    .select("bucket")
    .where("expires_at", ">", Date.now())
    .execute();
  const own = leases.filter((lease) => lease.bucket === bucket);
  if (leases.length >= limits.siteModelConcurrency || own.length >= limits.modelConcurrency) {
    throw new EndpointError(429, "busy", "Too many model requests are under way.", BUSY_RETRY_MS);
  }
}

async function spendBudget({ limits }: RelayNeeds, db: Database, bucket: string): Promise<void> {
  const spent = await takeQuota(db, [
    { name: `${bucket} model minute`, periodMs: PERIODS.minute, limit: limits.modelPerMinute },
    { name: `${bucket} model day`, periodMs: PERIODS.day, limit: limits.modelPerDay },
    { name: SITE_BUDGET, periodMs: PERIODS.day, limit: limits.siteModelPerDay },
  ]);
  if (spent?.name === SITE_BUDGET) {
    const message = "The site has used its model requests for the day.";
    throw new EndpointError(429, "budget_spent", message, spent.retryAfterMs);
  }
  if (spent) {
    throw new EndpointError(429, "rate_limited", "Too many model requests.", spent.retryAfterMs);
  }
}

/** Takes a place for one model request, or throws 429. Call what it returns to give it back. */
export async function admit(needs: RelayNeeds, { bucket }: Requester): Promise<() => void> {
  const { store, limits } = needs;
  const id = randomId();
  await store.write(async ({ db }) => {
    await checkConcurrency(needs, db, bucket);
    await spendBudget(needs, db, bucket);
    const lease = { id, bucket, expires_at: Date.now() + limits.modelTimeoutMs };
    await db.insertInto("callgate_leases").values(lease).execute();
  });

  return () => {
    store
      .write(({ db }) => db.deleteFrom("callgate_leases").where("id", "=", id).execute())
      .catch((error) => needs.report(error, "model"));
  };
}

/** Deletes the places that instances which died never gave back. */
export async function deleteLapsedLeases({ store }: RelayNeeds): Promise<void> {
  await store.write(({ db }) =>
    db.deleteFrom("callgate_leases").where("expires_at", "<=", Date.now()).execute(),
  );
}
