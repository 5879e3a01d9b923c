// The static demo as a visitor meets it: built, and served from a sub-path with no header's help.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before } from "node:test";
import { buildDemo } from "../../scripts/lib/demo.js";
import { launchBrowser, serveSite, visit } from "./browser.js";
import { shortenTimers } from "./pauses.js";

export const HOSTILE = "<img src=x onerror=alert(1)><marquee>boo</marquee>";

/** Gains `inputs`, `site` and `browser` before the first test. */
export const demo = { folder: mkdtempSync(join(tmpdir(), "callgate-demo-")) };

before(async () => {
  demo.inputs = await buildDemo(demo.folder);
  demo.site = await serveSite({ folders: { "/some/path/": demo.folder } });
  demo.browser = await launchBrowser();
});

after(async () => {
  await demo.browser?.close();
  await demo.site?.close();
  rmSync(demo.folder, { recursive: true });
});

/** Every visit must end with an empty console, no violation and no request outside the folder. */
export async function open(t, { atHumanSpeed, ...options } = {}) {
  const address = `${demo.site.url}/some/path/`;
  const { page, messages, violations, requests, close } = await visit(
    demo.browser,
    address,
    options,
    // The scripted model pauses for this long before each piece of a reply.
    (context) => atHumanSpeed || context.addInitScript(shortenTimers, [60]),
  );
  t.after(async () => {
    await close();
    const outside = requests.filter((url) => !url.startsWith(address));
    assert.deepEqual([...messages, ...violations, ...outside], []);
  });
  await page.locator(".verdict").waitFor();
  return page;
}

/** Replaces a field's text in one edit, as pasting does. `fill` would make an edit of each line. */
export const paste = (page, selector, text) =>
  page.locator(selector).evaluate((field, given) => {
    field.focus();
    field.value = given;
    field.dispatchEvent(new InputEvent("input", { bubbles: true, inputType: "insertFromPaste" }));
  }, text);

export const start = (page, scenario) => page.locator(`[data-scenario=${scenario}]`).click();
export const said = (page, text) => page.locator("#chat").getByText(text).waitFor();
export const textOf = (page, selector) => page.locator(selector).textContent();
export const hostileNodes = (page) => page.locator("marquee, img[src=x]").count();
