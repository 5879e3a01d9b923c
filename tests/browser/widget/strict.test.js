// What a page loads, and under which policies. Every other test of the widget runs with
// 'wasm-unsafe-eval' and Trusted Types.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { brotliCompressSync } from "node:zlib";
import { root } from "../../../scripts/lib/shell.js";
import { BOOKING, becomes, openChat, reads, useBrowser } from "./support.js";

useBrowser();

const NO_WASM = "default-src 'self'; script-src 'self'; require-trusted-types-for 'script'";
const replies = [BOOKING, { text: "Booked." }];

async function book(chat) {
  await chat.say("Book two");
  await chat.card.getByLabel("Quantity").fill("0");
  await reads(chat.card.locator("[part=problem]:not(:empty)"), "Must be at least 1.");
  await chat.card.getByLabel("Quantity").fill("1");
  await chat.confirmBooking();
  await chat.reply("Booked.");
  assert.equal(chat.runs.length, 1);
}

test("at most 15 KB loads before the chat is opened, and nothing ever from a third party", async (t) => {
  const chat = await openChat(t, { attributes: "", replies });
  await chat.page.waitForLoadState("networkidle");

  const paths = chat.requests.map((url) => url.replace(chat.origin, ""));
  const others = paths.filter((path) => !/^\/(page\.\w+|favicon\.ico)?$/.test(path));
  assert.ok(others.includes("/dist/widget.js"));
  assert.deepEqual(
    others.filter((path) => !/^\/dist\/.*\.js$/.test(path)),
    [],
  );
  const sizes = others.map((path) => brotliCompressSync(readFileSync(join(root, path))).length);
  const total = sizes.reduce((sum, size) => sum + size);
  t.diagnostic(`${total} bytes of Brotli in ${sizes.length} files`);
  assert.ok(total <= 15_000, `${total} bytes`);

  await chat.press("Open the chat");
  await book(chat);
  assert.ok(chat.requests.includes(`${chat.origin}/dist/callgate.wasm`));
  assert.deepEqual(chat.page.workers(), []);
  const origins = new Set(chat.requests.map((url) => new URL(url).origin));
  assert.deepEqual(origins, new Set([chat.origin, chat.url]));
});

test("under plain script-src 'self', the worker attribute runs it with no violation", async (t) => {
  const chat = await openChat(t, { attributes: "inline worker", policy: NO_WASM, replies });

  await book(chat);
  assert.equal(chat.page.workers().length, 1);
});

test("without that attribute it finds the worker by itself, once the page has refused", async (t) => {
  const chat = await openChat(t, { policy: NO_WASM, replies, noise: /wasm-eval|WebAssembly/ });

  await book(chat);
  assert.equal(chat.page.workers().length, 1);
});

const REFUSALS = {
  "the worker's policy refuses it too": { policy: NO_WASM, site: { scriptCsp: NO_WASM } },
  "workers are forbidden": { policy: `${NO_WASM}; worker-src 'none'` },
  "the browser has none": { script: "delete window.WebAssembly; delete window.Worker;" },
  "the file is not a module": { site: { files: { "/dist/callgate.wasm": "<!doctype html>" } } },
};

for (const [cause, options] of Object.entries(REFUSALS)) {
  test(`where WebAssembly cannot load because ${cause}, it says so and sends nothing`, async (t) => {
    const chat = await openChat(t, { ...options, replies, noise: /./ });

    await chat.say("Book two");
    await chat.alert.getByText("its safety checks (WebAssembly) could not be loaded").waitFor();
    await becomes(() => chat.composer.inputValue(), "Book two");
    assert.deepEqual([chat.asked, chat.runs], [[], []]);
    assert.ok(chat.messages.some((line) => line.startsWith("error: <callgate-chat>:")));
  });
}

test("importing the widget where there is no DOM does no harm", async () => {
  const { CallgateChat } = await import("callgate/widget");
  assert.equal(typeof CallgateChat, "function");
});
