// Connections go only to the servers that these tests start on loopback.
import assert from "node:assert/strict";
import { test } from "node:test";
import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { createGuard } from "../../../js/server/plugins/actions/outbound/guard.ts";
import { send } from "../../../js/server/plugins/actions/outbound/send.ts";
import { reply, startService } from "../../support/services.js";

function get(guard, url, options) {
  const { signal } = new AbortController();
  return send(guard, { method: "GET", url, headers: {}, signal, maxBytes: 1000, ...options });
}

function getFrom({ origin }, options) {
  return get(createGuard({ origins: [], privateOrigins: [origin] }), origin, options);
}

test("the address that was checked is the one dialled, after a single look-up", async (t) => {
  const service = await startService(t, reply(200, "here"));
  const origin = service.origin.replace("127.0.0.1", "erp.test");
  const resolve = t.mock.fn(() => ["127.0.0.1"]);

  const response = await get(
    createGuard({ origins: [], privateOrigins: [origin] }, resolve),
    origin,
  );
  assert.equal(String(response.body), "here");
  assert.equal(resolve.mock.callCount(), 1);
  assert.equal(service.requests[0].headers.host, new URL(origin).host);
});

test("a public origin that resolves to an internal address gets no request", async (t) => {
  const service = await startService(t);
  const origin = service.origin.replace("127.0.0.1", "shop.test");
  const guard = createGuard({ origins: [origin], privateOrigins: [] }, () => ["127.0.0.1"]);

  await assert.rejects(get(guard, origin), { code: "internal_address", sent: false });
  assert.deepEqual(service.requests, []);
});

test("a response is capped after decompression as well as on the wire", async (t) => {
  const service = await startService(t);
  const encoders = {
    identity: Buffer.from,
    gzip: gzipSync,
    deflate: deflateSync,
    br: brotliCompressSync,
  };
  for (const [encoding, encode] of Object.entries(encoders)) {
    const headers = { "content-encoding": encoding };
    service.respond = reply(200, encode("a".repeat(1000)), headers);
    assert.equal(String((await getFrom(service)).body), "a".repeat(1000), encoding);

    service.respond = reply(200, encode("a".repeat(1001)), headers);
    await assert.rejects(getFrom(service), { code: "too_large", sent: true }, encoding);
  }
  service.respond = reply(200, "plain", { "content-encoding": "gzip" });
  await assert.rejects(getFrom(service), { code: "unreadable" });
  service.respond = reply(200, gzipSync("packed"), { "content-encoding": "zstd" });
  await assert.rejects(getFrom(service), { code: "unreadable" });
});

test("the deadline covers a look-up and a body that never end", async (t) => {
  const controller = new AbortController();
  const service = await startService(t, (response) => {
    response.write("the start", () => setTimeout(() => controller.abort(), 20));
  });
  await assert.rejects(getFrom(service, { signal: controller.signal }), {
    code: "timeout",
    sent: true,
  });

  const stuck = new AbortController();
  const egress = { origins: ["http://shop.test"], privateOrigins: [] };
  const guard = createGuard(egress, () => new Promise(() => stuck.abort()));
  await assert.rejects(get(guard, "http://shop.test", { signal: stuck.signal }), {
    code: "timeout",
    sent: false,
  });
});

test("a request counts as sent only once its connection was made", async (t) => {
  const service = await startService(t, (response) => response.destroy());
  await assert.rejects(getFrom(service), { code: "interrupted", sent: true });

  // The service speaks no TLS, so the handshake fails.
  const origin = service.origin.replace("http:", "https:");
  await assert.rejects(getFrom({ origin }), { code: "unreachable", sent: false });
});
