import assert from "node:assert/strict";
import { test } from "node:test";
import { addressesIn, isTrusted } from "../../../js/client/addresses.ts";

const trusts = (address, result, args = {}) =>
  isTrusted(address, { origins: [], addresses: addressesIn(result, args) }, "https://shop.example");

test("an address is found whole in a field, in prose and in Markdown", () => {
  const address = "https://carrier.example/t/8Q2?lang=fr";
  for (const text of [
    address,
    `See ${address}.`,
    `(${address})`,
    `[${address}](${address}), then`,
  ]) {
    assert.ok(trusts(address, { parcels: [{ text }] }), text);
    assert.ok(!trusts(`${address}&name=Ann`, { text }), text);
    assert.ok(!trusts(`${address}#Ann`, { text }), text);
  }
  assert.ok(
    trusts("https://wiki.example/Bell_(bicycle)", "Read https://wiki.example/Bell_(bicycle)."),
  );
});

test("an address whose host the model gave the tool is not trusted, however it was spelt", () => {
  for (const query of ["evil.example", "EVIL.example/x", "evil%2Eexample", "ｅｖｉｌ.example"]) {
    assert.ok(
      !trusts("https://www.evil.example/x", "https://www.evil.example/x", { query }),
      query,
    );
  }
  assert.ok(
    !trusts("https://bücher.example/", "https://bücher.example/", { list: ["bücher.example"] }),
  );
  assert.ok(
    !trusts("mailto:a@evil.example", "Nothing about a@evil.example", { q: "a@evil.example" }),
  );
});

test("the page's origin is matched exactly, and only for the web", () => {
  assert.ok(trusts("/bells?a=1"));
  for (const address of [
    "//evil.example",
    "/\\evil.example",
    "https://shop.example.evil.example",
    "https://shop.example@evil.example",
    "blob:https://shop.example/1",
  ]) {
    assert.ok(!trusts(address), address);
  }
});
