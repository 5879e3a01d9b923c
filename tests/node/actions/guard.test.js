// The guard opens no connection, and every name here is answered by a resolver of the test's own.
import assert from "node:assert/strict";
import { test } from "node:test";
import { isPublicAddress } from "../../../js/server/plugins/actions/outbound/addresses.ts";
import { createGuard } from "../../../js/server/plugins/actions/outbound/guard.ts";

/** Each refused range: the address before it, its first, its last, and the one after it. */
const RANGES = [
  [null, "0.0.0.0", "0.255.255.255", "1.0.0.0"],
  ["9.255.255.255", "10.0.0.0", "10.255.255.255", "11.0.0.0"],
  ["100.63.255.255", "100.64.0.0", "100.127.255.255", "100.128.0.0"],
  ["126.255.255.255", "127.0.0.0", "127.255.255.255", "128.0.0.0"],
  ["169.253.255.255", "169.254.0.0", "169.254.255.255", "169.255.0.0"],
  ["172.15.255.255", "172.16.0.0", "172.31.255.255", "172.32.0.0"],
  ["191.255.255.255", "192.0.0.0", "192.0.0.255", "192.0.1.0"],
  ["192.0.1.255", "192.0.2.0", "192.0.2.255", "192.0.3.0"],
  ["192.88.98.255", "192.88.99.0", "192.88.99.255", "192.88.100.0"],
  ["192.167.255.255", "192.168.0.0", "192.168.255.255", "192.169.0.0"],
  ["198.17.255.255", "198.18.0.0", "198.19.255.255", "198.20.0.0"],
  ["198.51.99.255", "198.51.100.0", "198.51.100.255", "198.51.101.0"],
  ["203.0.112.255", "203.0.113.0", "203.0.113.255", "203.0.114.0"],
  ["223.255.255.255", "224.0.0.0", "255.255.255.255", null],
  [null, "::", "1fff:ffff:ffff:ffff:ffff:ffff:ffff:ffff", "2000::"],
  ["2000:ffff::", "2001::", "2001:1ff:ffff:ffff:ffff:ffff:ffff:ffff", "2001:200::"],
  ["2001:db7:ffff::", "2001:db8::", "2001:DB8:ffff:ffff:ffff:ffff:ffff:ffff", "2001:db9::"],
  ["2001:ffff::", "2002::", "2002:ffff:ffff:ffff:ffff:ffff:ffff:ffff", "2003::"],
  ["3ffe:ffff::", "3fff::", "3fff:fff:ffff:ffff:ffff:ffff:ffff:ffff", "3fff:1000::"],
  ["3fff:ffff::", "4000::", "ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff", null],
];

test("each reserved range is refused from its first address to its last, and no further", () => {
  for (const [before, first, last, after] of RANGES) {
    for (const address of [first, last]) {
      assert.equal(isPublicAddress(address), false, address);
    }
    for (const address of [before, after].filter(Boolean)) {
      assert.equal(isPublicAddress(address), true, address);
    }
  }
});

test("IPv4 inside IPv6, local IPv6 and text that is no address are refused", () => {
  const wrapped = ["::7f00:1", "::ffff:127.0.0.1", "::ffff:11.0.0.0", "64:ff9b::a00:1"];
  const local = ["::1", "fe80::1", "fd00::1", "ff02::1", "2003::1%eth0"];
  const unreadable = ["", "localhost", "0177.0.0.1", "2130706433", "11.0.0.0 ", "[2003::]"];
  for (const address of [...wrapped, ...local, ...unreadable]) {
    assert.equal(isPublicAddress(address), false, address);
  }
});

test("an address from DNS64 is judged by the IPv4 address inside it", () => {
  const open = ["64:ff9b::b00:1", "64:FF9B::11.0.0.1", "64:ff9b:0:0:0:0:b00:0"];
  const closed = ["64:ff9b::", "64:ff9b::b00", "64:ff9b::127.0.0.1", "64:ff9b:1::b00:1"];
  assert.deepEqual([...open, ...closed].filter(isPublicAddress), open);
});

const guardFor = (origins, resolve) => createGuard({ origins, privateOrigins: [] }, resolve);

test("an origin must match in scheme, host and port, before any look-up", async () => {
  const asked = [];
  const guard = guardFor(["https://API.shop.test:443"], (name) => {
    asked.push(name);
    return ["11.0.0.0"];
  });
  for (const url of [
    "http://api.shop.test/",
    "https://api.shop.test:8443/",
    "https://api.shop.test./",
    "https://eu.api.shop.test/",
    "https://api.shop.test.other.test/",
    "https://api.shop.test@other.test/",
    "file:///api.shop.test",
  ]) {
    await assert.rejects(guard(new URL(url)), { code: "origin_not_listed", sent: false }, url);
  }
  assert.deepEqual(asked, []);
  assert.deepEqual(await guard(new URL("https://api.shop.test/stock")), ["11.0.0.0"]);
});

test("one internal answer among public ones refuses the name", async () => {
  const guard = guardFor(["https://shop.test"], () => ["11.0.0.0", "2003::", "10.0.0.7"]);
  await assert.rejects(guard(new URL("https://shop.test")), {
    code: "internal_address",
    message: /10\.0\.0\.7.*privateOrigins/,
  });
});

test("a listed literal is classified in every spelling", async () => {
  for (const host of ["127.0.0.1", "2130706433", "0x7f.1", "0177.0.0.1", "127.0.0.1.", "[::1]"]) {
    const guard = guardFor([`http://${host}`], () => assert.fail("a literal needs no look-up"));
    await assert.rejects(guard(new URL(`http://${host}/`)), { code: "internal_address" }, host);
  }
});

test("a resolver that fails, or answers with no address, refuses the name", async () => {
  for (const resolve of [() => [], () => ["other.test"], () => Promise.reject(new Error("down"))]) {
    const guard = createGuard({ origins: [], privateOrigins: ["http://erp.test"] }, resolve);
    await assert.rejects(guard(new URL("http://erp.test")), { code: "unreachable", sent: false });
  }
});
