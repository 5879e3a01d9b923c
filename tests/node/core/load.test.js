import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { createGate, loadCore } from "callgate";
import { soak } from "../../support/soak.js";

const address = new URL(import.meta.resolve("callgate/callgate.wasm"));
const bytes = readFileSync(address);
const manifest = { tools: [{ builtin: "unanswered" }, { builtin: "contact" }] };
const call = { name: "unanswered", arguments: '{"question":"Why?"}' };

const decisionWith = async (wasm) => (await createGate(manifest, { wasm })).check(call).decision;

/** A source that gets an instance of its own, and that instance's memory once it has started. */
async function ownInstance(t) {
  const wasm = await WebAssembly.compile(bytes);
  const instantiate = t.mock.method(WebAssembly, "instantiate");
  const gate = await createGate(manifest, { wasm });
  const { exports } = await instantiate.mock.calls[0].result;
  const memory = Object.values(exports).find((item) => item instanceof WebAssembly.Memory);
  return { wasm, gate, memory };
}

test("the module loads by default, or from an address, bytes, a response or a module", async () => {
  const sources = [
    undefined,
    address,
    fileURLToPath(address),
    bytes,
    new Uint8Array(bytes).buffer,
    new Response(bytes),
    await WebAssembly.compile(bytes),
  ];
  for (const source of sources) {
    assert.equal(await decisionWith(source), "allow");
  }
});

test("a failed download is named and tried again, and a good one is not repeated", async (t) => {
  let requests = 0;
  const server = createServer((_request, response) => {
    response.writeHead(++requests === 1 ? 404 : 200, { connection: "close" }).end(bytes);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/callgate.wasm`;

  await assert.rejects(loadCore(url), { name: "LoadError", code: "unavailable", message: /404/ });
  assert.equal(await decisionWith(undefined), "allow");
  assert.deepEqual(await Promise.all([url, url].map(decisionWith)), ["allow", "allow"]);
  assert.equal(requests, 2);
});

test("a missing file, a wrong file and a ban on WebAssembly each have their error", async (t) => {
  await assert.rejects(loadCore("no/such.wasm"), { code: "unavailable", message: /no\/such/ });
  await assert.rejects(loadCore(Buffer.from("<!doctype html>")), { code: "invalid" });
  await assert.rejects(loadCore(bytes.subarray(0, 8)), { code: "invalid" });

  t.mock.method(WebAssembly, "compile", () => Promise.reject(new WebAssembly.CompileError("CSP")));
  await assert.rejects(loadCore(Buffer.from(bytes)), {
    code: "blocked",
    message: /'wasm-unsafe-eval'/,
  });
});

test("checks go on after the memory has grown", async (t) => {
  const { gate, memory } = await ownInstance(t);
  assert.equal(gate.check(call).decision, "allow");
  const before = memory.buffer.byteLength;
  gate.check({ name: "contact", arguments: { name: new Array(200_000).fill([]) } });
  assert.ok(memory.buffer.byteLength > before);
  assert.equal(gate.check(call).decision, "allow");
  assert.equal(gate.check({ name: "contact", arguments: "{" }).problems[0].code, "truncated");
});

test("a trap inside the module denies the call, and leaves the module usable", async (t) => {
  // The module calls out to get more memory, which is the moment to interrupt it.
  let isArmed = false;
  const { instantiate } = WebAssembly;
  t.mock.method(WebAssembly, "instantiate", (module, imports) => {
    for (const { module: group, name } of WebAssembly.Module.imports(module)) {
      const original = imports[group][name];
      imports[group][name] = (...args) => {
        if (isArmed) {
          throw new WebAssembly.RuntimeError("unreachable");
        }
        return original(...args);
      };
    }
    return instantiate(module, imports);
  });
  const gate = await createGate(manifest, { wasm: await WebAssembly.compile(bytes) });
  const hungry = { name: "contact", arguments: { name: new Array(200_000).fill([]) } };

  isArmed = true;
  assert.equal(gate.check(hungry).problems[0].code, "check_failed");
  isArmed = false;
  assert.equal(gate.check(call).decision, "allow");
  assert.equal(gate.check(hungry).problems[0].code, "type");
});

soak("memory stays flat whether gates are disposed or forgotten", async (t) => {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  const { wasm, memory } = await ownInstance(t);
  const before = memory.buffer.byteLength;
  for (let round = 0; round < 4000; round++) {
    const gate = await createGate(manifest, { wasm });
    gate.check({ name: "contact", arguments: '{"name":1}' });
    if (round % 2 === 0) {
      gate.dispose();
    }
    if (round % 40 === 0) {
      collect();
      await setImmediate();
    }
  }
  assert.equal(memory.buffer.byteLength, before);
});
