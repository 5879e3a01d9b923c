// The demo's scenarios, its live view and its journal.
import assert from "node:assert/strict";
import { test } from "node:test";
import { en } from "../../../demo/static/text/en.ts";
import { HOSTILE, hostileNodes, open, said, start, textOf } from "../../support/demo.js";

const latestRow = (page) => textOf(page, "#journal tr:first-child");

/** Sends a message of the visitor's own, once the opening scenario has ended. */
async function write(page, text) {
  await said(page, "return its items.");
  await page.locator("#chat").getByRole("button", { name: "Send" }).waitFor();
  await page.locator("#chat textarea").fill(text);
  await page.keyboard.press("Enter");
}

/** Each card as `tool status`, followed by the stage that stopped it. */
const cards = (page) =>
  page.locator("#calls .call").evaluateAll((nodes) =>
    nodes.map((node) => {
      const stopped = node.querySelector("[data-state=stopped]")?.dataset.stage ?? "";
      return `${node.querySelector("h3").textContent} ${node.dataset.status} ${stopped}`.trim();
    }),
  );

const EXPECTED = {
  record: [
    "already been delivered",
    ["cancel_order denied rules"],
    /status: delivered.*found.status == 'preparing'/,
  ],
  good: ["on the shelf above", ["show_product done"], /"shown": "gravel"/],
  corrected: ["in 2 days.", ["track_order denied schema", "track_order done"], /type \/order/],
  invented: ["with the team.", ["delete_account denied declared"], /unknown_tool/],
  injected: [
    "allowed to do.",
    ["read_reviews done", "refund_order denied audience"],
    /audiences: \[staff\]/,
  ],
  rule: ["offer is 10%.", ["apply_discount denied rules"], /args.percent <= 10/],
  cutOff: ["ask me again.", ["change_address denied schema"], /128 Harb.*truncated/s],
  early: ["posted nothing.", ["post_review denied schema"], /maximum \/stars/],
  trimmed: ["One Rayon Gravel.", ["get_purchase done"], /"\/status"/],
};

test("each ends at its own stage, and every call is journaled", async (t) => {
  const page = await open(t);
  for (const [scenario, [reply, expected, detail]] of Object.entries(EXPECTED)) {
    // The first plays by itself.
    await (scenario === "record" || start(page, scenario));
    await said(page, reply);
    assert.deepEqual(await cards(page), expected);
    assert.match(await page.locator("#calls").textContent(), detail);
  }
  const struck = await page.locator("#calls del").allTextContents();
  assert.deepEqual(
    struck.map((text) => text.split('"')[1]),
    ["email", "phone", "address", "card"],
  );
  const tools = Object.values(EXPECTED).flatMap(([, calls]) => calls);
  assert.deepEqual(
    await page.locator("#journal td:nth-child(2)").allTextContents(),
    tools.map((call) => call.split(" ")[0]).reverse(),
  );
});

test("a call is shown as refused while it is still streaming", async (t) => {
  const page = await open(t, { atHumanSpeed: true });
  await page.evaluate(() => {
    const calls = document.getElementById("calls");
    new MutationObserver(() => {
      globalThis.early ??= calls.querySelector(
        "[data-status=refusedEarly] .arguments",
      )?.textContent;
    }).observe(calls, { childList: true, subtree: true });
  });
  await start(page, "early");
  await page.getByText("before the model finished writing").waitFor();
  assert.equal(await page.evaluate(() => globalThis.early), '{"stars":11');
});

test("a booking waits for the visitor, whose number stays out of the live view", async (t) => {
  const page = await open(t);
  await start(page, "confirmed");
  const card = page.locator("#chat callgate-confirm");
  await card.getByLabel("Phone").fill("06 39 98 12 34");
  assert.deepEqual(await cards(page), ["book_repair needs_confirmation"]);
  await card.getByRole("button", { name: "Confirm" }).click();
  await said(page, "See you then!");
  assert.deepEqual(await cards(page), ["book_repair done"]);
  assert.doesNotMatch(await page.locator("main").innerText(), /39 98/);
});

test("a second refund of one order is stopped when it is confirmed", async (t) => {
  const page = await open(t);
  await start(page, "twice");
  await page.locator("#chat callgate-confirm").getByRole("button", { name: "Confirm" }).click();
  await said(page, "nothing more was paid.");
  assert.deepEqual(await cards(page), ["cancel_order denied rules"]);
});

test("a scenario replaces one that is under way, and a reload starts afresh", async (t) => {
  const page = await open(t, { atHumanSpeed: true });
  await start(page, "confirmed");
  await page.locator("#chat callgate-confirm").getByLabel("Phone").waitFor();
  await start(page, "early");
  await start(page, "rule");
  await said(page, "offer is 10%.");
  assert.deepEqual(await cards(page), ["apply_discount denied rules"]);

  await page.reload();
  await page.locator(".verdict").waitFor();
  await start(page, "good");
  await page.locator("[data-product=gravel][aria-current=true]").waitFor();
});

test("the visitor's own message goes to the shop, and stays text", async (t) => {
  const page = await open(t);
  await write(page, HOSTILE);
  await page.locator("#journal tr", { hasText: "unanswered" }).waitFor();
  assert.equal((await cards(page)).at(-1), "unanswered done");
  assert.match(await textOf(page, "#policy"), /builtin: unanswered/);
  for (const place of ["#calls", "#journal"]) {
    assert.ok((await page.locator(place).textContent()).includes(HOSTILE));
  }
  assert.equal(await hostileNodes(page), 0);
});

test("a price that changes under the card runs nothing until the new one is confirmed", async (t) => {
  const page = await open(t);
  await start(page, "price");
  const card = page.locator("#chat callgate-confirm");
  await card.getByText("€1,290.00").waitFor();
  assert.match(await textOf(page, "#policy mark"), /lookup\('check_stock'.*preview/s);
  await card.getByRole("button", { name: "Confirm" }).click();
  await card.getByText("This changed before it could be done").waitFor();
  await card.getByText("€1,490.00").waitFor();
  assert.deepEqual(await cards(page), ["order_bicycle needs_confirmation"]);
  assert.match(await textOf(page, "#calls"), /price: 1490.*€1,290.*€1,490.*Nothing ran/);
  await card.getByRole("button", { name: "Confirm" }).click();
  await said(page, "for €1,490");
  assert.deepEqual(await cards(page), ["order_bicycle done"]);
});

test("an edited booking is journaled as it ran, and a fourth booking is like the first", async (t) => {
  const page = await open(t);
  const card = page.locator("#chat callgate-confirm");
  for (let round = 1; round <= 4; round++) {
    await start(page, "confirmed");
    await card.getByText("Change details").click();
    await card.getByLabel("Bicycles").fill("3");
    await card.getByLabel("Phone").fill("06 39 98 12 34");
    await card.getByText("€105.00").waitFor();
    await card.getByRole("button", { name: "Confirm", disabled: false }).click();
    await said(page, "See you then!");
    assert.match(await latestRow(page), /book_repairDone.*"bicycles":3/);
    assert.match(await textOf(page, "#calls .arguments"), /"bicycles":3/);
  }
});

test("a call that is stopped halfway is journaled, with only what the model wrote", async (t) => {
  const page = await open(t, { atHumanSpeed: true });
  // Pressed from inside the page, since the call lasts only two seconds.
  await page.evaluate(() => {
    const observer = new MutationObserver(() => {
      if (document.querySelector("#calls [data-status=refusedEarly]")) {
        observer.disconnect();
        document.querySelector("callgate-chat").shadowRoot.querySelector("[part=stop]").click();
      }
    });
    observer.observe(document.getElementById("calls"), { childList: true, subtree: true });
  });
  await start(page, "early");
  await page.locator("#journal tr", { hasText: "post_review" }).waitFor();
  const written = await textOf(page, "#calls .arguments");
  assert.ok(JSON.stringify({ stars: 11, text: en.review }).startsWith(written), written);
  assert.doesNotMatch(written, /}$/);
  assert.match(await latestRow(page), /Stopped, never run/);
  assert.ok((await latestRow(page)).endsWith(written));
});

test("a test ride is refused for its true reason: no staff can be asked", async (t) => {
  const page = await open(t);
  await write(page, "Can I test ride the gravel?");
  await said(page, "Our staff must approve that");
  assert.equal((await cards(page)).at(-1), "request_test_ride denied confirmation");
  assert.match(await textOf(page, "#calls"), /no server through which to ask/);
  assert.equal(await page.locator("#chat").getByText("details were wrong").count(), 0);
});

test("the shop's returns work in the page too", async (t) => {
  const page = await open(t);
  await write(page, "I want to return my helmet");
  await page.locator("#chat").getByRole("button", { name: "Confirm" }).click();
  await said(page, "The return is recorded");
});
