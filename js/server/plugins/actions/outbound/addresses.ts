// Which IP addresses belong to the public internet.
import { isIP } from "node:net";
import ipaddr from "ipaddr.js";

/** IPv6 must also be in this range, since many blocks outside it carry an IPv4 address. */
const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");

/** What DNS64 answers for a host that has only IPv4. A gateway dials its last 32 bits. */
const NAT64 = ipaddr.parseCIDR("64:ff9b::/96");

/** Whether the text is an IP address on the public internet. Anything unreadable is not. */
export function isPublicAddress(text: string): boolean {
  // ipaddr.js would also read "0177.1", and a zone names one of this machine's own links.
  if (!isIP(text) || text.includes("%")) {
    return false;
  }
  const address = ipaddr.parse(text);
  if (address.kind() === "ipv4") {
    return address.range() === "unicast";
  }
  return address.match(NAT64)
    ? isPublicAddress(address.toByteArray().slice(-4).join("."))
    : address.match(GLOBAL_IPV6) && address.range() === "unicast";
}
