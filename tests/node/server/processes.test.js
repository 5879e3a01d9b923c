// Real server processes: two on one PostgreSQL, or one on SQLite.
import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { openJournal } from "callgate/server";
import { ENGINES, eventually, latch, listen, newDatabase, visit } from "../../support/endpoint.js";
import { seeded } from "../../support/random.js";
import { times } from "../../support/server.js";
import { soak } from "../../support/soak.js";

const KILLS = 50;

async function startSite(t, engine) {
  const folder = mkdtempSync(join(tmpdir(), "callgate-effects-"));
  const effects = join(folder, "effects");
  writeFileSync(effects, "");
  const deliveries = [];
  const hookOrigin = await listen(t, (request, response) =>
    text(request).then(
      (body) => {
        deliveries.push({ id: request.headers["webhook-id"], body });
        response.end();
      },
      () => response.destroy(),
    ),
  );
  const database = await newDatabase(engine);
  const secret = `whsec_${randomBytes(32).toString("base64")}`;

  const children = new Set();
  async function launch() {
    const settings = JSON.stringify({ database, effects, hookOrigin, secret });
    const child = fork(join(import.meta.dirname, "child-server.js"), [settings], { execArgv: [] });
    children.add(child);
    const exited = once(child, "exit").then(() => children.delete(child));
    const [port] = await Promise.race([
      once(child, "message"),
      exited.then(() => assert.fail("The server did not start.")),
    ]);
    return { child, exited, port };
  }
  t.after(async () => {
    await Promise.all([...children].map((child) => child.kill("SIGKILL") && once(child, "exit")));
    rmSync(folder, { recursive: true });
  });

  const servers = await times(engine === "postgres" ? 2 : 1, launch);
  const journal = await openJournal({ database });
  t.after(() => journal.close());
  let turn = 0;
  const send = (path, init) =>
    fetch(`http://127.0.0.1:${servers[turn++ % servers.length].port}${path}`, init);

  return {
    journal,
    deliveries,
    visitor: await visit(send),
    effects: () => readFileSync(effects, "utf8").split("\n").filter(Boolean),
    /** Kills a server, waits for the `work` that this interrupts, and starts another. */
    async crash(round, work) {
      const index = round % servers.length;
      servers[index].child.kill("SIGKILL");
      await servers[index].exited;
      await work;
      servers[index] = await launch();
    },
  };
}

for (const engine of ENGINES) {
  soak(`200 concurrent copies of a write make one effect (${engine})`, async (t) => {
    const { visitor, effects } = await startSite(t, engine);

    await times(200, () => visitor.call("write", { id: "one key" }, "k"));
    const cards = await times(200, () => visitor.call("confirmed_write", { id: "many keys" }));
    assert.equal(new Set(cards.map((card) => card.key)).size, 1);
    await times(200, () => visitor.confirm(cards[0].key));
    assert.deepEqual(effects(), ["one key", "many keys"]);
  });

  soak(`${KILLS} kills lose no acknowledged call and repeat no write (${engine})`, async (t) => {
    const { visitor, effects, journal, deliveries, crash } = await startSite(t, engine);
    const random = seeded(1);
    const acknowledged = new Map();
    const unanswered = new Map();

    /** Like a page, it sends a call again under the same key until it has an answer. */
    async function send(id, name) {
      unanswered.set(id, name);
      acknowledged.set(id, await visitor.call(name, { id }, id));
      unanswered.delete(id);
    }
    const resend = () => Promise.allSettled([...unanswered].map(([id, name]) => send(id, name)));

    let sent = 0;
    let interrupted = 0;
    async function client(name, onAnswer) {
      for (;;) {
        await send(`id-${++sent}`, name);
        onAnswer();
      }
    }
    for (let round = 0; round < KILLS; round++) {
      await resend();
      // Counted in answers, so that the kill lands among calls however slow the machine is.
      let answers = 1 + random.below(12);
      const moment = latch();
      const onAnswer = () => --answers === 0 && moment.resolve();
      const names = ["notify", "write", "write", "write"];
      const work = Promise.allSettled(names.map((name) => client(name, onAnswer)));
      await Promise.race([moment.promise, work.then(() => assert.ok(answers <= 0, "No answer."))]);
      await sleep(random.below(10));
      await crash(round, work);
      interrupted += unanswered.size;
    }
    await resend();
    assert.equal(unanswered.size, 0);

    for (const [id, { status }] of acknowledged) {
      if (status === "running") {
        await eventually(async () => (await visitor.get(id)).status !== "running");
      }
    }
    const last = new Map();
    for await (const line of journal.export({ event: "call" })) {
      const entry = JSON.parse(line);
      last.set(entry.key, entry);
    }

    const ran = new Set(effects());
    assert.equal(ran.size, effects().length, "A write ran twice.");
    assert.equal(last.size, sent);
    for (const [id, outcome] of acknowledged) {
      const { status, tool, callId } = last.get(id);
      assert.match(status, outcome.status === "done" ? /^done$/ : /^(done|unknown)$/);
      if (tool === "write") {
        assert.ok(status === "unknown" || ran.has(id), `${id} is done, but never ran.`);
      } else {
        const copies = () => deliveries.filter(({ body }) => body.includes(`"${id}"`));
        await eventually(() => copies().length > 0);
        assert.deepEqual(new Set(copies().map((copy) => copy.id)), new Set([callId]));
      }
    }
    assert.equal((await journal.verify()).valid, true);
    const unknown = [...last.values()].filter(({ status }) => status === "unknown").length;
    assert.ok(unknown > 0, "No kill landed within a write.");
    const repeats = deliveries.length - new Set(deliveries.map(({ id }) => id)).size;
    const hooks = `${deliveries.length} deliveries, ${repeats} of them repeats`;
    t.diagnostic(`${sent} calls, ${interrupted} interrupted, ${unknown} unknown; ${hooks}`);
  });
}
