// `builtin: verify`, over the endpoint's routes.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createGate } from "callgate";
import { createToolSet } from "callgate/ai-sdk";
import { project } from "../../support/command.js";
import { dump } from "../../support/databases.js";
import { startEndpoint, visit } from "../../support/endpoint.js";
import { startMailbox } from "../../support/mail.js";
import { testOnBoth, times, tool } from "../../support/server.js";

const EMAIL = "Guest@Example.com";
const MINUTE = 60_000;

const whoAmI = tool("who", {
  effect: "read",
  audiences: ["verified"],
  execute: (_, { user, audience }) => ({ ...user, audience }),
});

/** A site whose handler keeps the codes in `sent`. */
async function startShop(start, { verify, ...options } = {}) {
  const sent = [];
  const execute = (message) => sent.push(message);
  const site = await start({
    tools: [{ builtin: "verify", execute, ...verify }, whoAmI],
    ...options,
  });

  /** A new visitor whose card has sent a code. */
  async function ask(email = EMAIL, caller) {
    const visitor = await site.visit(caller);
    const card = await visitor.run("verify", { email });
    const { code } = sent.at(-1) ?? {};
    const enter = (typed, address = email) =>
      visitor.confirm(card.key, { email: address, code: typed });
    return { visitor, card, code, enter, wrong: code === "000000" ? "000001" : "000000" };
  }

  async function verified(email, caller) {
    const { visitor, code, enter } = await ask(email, caller);
    assert.equal((await enter(code)).status, "done");
    return visitor;
  }
  return { ...site, sent, ask, verified };
}

const onSqlite = (t) => (options) => startEndpoint(t, options);
const refusalOf = ({ status, problems }) => [status, problems?.[0].code];
const who = async (visitor) => (await visitor.call("who")).result;

testOnBoth(
  "the right code makes the session a guest's, and nothing keeps the code",
  async (start) => {
    const { ask, sent, entries, database } = await startShop(start);
    const { visitor, card, code, enter, wrong } = await ask();
    assert.deepEqual(sent, [{ email: EMAIL, code }]);
    assert.match(code, /^\d{6}$/);
    assert.deepEqual([card.status, card.codeSentTo], ["needs_confirmation", EMAIL]);
    assert.deepEqual(await visitor.get(card.key), card);
    assert.deepEqual(refusalOf(await visitor.call("who")), ["denied", "unknown_tool"]);

    assert.deepEqual(refusalOf(await enter(wrong)), ["denied", "code_wrong"]);
    const waiting = await dump(database);
    const done = await enter(` ${code.slice(0, 3)}-${code.slice(3)}\n`);
    assert.deepEqual([done.status, done.result.verified, done.edited], ["done", true, undefined]);
    assert.deepEqual(await enter(code), done);

    const { id, ...user } = await who(visitor);
    assert.deepEqual(user, { email: "guest@example.com", audience: "verified" });
    const session = await (await visitor.request("GET", "/sessions/current")).json();
    assert.deepEqual(
      session.manifest.tools.map(({ name }) => name),
      ["who"],
    );
    assert.equal(session.secret.length, 64);

    assert.deepEqual(
      (await entries({ tool: "verify" })).map(({ status }) => status),
      ["needs_confirmation", "needs_confirmation", "denied", "running", "done"],
    );
    assert.doesNotMatch(waiting + (await dump(database)), new RegExp(`\\b${code}\\b`));
  },
);

testOnBoth(
  "a guest's id is the same on every visit, so limits and erasure follow them",
  async (start) => {
    const voucher = tool("voucher", {
      audiences: ["verified"],
      confirm: "none",
      limit: { perDay: 1 },
    });
    const sent = [];
    const tools = [{ builtin: "verify", execute: ({ code }) => sent.push(code) }, whoAmI, voucher];
    const first = await start({ tools });
    const second = await start({ tools, database: first.database });
    const elsewhere = await start({ tools });
    async function verified(site, email, address) {
      const visitor = await site.visit({ address });
      const { key } = await visitor.run("verify", { email });
      await visitor.confirm(key, { email, code: sent.at(-1) });
      return visitor;
    }

    const monday = await verified(first, EMAIL, "192.0.2.1");
    const tuesday = await verified(second, EMAIL.toUpperCase(), "192.0.2.2");
    const other = await verified(first, "other@example.com", "192.0.2.1");
    const { id } = await who(monday);
    assert.equal((await who(tuesday)).id, id);
    assert.notEqual((await who(other)).id, id);
    assert.notEqual((await who(await verified(elsewhere, EMAIL))).id, id);

    assert.equal((await monday.call("voucher")).status, "done");
    assert.deepEqual(refusalOf(await tuesday.call("voucher")), ["denied", "limit"]);
    assert.equal((await other.call("voucher")).status, "done");

    await first.endpoint.journal.erase({ user: id });
    assert.doesNotMatch(await dump(first.database), /guest@example/i);
    assert.equal((await who(other)).email, "other@example.com");
  },
);

test("a code proves only the address that it went to, in its own session", async (t) => {
  const { ask, sent, visit } = await startShop(onSqlite(t));
  const own = await ask("own@example.com");
  assert.deepEqual(refusalOf(await own.enter(own.code, EMAIL)), ["denied", "code_wrong"]);

  const stranger = await visit();
  const { key } = await stranger.call("verify", { email: "own@example.com" });
  const stolen = await stranger.confirm(key, { email: "own@example.com", code: own.code });
  assert.deepEqual(refusalOf(stolen), ["denied", "code_expired"]);

  const corrected = await own.visitor.confirm(own.card.key, { email: "new@example.com" });
  assert.equal(corrected.codeSentTo, "new@example.com");
  assert.equal((await own.enter(own.code)).status, "denied");
  const done = await own.visitor.confirm(own.card.key, { code: sent.at(-1).code });
  assert.deepEqual(done.edited, { email: "new@example.com" });
  assert.equal((await who(own.visitor)).email, "new@example.com");
});

testOnBoth("a code allows five tries, even when they come at once", async (start) => {
  const { ask, sent } = await startShop(start);
  const { visitor, card, code, enter, wrong } = await ask();
  const tries = await Promise.all(Array.from({ length: 12 }, () => enter(wrong)));
  assert.equal(tries.filter(({ problems }) => problems[0].code === "code_wrong").length, 4);
  assert.deepEqual(refusalOf(await enter(code)), ["denied", "code_expired"]);

  await visitor.confirm(card.key);
  for (let count = 0; count < 4; count++) {
    await enter("no digits");
  }
  assert.equal((await enter(sent.at(-1).code)).status, "done");
});

test("a code lasts ten minutes, and a guest's session an idle hour", async (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: Date.now() });
  const { ask, verified } = await startShop(onSqlite(t));
  const [prompt, late] = [await ask(), await ask()];
  t.mock.timers.tick(10 * MINUTE - 1);
  assert.equal((await prompt.enter(prompt.code)).status, "done");
  t.mock.timers.tick(1);
  assert.deepEqual(refusalOf(await late.enter(late.code)), ["denied", "code_expired"]);

  const guest = await verified();
  for (let hour = 0; hour < 3; hour++) {
    t.mock.timers.tick(59 * MINUTE);
    assert.equal((await guest.call("who", {}, `call${hour}`)).status, "done");
  }
  t.mock.timers.tick(59 * MINUTE);
  assert.equal((await guest.get("call0")).status, "done");
  t.mock.timers.tick(MINUTE);
  await assert.rejects(guest.call("who"), { code: "session_ended" });
});

test("writing to staff keeps a guest signed in, and waiting for them does not", async (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: Date.now() });
  const guest = await (await startShop(onSqlite(t), { transcripts: true })).verified();
  const statuses = [];
  for (const said of [[{ type: "user", text: "Hello" }], [], []]) {
    t.mock.timers.tick(40 * MINUTE);
    const body = { conversation: "one", from: 0, said };
    statuses.push((await guest.request("POST", "/conversation", body)).status);
  }
  assert.deepEqual(statuses, [200, 200, 401]);
});

test("codes are capped for each inbox and each caller", async (t) => {
  const { ask, sent } = await startShop(onSqlite(t));
  let last;
  for (let count = 0; count < 11; count++) {
    last = await ask(`Guest+${count}@example.com`, { address: `192.0.2.${count}` });
  }
  assert.deepEqual([sent.length, ...refusalOf(last.card)], [10, "denied", "code_limit"]);

  for (let count = 0; count < 21; count++) {
    last = await ask(`person${count}@example.com`, { address: "198.51.100.1" });
  }
  assert.deepEqual([sent.length, ...refusalOf(last.card)], [30, "denied", "code_limit"]);
  assert.ok((await ask("person20@example.com")).card.codeSentTo);
});

test("wrong tries are capped for each address and each caller", async (t) => {
  const { ask } = await startShop(onSqlite(t));
  async function guess(email, address) {
    const { enter, wrong } = await ask(email, { address });
    await Promise.all(Array.from({ length: 5 }, () => enter(wrong)));
  }
  for (let count = 0; count < 9; count++) {
    await guess(EMAIL, `192.0.2.${count}`);
  }
  for (let count = 0; count < 8; count++) {
    await guess(`person${count}@example.com`, "198.51.100.1");
  }
  for (const [email, address, expected] of [
    [EMAIL, "192.0.2.9", ["denied", "code_limit"]],
    ["other@example.com", "198.51.100.1", ["denied", "code_limit"]],
    ["other@example.com", "192.0.2.9", ["done", undefined]],
  ]) {
    const { enter, code } = await ask(email, { address });
    assert.deepEqual(refusalOf(await enter(code)), expected);
  }
});

test("a stranger who uses up an address's codes and tries does not lock its owner out", async (t) => {
  const { ask, sent } = await startShop(onSqlite(t));
  const refusals = [];
  for (let count = 0; count < 8; count++) {
    const { card, enter, wrong } = await ask(EMAIL, { address: "198.51.100.1" });
    const tries = card.codeSentTo ? await times(5, () => enter(wrong)) : [card];
    refusals.push(...tries.map(({ problems }) => problems[0].code));
  }
  assert.equal(sent.length, 6);
  assert.equal(refusals.filter((code) => code !== "code_limit").length, 21);

  const { enter, code } = await ask(EMAIL, { address: "192.0.2.1" });
  assert.equal((await enter(code)).status, "done");
});

test("no code goes to an address that the schema or a rule refuses, or for a member", async (t) => {
  const rules = [{ require: "!args.email.endsWith('.test')", message: "Not that domain." }];
  const { visit, sent, database } = await startShop(onSqlite(t), { verify: { rules } });
  const visitor = await visit();
  const { key } = await visitor.call("verify", { email: EMAIL });
  for (const email of ["a@b.test", "a@example.com, b@example.com", "a@example.com\nBcc: b", 7]) {
    assert.equal((await visitor.confirm(key, { email })).status, "denied");
    assert.equal((await visitor.confirm(key, { email, code: "314159" })).status, "denied");
  }
  for (const text of ['{"code":"314159"', '{"Code":"314159"}', '"314159"']) {
    await assert.rejects(visitor.confirm(key, text), { status: 400 });
  }
  assert.doesNotMatch(await dump(database), /\b314159\b/);

  const member = await visit({ user: { id: "u1" } });
  assert.deepEqual(refusalOf(await member.run("verify", { email: EMAIL })), [
    "denied",
    "signed_in",
  ]);
  assert.deepEqual(sent, []);
});

test("a code that the model sends is not journaled, by the server or from the page", async (t) => {
  const { visit, entries, database } = await startShop(onSqlite(t));
  const visitor = await visit();
  for (const code of ["314159", 314159]) {
    const text = JSON.stringify({ email: EMAIL, code });
    assert.equal((await visitor.call("verify", text)).status, "denied");
    const report = { key: "k", name: "verify", arguments: text, status: "denied" };
    await visitor.request("POST", "/reports", report);
  }
  assert.deepEqual(
    (await entries()).map((entry) => JSON.parse(entry.arguments)),
    Array(4).fill({ email: EMAIL, code: "[hidden]" }),
  );
  assert.doesNotMatch(await dump(database), /\b314159\b/);
});

test("codes can be mailed through the option notify, on a site with no console", async (t) => {
  const mailbox = await startMailbox(t);
  const notify = { email: { smtp: mailbox.url, from: "hello@shop.example" } };
  const { visit } = await startEndpoint(t, { tools: [{ builtin: "verify" }], notify });
  assert.equal((await (await visit()).run("verify", { email: EMAIL })).codeSentTo, EMAIL);
  assert.deepEqual(mailbox.mails[0].recipients, ["Guest@example.com"]);
});

test("a member who signs in does not take over a guest's session", async (t) => {
  const guest = await (await startShop(onSqlite(t))).verified();
  guest.identity = { audience: "member", user: { id: "u1" } };
  await assert.rejects(guest.call("who"), { code: "session_ended" });
  guest.identity = {};
  await assert.rejects(guest.call("who"), { code: "session_ended" });
});

test("the code is mailed in the visitor's language, and a failure reaches the owner", async (t) => {
  const mailbox = await startMailbox(t);
  const { visit, errors } = await startEndpoint(t, {
    tools: [{ builtin: "verify" }],
    secrets: { CALLGATE_SMTP_URL: mailbox.url, CALLGATE_MAIL_FROM: "Shop <hello@shop.example>" },
  });
  const visitor = await visit();
  const { key } = await visitor.call("verify", { email: EMAIL });
  const confirm = async (body, headers) =>
    (await visitor.request("POST", `/calls/${key}/confirm`, body, { headers })).json();

  mailbox.isDown = true;
  for (let count = 0; count < 6; count++) {
    assert.deepEqual(refusalOf(await confirm({})), ["denied", "code_unsent"]);
  }
  assert.match(errors[0].masked, /No mail could be sent through 127.0.0.1: .*451/);

  mailbox.isDown = false;
  await confirm({ language: "de" }, { "accept-language": "fr" });
  await confirm({}, { "accept-language": "fr-CA,en;q=0.8" });
  const [english, french] = mailbox.mails;
  assert.deepEqual(
    [english.subject, french.subject, french.from.value, french.recipients],
    [
      "Your verification code",
      "Votre code de vérification",
      [{ name: "Shop", address: "hello@shop.example" }],
      ["Guest@example.com"],
    ],
  );
  assert.equal((await confirm({ code: /\d{6}/.exec(french.text)[0] })).status, "done");
});

test("a handler that fails is reported without the code or the address", async (t) => {
  const execute = ({ email, code }) =>
    Promise.reject(new Error(`No route for ${email}, with ${code}`));
  const { ask, errors } = await startShop(onSqlite(t), { verify: { execute } });
  assert.deepEqual(refusalOf((await ask()).card), ["denied", "code_unsent"]);
  assert.match(errors[0].masked, /No route for \[hidden\], with \[hidden\]\n/);
});

test("the command needs only an SMTP URL, and lints and replays the tool cleanly", async (t) => {
  const mailbox = await startMailbox(t);
  const site = project(t, {
    "callgate.yaml": "tools:\n  - builtin: verify\n",
    ".env": `CALLGATE_SMTP_URL=${mailbox.url}`,
  });
  const { send } = await site.serve("--env .env");
  const visitor = await visit(send);
  const { key } = await visitor.run("verify", { email: EMAIL });
  await visitor.confirm(key, { code: "wrong" });
  const [code] = /\d{6}/.exec(mailbox.mails[0].text);
  assert.equal((await visitor.confirm(key, { code })).status, "done");

  assert.doesNotMatch((await site.run("lint callgate.yaml")).out, /warning:|unlimited_write/);
  const replay = await site.run("test callgate.yaml --journal callgate.db");
  assert.equal(replay.code, 0, replay.out + replay.errors);
});

test("a verify tool that could not work stops the start", async (t) => {
  await assert.rejects(startEndpoint(t, { tools: [{ builtin: "verify" }], secrets: {} }), {
    message: /Set CALLGATE_SMTP_URL, or give the tool a handler/,
  });
  for (const key of [
    { confirm: "none" },
    { effect: "read" },
    { askVisitor: [] },
    { run: "page" },
  ]) {
    await assert.rejects(
      createGate({ tools: [{ builtin: "verify", ...key }] }),
      /cannot be changed/,
    );
  }
});

test("your own code can verify a session, but MCP and the AI SDK cannot", async (t) => {
  const { endpoint, sent, send } = await startShop(onSqlite(t), { mcp: true });
  const session = await endpoint.openSession();
  const { key } = await session.submit({ name: "verify", arguments: { email: EMAIL } });
  await session.confirm(key);
  await session.confirm(key, { code: sent[0].code });
  assert.equal(session.manifest.tools[0].name, "who");

  assert.deepEqual(Object.keys(await createToolSet(endpoint, { conversation: "chat" })), []);
  const rpc = async (method, params) => {
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
    return (await send("/mcp", { method: "POST", body })).json();
  };
  assert.deepEqual((await rpc("tools/list")).result.tools, []);
  const { error } = await rpc("tools/call", { name: "verify", arguments: { email: EMAIL } });
  assert.match(error.message, /only in the site's own chat/);
});
