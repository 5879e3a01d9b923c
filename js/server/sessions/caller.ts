// Who is calling, and which limits they share with whom.
import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import { stringifyJson } from "../../core/json.js";
import { refuseUnknownKeys } from "../../core/options.js";
import { expectOption, isObject } from "../config/check.js";
import { FIXED } from "../config/limits.js";
import type { Identity, User } from "../config/options.js";
import { digestOf } from "../store/digest.js";

export interface Caller {
  audience: string;
  user: User | undefined;
  userId: string | null;
  /** Names the caller's counters: a digest of the user's id, or else of the client's network. */
  bucket: string;
  /** Names the counters of the proxy that gave the client's address, unless `trustProxy` is set. */
  proxy?: string;
  /** For a verified guest: the `bucket` of their client's network. */
  network?: string;
}

/** Whose data something is. */
export interface Owner {
  sessionId: string;
  /** Null for an anonymous visitor. */
  userId: string | null;
}

/** A caller within a live session. */
export interface Requester extends Caller, Owner {
  /** The latest time at which the session can end. */
  sessionEnd: number;
}

/** The name under which a person's open writes are found: their user's, or else their session's. */
export function ownerName(owner: Owner & Pick<Caller, "bucket">): string {
  return owner.userId === null ? owner.sessionId : owner.bucket;
}

/** Reads an IP address, less any port or zone. An IPv4 address mapped into IPv6 gives the IPv4. */
export function parseAddress(given = ""): ipaddr.IPv4 | ipaddr.IPv6 | undefined {
  const text = given.replace(/^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/, "$1$2").replace(/%.*/, "");
  return isIP(text) ? ipaddr.process(text) : undefined;
}

/** An IPv4 address itself, an IPv6 address's /64, and "" for anything else. */
export function networkOf(given: string | undefined): string {
  const address = parseAddress(given);
  return address instanceof ipaddr.IPv6 ? address.parts.slice(0, 4).join(":") : `${address ?? ""}`;
}

/** Each proxy appends the address that it saw. A client can forge all but the last `trustProxy`. */
export function clientAddress(
  request: Request,
  address: string | undefined,
  trustProxy = 0,
): string | undefined {
  const forwarded = trustProxy > 0 ? request.headers.get("x-forwarded-for") : null;
  return forwarded?.split(",").at(-trustProxy)?.trim() ?? address;
}

export function userIdOf(id: unknown, name: string): string {
  const isId = typeof id === "string" || typeof id === "bigint" || Number.isSafeInteger(id);
  const text = isId ? String(id) : "";
  const what = `a whole number, or text of 1 to ${FIXED.nameLength} characters`;
  expectOption(text !== "" && text.length <= FIXED.nameLength, name, what);
  return text;
}

export function userBucket(userId: string): string {
  return digestOf("user", userId).slice(0, 22);
}

export function networkBucket(address: string | undefined): string {
  return digestOf("network", networkOf(address)).slice(0, 22);
}

/** Throws on an identity of the wrong shape, which is the site's mistake and not the visitor's. */
export function callerOf(identity: Identity | null | undefined, address?: string): Caller {
  expectOption(isObject(identity ?? {}), "identify", "a function that gives { audience, user }");
  refuseUnknownKeys("the caller's identity", identity ?? {}, ["audience", "user"]);

  const audience = identity?.audience ?? "public";
  const isName = typeof audience === "string" && audience.length <= FIXED.nameLength;
  expectOption(isName && audience !== "", "audience", "a name");
  const user = identity?.user ?? undefined;
  expectOption(user === undefined || isObject(user), "user", "an object such as { id }");

  const userId = (user?.id ?? null) === null ? null : userIdOf(user?.id, "user.id");
  const bucket = userId ? userBucket(userId) : networkBucket(address);
  // An id of null would equal the `customer: null` of every guest's order, so rules get none.
  const withoutNull = user?.id === null ? { ...user, id: undefined } : user;
  return { audience, user: withoutNull, userId, bucket };
}

/** What must stay the same for a session to go on. A user with no id is compared whole. */
export function identityDigest({ audience, user, userId }: Caller): string {
  return digestOf(audience, userId, userId ? null : stringifyJson(user));
}
