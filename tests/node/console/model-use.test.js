import assert from "node:assert/strict";
import { test } from "node:test";
import { createConsole } from "callgate/console";
import { textOf } from "../../support/console.js";
import { sse } from "../../support/provider-streams.js";
import { startRelay, streamOf } from "../../support/relay.js";
import { DAY } from "../../support/server.js";
import { clerk, PASSWORD } from "../../support/workshop.js";

test("the overview has the model's tokens by day, once it has been asked", async (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: Date.parse("2030-01-30T12:00:00Z") });
  const choices = [{ delta: { content: "Hi" }, finish_reason: "stop" }];
  let usage = { prompt_tokens: 1200, completion_tokens: 34 };
  const shop = await startRelay(t, {}, () => streamOf(sse([{ choices, usage }])));
  const person = clerk(createConsole({ endpoint: shop.endpoint, password: PASSWORD }));
  async function overview() {
    await person.signIn();
    return textOf(await person.read("/")).replace(/\s+/g, " ");
  }
  assert.doesNotMatch(await overview(), /tokens/);

  await shop.ask().then(() => shop.ask());
  t.mock.timers.tick(DAY);
  usage = undefined;
  await shop.ask({}, await shop.visit());
  const text = await overview();
  assert.match(text, /31 Jan ?\* 1 \d+ \d+ 30 Jan 2 2,400 68 /);
  assert.match(text, /budget of 10,000,000 tokens/);
});
