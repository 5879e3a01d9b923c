// The weight of the widget, as the browser of a signed-in visitor asks for it. An anonymous visitor
// fetches the same files, less the cipher.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { brotliCompressSync } from "node:zlib";
import { root } from "../../../scripts/lib/shell.js";
import { IDENTITY_SECRET, signed } from "../../support/identity.js";
import { BOOKING, openChat, useBrowser } from "./support.js";

useBrowser();

const MOST_BYTES = 240_000;

test("all that a signed-in visitor fetches up to a confirmed call is under 240 KB of Brotli", async (t) => {
  const chat = await openChat(t, {
    identitySecret: IDENTITY_SECRET,
    attributes: `identity="${signed({ sub: "ann" })}"`,
    replies: [BOOKING, { text: "**Booked.**" }],
  });
  await chat.press("Open the chat");
  await chat.say("Book two");
  await chat.confirmBooking();
  await chat.log.locator("strong", { hasText: "Booked." }).waitFor();
  assert.equal(chat.runs.length, 1);

  const paths = new Set(chat.requests.map((url) => new URL(url).pathname));
  assert.ok(paths.has("/dist/callgate.wasm"));
  assert.ok([...paths].some((path) => path.startsWith("/dist/cipher-")));
  let total = 0;
  for (const path of [...paths].filter((each) => each.startsWith("/dist/"))) {
    const bytes = brotliCompressSync(readFileSync(join(root, path))).length;
    t.diagnostic(`${bytes} ${path}`);
    total += bytes;
  }
  t.diagnostic(`${total} in all`);
  assert.ok(total < MOST_BYTES, `${total} bytes`);
});
