// The demo's page as a whole: what it is made of, where it leads, its languages and its screens.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createEndpoint } from "callgate/server";
import { serveDemo } from "../../../scripts/lib/demo.js";
import { root } from "../../../scripts/lib/shell.js";
import { newContext, PHONE, seriousFindings, serveSite, visit } from "../../support/browser.js";
import { demo, open, said, start, textOf } from "../../support/demo.js";
import { freePort } from "../../support/ports.js";

async function assertInView(page, selector) {
  await page.waitForFunction((given) => {
    const { top = -1, bottom } = document.querySelector(given)?.getBoundingClientRect() ?? {};
    return top >= 0 && bottom > top && bottom <= innerHeight;
  }, selector);
}

test("but for the playground, it uses only the built package", () => {
  for (const entry of ["index", "widget", "convert"]) {
    assert.ok(demo.inputs.includes(`dist/${entry}.js`), entry);
  }
  // callgate/convert brings the package's YAML reader with it.
  assert.deepEqual(
    demo.inputs.filter((path) => !/^(demo|dist|js)\/|node_modules\/yaml\//.test(path)),
    [],
  );
  // A second copy of the loader would fetch a second module.
  assert.ok(!demo.inputs.includes("js/core/load.ts"));
  for (const path of demo.inputs.filter((each) => /^demo(?!.*playground).*\.ts$/.test(each))) {
    assert.doesNotMatch(
      readFileSync(join(root, path), "utf8"),
      /from "(yaml|.*\/(dist|js)\/)/,
      path,
    );
  }
});

for (const [locale, options] of [
  ["en", { viewport: { width: 1280, height: 720 } }],
  ["fr", PHONE],
]) {
  test(`the first screen says SDK and shows the scenario's manifest, in ${locale}`, async (t) => {
    const page = await open(t, { locale, ...options });
    assert.match(await textOf(page, ".pitch p"), /SDK.*manifest/);
    assert.match(await textOf(page, "#policy"), /cancel_order.*lookup\('get_order'/s);
    await page.locator("#journal tr").waitFor();
    await assertInView(page, ".pitch");
    await assertInView(page, "#policy mark .line:nth-child(4)");
  });
}

test("the foot has the install line, an example that works, and a manual with no dead link", async (t) => {
  const page = await open(t);
  const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  assert.equal(await textOf(page, "#install"), `npm install ./callgate-${version}.tgz`);
  assert.equal(await page.getAttribute("#tarball", "href"), `callgate-${version}.tgz`);

  const [, options] = /createEndpoint\((.*)\);\ncreateServer/s.exec(await textOf(page, "#example"));
  const given = new Function("process", `return ${options}`)({
    env: { MODEL: "m", MODEL_KEY: "k" },
  });
  await (await createEndpoint({ ...given, database: join(demo.folder, "example.db") })).close();

  const addresses = new Set(
    await page.locator("footer .links a").evaluateAll((links) => links.map(({ href }) => href)),
  );
  for (const address of addresses) {
    const response = await page.request.get(address);
    assert.equal(response.status(), 200, address);
    const html =
      address.endsWith(".html") && address.includes("/manual/") ? await response.text() : "";
    for (const [, link] of html.matchAll(/ (?:href|src)="(?!\w+:)([^"#]+)/g)) {
      addresses.add(new URL(link, address).href);
    }
  }
  assert.ok(addresses.size > 20);
  await page.getByRole("link", { name: "A first site" }).click();
  await page.locator("pre", { hasText: "npm install" }).first().waitFor();
});

test("on a phone, a scenario's refusal comes into view", async (t) => {
  const page = await open(t, PHONE);
  for (const [scenario, reply] of [
    ["injected", "allowed to do."],
    ["record", "return its items."],
  ]) {
    await start(page, scenario);
    await said(page, reply);
    await assertInView(page, "#calls .call:last-child .problems");
    await assertInView(page, "#scenarios");
  }
});

test("while the module is on its way, the page says so and shows no blank panel", async (t) => {
  const context = await newContext(demo.browser);
  t.after(() => context.close());
  const page = await context.newPage();
  const asked = new Promise((resolve) => page.route("**/callgate.wasm", resolve));
  await page.goto(`${demo.site.url}/some/path/`, { waitUntil: "commit" });
  const route = await asked;
  await page.getByText("Loading the checks").waitFor();
  assert.equal(await page.locator("main .panel:visible").count(), 1);
  await route.continue();
  await page.locator("#calls .call").waitFor();
  assert.equal(await page.locator("#loading").isVisible(), false);
});

test("it is served on PORT", async (t) => {
  const PORT = String(await freePort());
  const { url, close } = await serveDemo(demo.folder, { PORT });
  t.after(close);
  assert.equal(url, `http://127.0.0.1:${PORT}/`);
  assert.match(await (await fetch(url)).text(), /<title>callgate/);
  await assert.rejects(serveDemo(demo.folder, { PORT: "web" }), /Expected PORT/);
});

test("the language follows the browser, and can be changed with calls on show", async (t) => {
  const page = await open(t, { locale: "fr-FR" });
  await start(page, "invented");
  await said(page, "avec l’équipe.");
  assert.equal(await page.getAttribute("html", "lang"), "fr");
  assert.equal(await page.locator("#calls .badge").textContent(), "Refusé");

  await page.getByRole("button", { name: "English" }).click();
  const badges = await page
    .locator("#calls .badge, #journal tr:first-child .badge, .verdict .badge")
    .allTextContents();
  assert.deepEqual(badges, ["Refused", "Refused", "Needs confirmation"]);
  await page.reload();
  await page.getByRole("button", { name: "Français" }).waitFor();
  await page.getByText("A good call").waitFor();
});

test("in French, a problem is in French, and English text is labelled and marked", async (t) => {
  const page = await open(t, { locale: "fr-FR" });
  await start(page, "corrected");
  await said(page, "dans 2 jours.");
  assert.match(
    await page.locator("#calls .problems").textContent(),
    /^type \/order La valeur n’est pas du type attendu\.Le modèle reçoit, en anglais\s: Expected/,
  );
  assert.match(await page.locator("#calls [lang=en]").textContent(), /^Expected a string/);

  for (const [sample, french, english] of [
    ["Valeurs fausses", /La liste est trop courte/, /^Expected at least/],
    ["Non livrée", /Elle n’est pas livrée\.Le modèle reçoit, en anglais/, /^It is not delivered/],
    ["Liste entre guillemets", /Corrigé avant le contrôle/, /\w/],
    ["Clé en double", /une clé y est répétée/, /^Duplicate key/],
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
  const button = await page.locator("#chat [part=confirm]").boundingBox();
  const log = await page.locator("#chat .scroller").boundingBox();
  assert.ok(button.y >= log.y && button.y + button.height <= log.y + log.height);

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
  await page.locator("#chat [part=panel]").waitFor();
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
  const broken = await serveSite({
    folders: { "/": demo.folder },
    files: { "/callgate.wasm": "no" },
  });
  const { page, close } = await visit(demo.browser, broken.url);
  t.after(() => close().then(broken.close));
  await page.getByRole("alert").getByText("nothing will run").waitFor();
  assert.equal(await page.locator("#live").isVisible(), false);
});
