// Who is at the console. Sessions live in the database, so any instance honours them.
import { randomBytes, timingSafeEqual } from "node:crypto";
import { expectOption } from "../server/config/check.js";
import { clientAddress, networkOf } from "../server/sessions/caller.js";
import { countOne, increment, readCounters } from "../server/store/counters.js";
import { digestOf } from "../server/store/digest.js";
import { actEntry } from "./acts.js";
import { cookieHeader, readCookie } from "./cookies.js";
import { CONSOLE_LIMITS } from "./limits.js";
import { isStaffName, type Site } from "./options.js";

const COOKIE = "callgate_console";

export interface Member {
  /** Names the sign-in. It is no credential. */
  id: string;
  name: string;
  seesPersonal: boolean;
}

export type SignIn =
  | { status: "signedIn"; headers: Record<string, string> }
  | { status: "wrong" }
  | { status: "throttled"; retryAfterMs: number };

function passwordOf({ password, accounts = {} }: Site, name: string): string | undefined {
  return (password ?? (Object.hasOwn(accounts, name) ? accounts[name] : undefined))?.trim();
}

/** The password is part of the id, so changing or removing it ends its sessions. */
function sessionId(token: string, password: string): string {
  return digestOf(token, password);
}

/** A cookie is the name, which says whose password to use, and a random token. */
function newToken(name: string): string {
  return `${Buffer.from(name).toString("hex")}-${randomBytes(32).toString("base64url")}`;
}

async function signedIn(site: Site, request: Request): Promise<[string, string] | undefined> {
  if (site.authenticate) {
    const name = await site.authenticate(request);
    if (!name) {
      return undefined;
    }
    expectOption(isStaffName(name), "authenticate", "a function that gives a name or null");
    return [digestOf("staff", name), name];
  }

  const token = readCookie(request, COOKIE);
  const password = token && passwordOf(site, Buffer.from(token, "hex").toString());
  if (!password) {
    return undefined;
  }
  const session = await site.runtime.store.db
    .selectFrom("callgate_staff_sessions")
    .selectAll()
    .where("id", "=", sessionId(token, password))
    .where("expires_at", ">", Date.now())
    .executeTakeFirst();
  return session && [session.id, session.name];
}

function revealCounter(id: string): string {
  return `console reveal ${id}`;
}

export async function memberOf(site: Site, request: Request): Promise<Member | undefined> {
  const [id, name] = (await signedIn(site, request)) ?? [];
  if (id === undefined || name === undefined) {
    return undefined;
  }
  const window = { name: revealCounter(id), periodMs: 0 };
  const [reveal] = await readCounters(site.runtime.store.db, [window]);
  return { id, name, seesPersonal: Boolean(reveal?.count) };
}

function isSame(given: string, expected: string): boolean {
  return timingSafeEqual(Buffer.from(digestOf(given)), Buffer.from(digestOf(expected)));
}

/** The count of failures is read and raised under one lock, so a burst gets no extra guesses. */
export function signIn(
  site: Site,
  request: Request,
  given: { name: string; password: string; address: string | undefined },
): Promise<SignIn> {
  const { store, trustProxy } = site.runtime;
  const { signInFailures, signInPeriodMs, sessionMs } = CONSOLE_LIMITS;
  const network = networkOf(clientAddress(request, given.address, trustProxy));
  const window = { name: `console failures ${digestOf(network)}`, periodMs: signInPeriodMs };
  const name = given.name.trim();

  return store.write(async (transaction) => {
    const { db } = transaction;
    const failures = await readCounters(db, [window]);
    const spent = failures.find((counter) => counter.count >= signInFailures);
    if (spent) {
      return { status: "throttled", retryAfterMs: spent.expires_at - Date.now() };
    }
    const password = passwordOf(site, name);
    if (!isSame(given.password.trim(), password ?? "") || !password || !isStaffName(name)) {
      await countOne(db, failures);
      return { status: "wrong" };
    }

    const token = newToken(name);
    await db
      .insertInto("callgate_staff_sessions")
      .values({ id: sessionId(token, password), name, expires_at: Date.now() + sessionMs })
      .execute();
    transaction.append(actEntry(name, "signedIn"));
    const cookie = { name: COOKIE, value: token, lifeMs: sessionMs };
    return { status: "signedIn", headers: cookieHeader(site, request, cookie) };
  });
}

/** Answers the header that clears the cookie. */
export async function signOut(
  site: Site,
  request: Request,
  { id }: Member,
): Promise<Record<string, string>> {
  await site.runtime.store.write(({ db }) =>
    db.deleteFrom("callgate_staff_sessions").where("id", "=", id).execute(),
  );
  return cookieHeader(site, request, { name: COOKIE, value: "", lifeMs: 0 });
}

/** Nothing personal shows unless the request for it is in the journal. */
export function setReveal(site: Site, member: Member, isShown: boolean): Promise<void> {
  return site.runtime.store.write(async (transaction) => {
    const name = revealCounter(member.id);
    await transaction.db.deleteFrom("callgate_counters").where("name", "=", name).execute();
    if (isShown) {
      await increment(transaction.db, name, Date.now() + CONSOLE_LIMITS.revealMs);
      transaction.append(actEntry(member.name, "revealed"));
    }
  });
}
