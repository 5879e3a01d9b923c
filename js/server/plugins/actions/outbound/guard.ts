// Decides where a request may go: first by its origin, then by every address of its host.
// It opens no connection itself.
import { lookup } from "node:dns/promises";
import { isIP } from "node:net";
import type { Egress } from "../../../../core/manifest.js";
import { isPublicAddress } from "./addresses.js";
import { OutboundError } from "./error.js";

/** Gives the IP addresses of a host name. */
type Resolver = (hostname: string) => readonly string[] | Promise<readonly string[]>;

/** Gives the addresses that a URL may be dialled at, or rejects with an `OutboundError`. */
export type Guard = (url: URL) => Promise<readonly string[]>;

const systemResolver: Resolver = async (hostname) =>
  (await lookup(hostname, { all: true })).map(({ address }) => address);

export function createGuard(egress: Egress, resolve: Resolver = systemResolver): Guard {
  const normalised = (origins: readonly string[]) =>
    new Set(origins.map((origin) => new URL(origin).origin));
  const origins = normalised(egress.origins);
  const privateOrigins = normalised(egress.privateOrigins);

  return async (url) => {
    const isPrivate = privateOrigins.has(url.origin);
    if (!isPrivate && !origins.has(url.origin)) {
      throw new OutboundError("origin_not_listed", `${url.origin} is not listed in "egress".`);
    }

    const addresses = await addressesOf(url, resolve);
    // One internal answer refuses the name: the connection may try any of them.
    const internal = addresses.find((address) => !isPublicAddress(address));
    if (internal !== undefined && !isPrivate) {
      throw new OutboundError(
        "internal_address",
        `${url.origin} is at ${internal}, which is not a public address. ` +
          'If it is your own service, list it in "egress.privateOrigins".',
      );
    }
    return addresses;
  };
}

async function addressesOf(url: URL, resolve: Resolver): Promise<readonly string[]> {
  // URL has already turned decimal, octal and hexadecimal IPv4 into the dotted form.
  const host = url.hostname.replace(/^\[|\]$/g, "");
  if (isIP(host)) {
    return [host];
  }

  let addresses: readonly string[];
  try {
    addresses = [...(await resolve(host))];
  } catch (error) {
    throw new OutboundError("unreachable", `${host} could not be resolved (${error}).`);
  }
  if (addresses.length === 0 || !addresses.every((address) => isIP(address))) {
    throw new OutboundError("unreachable", `${host} did not resolve to a list of IP addresses.`);
  }
  return addresses;
}
