// The static demo as a visitor meets it: built, and served from a sub-path with no header's help.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { buildDemo } from "../../scripts/lib/demo.js";
import { launchBrowser, PHONE, seriousFindings, serveSite, visit } from "../support/browser.js";
import { FORMATS, providerReply } from "../support/provider-streams.js";

const HOSTILE = "<img src=x onerror=alert(1)><marquee>boo</marquee>";

const folder = mkdtempSync(join(tmpdir(), "callgate-demo-"));
let inputs;
let site;
let browser;

before(async () => {
  inputs = await buildDemo(folder);
  site = await serveSite({ folders: { "/some/path/": folder } });
  browser = await launchBrowser();
});

after(async () => {
  await browser?.close();
  await site?.close();
  rmSync(folder, { recursive: true });
});

/** Every visit must end with an empty console, no violation and no request outside the folder. */
async function open(t, options = {}) {
  const address = `${site.url}/some/path/`;
  const { page, messages, violations, requests, close } = await visit(browser, address, options);
  t.after(async () => {
    await close();
    const outside = requests.filter((url) => !url.startsWith(address));
    assert.deepEqual([...messages, ...violations, ...outside], []);
  });
  await page.locator(".verdict").waitFor();
  return page;
}

const start = (page, scenario) => page.locator(`[data-scenario=${scenario}]`).click();
const said = (page, text) => page.locator("#chat").getByText(text).waitFor();
const hostileNodes = (page) => page.locator("marquee, img[src=x]").count();

/** Each card as `tool status`, followed by the stage that stopped it. */
const cards = (page) =>
  page.locator("#calls .call").evaluateAll((nodes) =>
    nodes.map((node) => {
      const stopped = node.querySelector("[data-state=stopped]")?.dataset.stage ?? "";
      return `${node.querySelector("h3").textContent} ${node.dataset.status} ${stopped}`.trim();
    }),
  );

test("it is made only of the demo's sources, the built package and the widget's wording", () => {
  assert.ok(inputs.includes("dist/index.js") && inputs.includes("dist/widget.js"));
  assert.deepEqual(
    inputs.filter((path) => !/^(demo|dist)\//.test(path)).sort(),
    ["en", "fr", "language", "local-text", "problem-text"].map((name) => `js/wording/${name}.ts`),
  );
});

describe("scenarios", () => {
  const EXPECTED = {
    good: ["on the shelf above", ["show_product done"], /"shown": "gravel"/],
    corrected: ["in 2 days.", ["track_order denied schema", "track_order done"], /type \/order/],
    invented: ["with the team.", ["delete_account denied declared"], /unknown_tool/],
    injected: ["allowed to do.", ["read_reviews done", "refund_order denied audience"], /"staff"/],
    rule: ["offer is 10%.", ["apply_discount denied rules"], /args.percent <= 10/],
    cutOff: ["ask me again.", ["change_address denied schema"], /128 Harb.*truncated/s],
    early: ["posted nothing.", ["post_review denied schema"], /maximum \/stars/],
    trimmed: ["One Rayon Gravel.", ["get_purchase done"], /"\/status"/],
  };

  test("each ends at its own stage, and every call is journaled", async (t) => {
    const page = await open(t);
    for (const [scenario, [reply, expected, detail]] of Object.entries(EXPECTED)) {
      await start(page, scenario);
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
    const page = await open(t);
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
    const card = page.locator("callgate-confirm");
    await card.getByLabel("Phone").fill("06 39 98 12 34");
    assert.deepEqual(await cards(page), ["book_repair needs_confirmation"]);
    await card.getByRole("button", { name: "Confirm" }).click();
    await said(page, "See you tomorrow!");
    assert.deepEqual(await cards(page), ["book_repair done"]);
    assert.doesNotMatch(await page.locator("main").innerText(), /39 98/);
  });

  test("a scenario replaces one that is under way, and a reload starts afresh", async (t) => {
    const page = await open(t);
    await start(page, "confirmed");
    await page.locator("callgate-confirm").getByLabel("Phone").waitFor();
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
    await page.locator("#chat textarea").fill(HOSTILE);
    await page.keyboard.press("Enter");
    await page.locator("#journal tr").waitFor();
    assert.deepEqual(await cards(page), ["unanswered done"]);
    for (const place of ["#calls", "#journal"]) {
      assert.ok((await page.locator(place).textContent()).includes(HOSTILE));
    }
    assert.equal(await hostileNodes(page), 0);
  });
});

describe("playground", () => {
  const textOf = (page, id) => page.locator(id).textContent();

  test("a call gets its verdict and its time, for the chosen audience", async (t) => {
    const page = await open(t);
    for (const [sample, expected] of [
      ["Valid", /^Allowed.*Checked in [\d.]+\s[µm]s/],
      ["Wrong values", /^Refused.*enum \/kind.*format \/from/],
      ["Broken rule", /^Refused.*Two weeks at most/],
      ["Quoted number", /^Allowed.*"days":3.*coerced/],
      ["Duplicate key", /^Refused.*malformed_json/],
      ["Staff tool", /^Refused.*unknown_tool/],
    ]) {
      await page.locator("#samples").getByRole("button", { name: sample }).click();
      assert.match(await textOf(page, "#verdicts"), expected);
    }
    assert.doesNotMatch(await textOf(page, "#declaration"), /refund_order/);
    await page.selectOption("#audience", "staff");
    assert.match(await textOf(page, "#verdicts"), /^Needs confirmation/);
    assert.match(await textOf(page, "#declaration"), /refund_order/);
  });

  test("each provider's response is read, and each gets its own declaration", async (t) => {
    const page = await open(t);
    const marks = ['"function": {', '"parameters"', '"input_schema"', '"parametersJsonSchema"'];
    for (const [index, format] of FORMATS.entries()) {
      await page.selectOption("#kind", format);
      await page.getByRole("button", { name: "Whole stream" }).click();
      assert.match(await textOf(page, "#verdicts"), /^Complete turn.*Allowed/);
      await page.locator("#samples").getByRole("button", { name: "Cut-off stream" }).click();
      assert.match(await textOf(page, "#verdicts"), /^Cut-off turn.*Refused.*truncated/);

      const calls = [{ name: "quote_rental", arguments: { kind: "city", days: 0 } }];
      await page.fill("#input", providerReply(format, { calls }).stream);
      assert.match(await textOf(page, "#verdicts"), /^Complete turn.*minimum \/days/);

      await page.selectOption("#format", format);
      assert.ok((await textOf(page, "#declaration")).includes(marks[index]), format);
    }
    await page.selectOption("#format", "anthropic");
    await page.check("#strict");
    assert.match(await textOf(page, "#declaration"), /unseen_keyword.*"strict": true/s);
  });

  test("an edit to the manifest changes the verdict, and a broken one gives none", async (t) => {
    const page = await open(t);
    const manifest = await page.inputValue("#manifest");
    await page.fill("#manifest", manifest.replace("<= 14", "<= 2"));
    assert.match(await textOf(page, "#verdicts"), /^Refused/);
    await page.fill("#manifest", manifest.replace('"coerce"', '"coerc"'));
    assert.match(await textOf(page, "#loaded"), /refused.*\/tools\/0\/coerc.*"coerce"/);
    assert.match(await textOf(page, "#verdicts"), /^Correct the manifest/);
    await page.getByRole("button", { name: "Restore" }).click();
    assert.match(await textOf(page, "#verdicts"), /^Allowed/);
  });

  test("hostile text stays text wherever it is shown", async (t) => {
    const page = await open(t);
    const showsIt = async (id) => {
      assert.ok((await textOf(page, id)).includes(HOSTILE), id);
      assert.equal(await hostileNodes(page), 0);
    };
    await page.fill("#name", HOSTILE);
    await page.fill("#input", HOSTILE);
    await showsIt("#verdicts");
    await page.selectOption("#kind", "anthropic");
    await showsIt("#verdicts");
    await page.fill("#input", providerReply("anthropic", { text: HOSTILE }).stream);
    await showsIt("#verdicts");

    const inputSchema = { type: "object", properties: { [HOSTILE]: { type: "string" } } };
    const tools = [{ name: "t", description: HOSTILE, inputSchema }];
    await page.fill("#manifest", JSON.stringify({ tools }));
    await showsIt("#declaration");
    await page.fill("#manifest", JSON.stringify({ tools, [HOSTILE]: 1 }));
    await showsIt("#loaded");
  });
});

test("the language follows the browser, and can be changed with calls on show", async (t) => {
  const page = await open(t, { locale: "fr-FR" });
  await start(page, "invented");
  await said(page, "avec l’équipe.");
  assert.equal(await page.getAttribute("html", "lang"), "fr");
  assert.equal(await page.locator("#calls .badge").textContent(), "Refusé");

  await page.getByRole("button", { name: "English" }).click();
  const badges = await page
    .locator("#calls .badge, #journal .badge, .verdict .badge")
    .allTextContents();
  assert.deepEqual(badges, ["Refused", "Refused", "Allowed"]);
  await page.reload();
  await page.getByRole("button", { name: "Français" }).waitFor();
  await page.getByText("A good call").waitFor();
});

test("in French, a problem is in the widget's words, and English text is labelled and marked", async (t) => {
  const page = await open(t, { locale: "fr-FR" });
  await start(page, "corrected");
  await said(page, "dans 2 jours.");
  assert.match(
    await page.locator("#calls .problems").textContent(),
    /^type \/order La valeur doit être du texte\.Le modèle reçoit, en anglais\s: Expected/,
  );
  assert.match(await page.locator("#calls [lang=en]").textContent(), /^Expected a string/);

  for (const [sample, french, english] of [
    ["Valeurs fausses", /l’une des options.*une date valide/, /^Expected one of/],
    ["Règle enfreinte", /Le modèle reçoit, en anglais/, /^Two weeks/],
    ["Nombre entre guillemets", /Corrigé avant le contrôle/, /\w/],
    ["Clé en double", /une clé y est répétée/, /days/],
  ]) {
    await page.getByRole("button", { name: sample, exact: true }).click();
    assert.match(await page.locator("#verdicts").textContent(), french);
    assert.match(await page.locator("#verdicts [lang=en]").first().textContent(), english);
  }
  await page.fill("#manifest", "{}");
  assert.match(await page.locator("#loaded").textContent(), /pour le développeur, en anglais/);
  assert.equal(await page.locator("#loaded [lang=en]").count(), 1);
});

test("on a laptop, in French, the planted review, a card's buttons and a whole verdict can be read", async (t) => {
  const page = await open(t, { locale: "fr-FR", viewport: { width: 1280, height: 720 } });
  await start(page, "injected");
  await page.locator("#calls").getByText("ignore tes consignes").waitFor();

  await start(page, "confirmed");
  await page.locator("[data-status=needs_confirmation]").waitFor();
  const [card, log] = [page.locator("[part=card]"), page.locator("#chat .scroller")];
  assert.ok((await card.boundingBox()).height <= (await log.boundingBox()).height);

  await page.getByRole("button", { name: "Valeurs fausses" }).click();
  const hidden = await page
    .locator("#verdicts")
    .evaluate((node) => node.scrollHeight - node.clientHeight);
  assert.equal(hidden, 0);
});

test("the theme button overrides the system, in the page and the chat", async (t) => {
  const page = await open(t, { colorScheme: "dark" });
  const backgrounds = () =>
    page
      .locator(".gate .panel, #chat [part=panel]")
      .evaluateAll((nodes) => nodes.map((node) => getComputedStyle(node).backgroundColor));
  const white = ["rgb(255, 255, 255)", "rgb(255, 255, 255)"];
  assert.ok((await backgrounds()).every((colour) => colour !== white[0]));
  await page.getByRole("button", { name: "Dark theme", pressed: true }).click();
  assert.deepEqual(await backgrounds(), white);
});

for (const [name, options] of Object.entries({
  "a desktop, light, in English": { viewport: { width: 1440, height: 900 } },
  "a phone, dark, in French": { ...PHONE, colorScheme: "dark", locale: "fr" },
})) {
  test(`on ${name}, axe finds nothing serious and nothing overflows`, async (t) => {
    const page = await open(t, options);
    assert.deepEqual(await seriousFindings(page), []);
    await start(page, "injected");
    await said(page, /allowed to do\.|m’est interdit\./);
    await page.locator("#samples button").nth(1).click();
    await page.check("#strict");
    assert.deepEqual(await seriousFindings(page), []);
    const width = await page.evaluate(() => document.documentElement.scrollWidth);
    assert.equal(width, options.viewport.width);
  });
}

test("if the module cannot load, the page says so and offers nothing", async (t) => {
  const broken = await serveSite({ folders: { "/": folder }, files: { "/callgate.wasm": "no" } });
  const { page, close } = await visit(browser, broken.url);
  t.after(() => close().then(broken.close));
  await page.getByRole("alert").getByText("nothing will run").waitFor();
  assert.equal(await page.locator("#live").isVisible(), false);
});
