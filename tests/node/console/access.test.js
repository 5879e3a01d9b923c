import assert from "node:assert/strict";
import { test } from "node:test";
import { createConsole } from "callgate/console";
import { toNodeListener } from "callgate/server";
import express from "express";
import { dump } from "../../support/databases.js";
import { listen } from "../../support/endpoint.js";
import { countOf, HOUR, stopClock, testOnBoth, times } from "../../support/server.js";
import { clerk, LISTS, PASSWORD, startWorkshop } from "../../support/workshop.js";

const statusOf = async (person, path = "/") => (await person.request(path)).status;

test("the console does not start without exactly one sound credential", async (t) => {
  const { endpoint } = await startWorkshop(t);
  for (const [options, message] of [
    [{}, /exactly one credential/],
    [{ password: undefined }, /exactly one credential/],
    [{ password: PASSWORD, authenticate: () => "Camille" }, /exactly one credential/],
    [{ password: "" }, /`password`.*12 characters/],
    [{ password: " ".repeat(20) }, /`password`.*12 characters/],
    [{ accounts: {} }, /`accounts`/],
    [{ accounts: { Camille: undefined } }, /`accounts.Camille`/],
    [{ authenticate: true }, /`authenticate`/],
    [{ pasword: PASSWORD }, /Unknown key "pasword"/],
    [{ password: PASSWORD, timeZone: "Paris" }, /`timeZone`/],
    [{ password: PASSWORD, endpoint: Promise.resolve(endpoint) }, /await/],
  ]) {
    assert.throws(() => createConsole({ endpoint, ...options }), message);
  }
});

test("a stranger reads nothing and changes nothing", async (t) => {
  const { staffConsole, fill, entries } = await startWorkshop(t);
  const visitor = await fill();
  const before = await entries();
  const stranger = clerk(staffConsole);
  stranger.cookie = `callgate_console=${visitor.token}`;

  for (const path of ["/", ...LISTS, "/journal/entry?seq=1", "/journal/verify"]) {
    const response = await stranger.request(path);
    assert.equal(response.status, 401, path);
    assert.doesNotMatch(await response.text(), /check_stock|\b4821\b|tandems/);
  }
  const form = { decision: "reject", callId: before.at(-1).callId, format: "csv", all: "yes" };
  for (const path of ["/approvals", "/webhooks", "/journal/export", "/journal/erase?user=4821"]) {
    assert.equal((await stranger.post(path, form)).status, 401, path);
  }
  assert.deepEqual(await entries(), before);
});

testOnBoth("a sign-in holds on any instance until it ends", async (_start, t, engine) => {
  const advance = stopClock(t);
  const { endpoint, staffConsole, database } = await startWorkshop(t, { engine });
  const person = clerk(staffConsole);
  const cookie = (await person.signIn("Zoé")).headers.get("set-cookie");
  assert.match(cookie, /; Path=\/console;.*; HttpOnly; SameSite=Lax; Secure$/);
  assert.ok(!(await dump(database)).includes(person.cookie.slice(-20)));

  const elsewhere = (password) =>
    Object.assign(clerk(createConsole({ endpoint, password })), { cookie: person.cookie });
  assert.match(await elsewhere(PASSWORD).read("/"), /Zoé/);
  assert.equal(await statusOf(elsewhere("a password that replaced it")), 401);

  const copy = elsewhere(PASSWORD);
  await person.post("/sign-out");
  assert.equal(await statusOf(copy), 401);

  await person.signIn();
  advance(11 * HOUR);
  assert.equal(await statusOf(person), 200);
  advance(HOUR);
  assert.equal(await statusOf(person), 401);
});

test("an account takes only its own password", async (t) => {
  const accounts = { Camille: `${PASSWORD}\r\n`, Noor: "another long password" };
  const person = clerk((await startWorkshop(t, { accounts })).staffConsole);
  for (const [name, password] of [
    ["Noor", PASSWORD],
    ["Sam", ""],
    ["constructor", PASSWORD],
  ]) {
    assert.equal((await person.signIn(name, password)).status, 401, name);
  }
  assert.equal((await person.signIn("Camille")).status, 303);
});

test("the site's own sign-in is asked on every request, and only a name admits", async (t) => {
  const authenticate = t.mock.fn(() => "Noor");
  const { staffConsole, errors } = await startWorkshop(t, { authenticate });
  const person = clerk(staffConsole);
  assert.match(await person.read("/"), /Noor/);

  for (const [answer, status] of [
    [null, 403],
    [true, 500],
    [{ name: "Noor" }, 500],
  ]) {
    authenticate.mock.mockImplementation(async () => answer);
    assert.equal(await statusOf(person), status);
  }
  assert.match(errors[0].error.message, /`authenticate`/);
  authenticate.mock.mockImplementation(() => null);
  assert.equal((await person.signIn("Noor", "")).status, 403);
});

testOnBoth("wrong passwords are limited by address, in a burst too", async (_start, t, engine) => {
  const advance = stopClock(t);
  const { staffConsole } = await startWorkshop(t, { engine });
  const person = clerk(staffConsole, "192.0.2.1");
  const answers = await times(30, () => person.signIn("Camille", "not the password"));
  assert.deepEqual([countOf(answers, 401), countOf(answers, 429)], [10, 20]);

  assert.equal((await person.signIn()).headers.get("retry-after"), "900");
  assert.equal((await clerk(staffConsole, "192.0.2.2").signIn()).status, 303);
  advance(HOUR / 4);
  assert.equal((await person.signIn()).status, 303);
});

test("a form counts only when the browser says that the console sent it", async (t) => {
  const { staffConsole, entries } = await startWorkshop(t);
  const person = clerk(staffConsole);
  await person.signIn();
  const form = { show: "yes", name: "Camille", password: PASSWORD };
  for (const headers of [
    {},
    { origin: "null" },
    { origin: "https://other.test" },
    { origin: "https://shop.test:8443" },
    { origin: "https://blog.shop.test", "sec-fetch-site": "same-site" },
  ]) {
    for (const path of ["/personal", "/sign-in", "/sign-out"]) {
      assert.equal((await person.post(path, form, headers)).status, 403, path);
    }
  }
  assert.equal(await statusOf(person, "/personal?show=yes"), 404);
  assert.equal((await entries()).length, 1);
});

test("a form leads back only to a page of the console", async (t) => {
  const person = clerk((await startWorkshop(t, { basePath: "/" })).staffConsole);
  const destination = async (back) =>
    (await person.post("/language", { language: "fr", back })).headers.get("location");

  assert.equal(await destination("/journal?tool=a%20b"), "/journal?tool=a%20b");
  for (const back of ["//other.test", "/\\other.test", "https://other.test", "/../x", "/?a\r\nb"]) {
    assert.equal(await destination(back), "/", back);
  }
});

test("it works under Express, behind a form parser", async (t) => {
  const { staffConsole } = await startWorkshop(t);
  const app = express().use(express.urlencoded()).use("/console", toNodeListener(staffConsole));
  const origin = await listen(t, app);
  const body = new URLSearchParams({ name: "Zoé", password: PASSWORD });
  const init = { method: "POST", body, headers: { origin }, redirect: "manual" };

  const cookie = (await fetch(`${origin}/console/sign-in`, init)).headers.get("set-cookie");
  const page = await fetch(`${origin}/console`, { headers: { cookie: cookie.split(";")[0] } });
  assert.match(await page.text(), /Zoé/);
  assert.match(page.headers.get("content-security-policy"), /^default-src 'none';/);
  assert.equal(page.headers.get("cache-control"), "no-store");
});
