// Visitors behind a proxy, when `trustProxy` is not set. Each is counted by the address in
// `X-Forwarded-For`, or all would share the proxy's limits. That header can be forged, so together
// they also have a ceiling of `callersPerProxy` callers' limits.
import type { ServerLimits } from "../config/limits.js";
import type { Identity } from "../config/options.js";
import type { Quota } from "../store/counters.js";
import { type Caller, callerOf, clientAddress, networkBucket, parseAddress } from "./caller.js";

const LOCAL_RANGES = ["loopback", "private", "linkLocal", "carrierGradeNat", "uniqueLocal"];

/** Undefined for text that is no address. */
function isLocal(given: string | undefined): boolean | undefined {
  const address = parseAddress(given);
  return address && LOCAL_RANGES.includes(address.range());
}

/** The caller of a request that came from the address `peer`. */
export function behindProxies(
  identity: Identity | null | undefined,
  request: Request,
  peer: string | undefined,
  trustProxy: number | undefined,
): Caller {
  const forwarded = trustProxy === undefined && request.headers.get("x-forwarded-for");
  if (!forwarded || isLocal(peer) === false) {
    return callerOf(identity, clientAddress(request, peer, trustProxy));
  }
  const hops = forwarded.split(",").map((hop) => hop.trim());
  const caller = callerOf(identity, hops.findLast((hop) => !isLocal(hop)) ?? hops[0]);
  return caller.userId === null ? { ...caller, proxy: `${networkBucket(peer)} proxy` } : caller;
}

/** A caller's quota of something, and the ceiling of their proxy if there is one. */
export function quotasOf(
  { bucket, proxy }: Pick<Caller, "bucket" | "proxy">,
  { callersPerProxy }: ServerLimits,
  { name, periodMs, limit }: Quota,
): Quota[] {
  const own = { name: `${bucket} ${name}`, periodMs, limit };
  return proxy
    ? [own, { name: `${proxy} ${name}`, periodMs, limit: limit * callersPerProxy }]
    : [own];
}
