// Which IP addresses belong to the public internet. Everything here is a pure function.
import { BlockList, isIP } from "node:net";

function table(family: "ipv4" | "ipv6", subnets: Record<string, number>): BlockList {
  const list = new BlockList();
  for (const [network, prefix] of Object.entries(subnets)) {
    list.addSubnet(network, prefix, family);
  }
  return list;
}

const RESERVED_IPV4 = table("ipv4", {
  "0.0.0.0": 8, // this network
  "10.0.0.0": 8, // private
  "100.64.0.0": 10, // carrier-grade NAT
  "127.0.0.0": 8, // loopback
  "169.254.0.0": 16, // link-local, where cloud machines find their credentials
  "172.16.0.0": 12, // private
  "192.0.0.0": 24, // protocol assignments
  "192.0.2.0": 24, // documentation
  "192.88.99.0": 24, // 6to4 relays
  "192.168.0.0": 16, // private
  "198.18.0.0": 15, // benchmarking
  "198.51.100.0": 24, // documentation
  "203.0.113.0": 24, // documentation
  "224.0.0.0": 4, // multicast
  "240.0.0.0": 4, // reserved, and broadcast
});

// IPv6 is admitted by range rather than refused by range, because so many blocks outside this one
// (mapped, compatible) carry an IPv4 address inside them.
const GLOBAL_IPV6 = table("ipv6", { "2000::": 3 });

const RESERVED_IPV6 = table("ipv6", {
  "2001::": 23, // protocol assignments, Teredo among them
  "2001:db8::": 32, // documentation
  "2002::": 16, // 6to4
  "3fff::": 20, // documentation
});

/** What DNS64 answers for a host that has only IPv4. A gateway dials its last 32 bits. */
const NAT64 = table("ipv6", { "64:ff9b::": 96 });

function embeddedIpv4(address: string): string {
  // URL writes every spelling alike: in hexadecimal, with the leading zero groups left out.
  const groups = new URL(`http://[${address}]`).hostname.slice(1, -1).split(":").slice(-2);
  return groups
    .map((group) => Number.parseInt(group || "0", 16))
    .flatMap((group) => [group >> 8, group & 255])
    .join(".");
}

/** Whether the text is an IP address on the public internet. Anything unreadable is not. */
export function isPublicAddress(address: string): boolean {
  switch (isIP(address)) {
    case 4:
      return !RESERVED_IPV4.check(address, "ipv4");
    case 6:
      // A zone names one of this machine's own links.
      if (address.includes("%")) {
        return false;
      }
      return NAT64.check(address, "ipv6")
        ? isPublicAddress(embeddedIpv4(address))
        : GLOBAL_IPV6.check(address, "ipv6") && !RESERVED_IPV6.check(address, "ipv6");
    default:
      return false;
  }
}
