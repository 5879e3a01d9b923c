import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, before, test } from "node:test";
import { launchBrowser, PHONE, seriousFindings, serveSite, visit } from "../support/browser.js";
import { eventually, listen } from "../support/endpoint.js";
import { LISTS, PASSWORD, PERSONAL, startWorkshop } from "../support/workshop.js";

const PAGES = [
  "/",
  ...LISTS,
  "/journal/entry?seq=3",
  "/journal/verify",
  "/journal/erase?user=4821",
  "/erasure",
  "/conversations",
];

let browser;
before(async () => {
  browser = await launchBrowser();
});
after(() => browser.close());

/** Clicks, and waits until the next page has loaded and its script has run. */
async function follow(locator) {
  await Promise.all([locator.page().waitForEvent("load"), locator.click()]);
}

const press = (page, name) => follow(page.getByRole("button", { name }).first());

async function signIn(page, name = "Camille") {
  await page.locator("[name=name]").fill(name);
  await page.locator("[name=password]").fill(PASSWORD);
  await press(page, /Sign in|Se connecter/);
}

async function open(t, path, contextOptions) {
  const workshop = await startWorkshop(t);
  const url = `${await listen(t, workshop.staffConsole)}/console`;
  const tab = await visit(browser, url + path, contextOptions);
  t.after(tab.close);
  return { ...workshop, ...tab, url };
}

function overflowOf(page) {
  return page.evaluate(() => document.documentElement.scrollWidth - screen.width);
}

test("staff follow a link, sign in, read, approve, search and export", async (t) => {
  const { page, fill, refunds } = await open(t, "/approvals");
  await fill("\r\nwith a second line");
  await signIn(page);
  assert.doesNotMatch(await page.content(), /FR7630/);
  await press(page, "Show personal data");
  assert.match(await page.locator("article").innerText(), /Amount\s+89.9\s+Iban\s+FR7630/);

  await page.getByLabel("Note for the journal").fill("Parcel came back");
  await page.keyboard.press("Enter");
  await press(page, "Approve");
  assert.equal(await page.getByRole("status").innerText(), "Approved and done.");
  assert.deepEqual(
    refunds.map(({ order }) => order),
    ["A-1042\r\nwith a second line"],
  );

  await follow(page.getByRole("link", { name: "Journal" }));
  await page.getByLabel("Contains").fill("came back");
  await press(page, "Search");
  const downloading = page.waitForEvent("download");
  await page.getByRole("button", { name: "JSON Lines" }).click();
  const { by, reason } = JSON.parse(await readFile(await (await downloading).path(), "utf8"));
  assert.deepEqual([by, reason], ["Camille", "Parcel came back"]);

  await follow(page.locator("tbody time"));
  await follow(page.getByRole("link", { name: "Erase this person" }));
  await press(page, "Erase for good");
  assert.doesNotMatch(await page.content(), PERSONAL);
  await press(page, "Français");
  assert.match(await page.locator("tbody").innerText(), /A exporté le journal/);
  await press(page, "Se déconnecter");
  assert.equal(await page.locator("h1").innerText(), "Connexion");
});

test("a note outlasts another button and a new sign-in, until it is sent", async (t) => {
  const { page, fill } = await open(t, "/approvals");
  const note = page.getByLabel("Note for the journal");
  await fill();
  await signIn(page);
  await note.fill("Parcel came back");
  await press(page, "Show personal data");
  assert.equal(await note.inputValue(), "Parcel came back");

  await page.context().clearCookies();
  await press(page, "Approve");
  assert.match(await page.locator("main").innerText(), /nothing was sent.*Parcel came back/s);
  await signIn(page);
  assert.equal(await note.inputValue(), "Parcel came back");

  await page.goto(page.url().replace("approvals", "conversations"));
  await press(page, "Search");
  await follow(page.locator("article h2 a"));
  const reply = page.getByLabel("Your message");
  await reply.fill("One moment");
  await press(page, "Mark as handled");
  assert.equal(await reply.inputValue(), "One moment");
  await press(page, "Send");
  assert.equal(await reply.inputValue(), "");
});

test("a reply outlasts the end of a sign-in", async (t) => {
  const { page, fill } = await open(t, "/conversations");
  await fill();
  await signIn(page);
  await follow(page.locator("article h2 a"));
  const reply = page.getByLabel("Your message");
  await reply.fill("One moment");

  await page.context().clearCookies();
  await press(page, "Send");
  assert.match(await page.locator("main").innerText(), /nothing was sent.*One moment/s);
  await signIn(page);
  assert.equal(await reply.inputValue(), "One moment");
});

test("an export follows the filter as it is typed, and drops a count that no longer holds", async (t) => {
  const { page, fill } = await open(t, "/journal");
  await fill();
  await signIn(page);
  const button = page.getByRole("button", { name: "JSON Lines" });
  assert.match(await button.innerText(), /Export \d+ entries as/);

  await page.getByLabel("Contains").pressSequentially("VELO-28");
  await page.keyboard.press("Tab");
  assert.equal(await button.innerText(), "Export as JSON Lines");
  const downloading = page.waitForEvent("download");
  await button.click();
  const lines = (await readFile(await (await downloading).path(), "utf8")).trimEnd().split("\n");
  assert.deepEqual(
    lines.map((line) => JSON.parse(line).status),
    ["running", "done"],
  );
});

for (const [look, language, options] of [
  ["light, on a desktop", "en", { colorScheme: "light" }],
  ["dark, on a phone", "fr", { ...PHONE, colorScheme: "dark", locale: "fr-CA" }],
]) {
  test(`every page is accessible, fits and keeps to its policy: ${look}, ${language}`, async (t) => {
    const { page, url, fill, violations, requests } = await open(t, "/", options);
    await fill();
    assert.deepEqual(await seriousFindings(page), []);
    await signIn(page);

    for (const path of [...PAGES, "/inbox?show=handled&notice=gone", "/nowhere"]) {
      await page.goto(url + path);
      assert.equal(await page.locator("html").getAttribute("lang"), language);
      assert.deepEqual(await seriousFindings(page), [], path);
      assert.ok((await overflowOf(page)) <= 0, path);
    }
    assert.deepEqual(violations, []);
    assert.deepEqual(
      requests.filter((request) => !request.startsWith(url)),
      [],
    );
  });
}

test("hostile text stays text, and widens no page", async (t) => {
  const markup = `"'></textarea><i data-planted>`;
  const hostile = `${markup}\u202e${"W".repeat(90)}`;
  const narrow = { ...PHONE, viewport: { width: 320, height: 640 } };
  const { page, url, fill, entries } = await open(t, "/", narrow);
  await fill(hostile, { user: { id: hostile }, audience: hostile });
  await signIn(page, hostile.slice(0, 100));
  await page.goto(`${url}/inbox`);
  await press(page, "Show personal data");

  const given = encodeURIComponent(hostile);
  const details = (await entries()).map(({ seq }) => `/journal/entry?seq=${seq}`);
  const echoes = [`/journal?user=${given}&tool=${given}`, `/journal/erase?user=${given}`];
  for (const path of ["/", ...LISTS, ...details, ...echoes]) {
    await page.goto(url + path);
    assert.equal(await page.locator("[data-planted]").count(), 0, path);
    assert.ok((await overflowOf(page)) <= 0, path);
    if (LISTS.includes(path)) {
      assert.ok((await page.locator("main").innerText()).includes(`${markup}\\u{202e}W`), path);
    }
  }
});

test("a page at another origin can neither post a form as staff nor frame the console", async (t) => {
  const { page, url, fill, entries, messages } = await open(t, "/");
  await fill();
  await signIn(page);
  // Another port is the same site, so the browser does send the cookie.
  const form = `<form method="post" action="${url}/journal/erase?user=4821"><button>Go</button></form>`;
  const other = await serveSite({ files: { "/": `${form}<iframe src="${url}"></iframe>` } });
  t.after(other.close);

  await page.goto(other.url);
  await eventually(() => messages.some((message) => message.includes("frame-ancestors")));
  await press(page, "Go");
  assert.equal(await page.locator("h1").innerText(), "Refused");
  assert.deepEqual(await entries({ event: "erasure" }), []);
});
