import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { project, stockTool } from "../../support/command.js";
import { listen } from "../../support/endpoint.js";
import { freePort } from "../../support/ports.js";
import { providerReply } from "../../support/provider-streams.js";
import { startProvider } from "../../support/providers.js";

const write = (name, more) => ({ ...stockTool, name, effect: "write", confirm: "none", ...more });
const stock = (sku) => ({ name: "check_stock", arguments: { sku, count: 1 } });
const order = { name: "order", arguments: { sku: "A" } };

const FILES = {
  "callgate.json": {
    egress: { origins: ["https://crm.example.com"] },
    tools: [
      stockTool,
      write("order"),
      write("notify", { run: { webhook: { url: "https://crm.example.com/a", secret: "UNSET" } } }),
      { builtin: "contact" },
    ],
  },
  "handlers.mjs": `import { writeFileSync } from "node:fs";
    export const check_stock = ({ sku }) => ({ sku, units: 3 });
    export const order = () => writeFileSync("ordered", "");`,
};

function siteAt(t, url, format = "") {
  const settings = { NAME: "test", KEY: "sk-secret", URL: url, FORMAT: format };
  const lines = Object.entries(settings).map(([name, value]) => `CALLGATE_MODEL_${name}=${value}`);
  return project(t, { ...FILES, ".env": lines.join("\n") });
}

async function siteWith(t, replies, format = "openai-chat") {
  const provider = await startProvider(format, replies);
  t.after(provider.close);
  return { provider, ...siteAt(t, provider.origin, format) };
}

test("try prints each call, its verdict, the reply and the tokens, and runs only reads", async (t) => {
  const replies = [{ calls: [stock("A")] }, { calls: [order] }, { text: "Ordered\u001b[2J." }];
  const site = await siteWith(t, replies, "anthropic");
  const { code, out } = await site.run("try --env .env --handlers handlers.mjs", "One A, please");
  assert.deepEqual(out.trim().split("\n"), [
    'call check_stock {"sku":"A","count":1}',
    "  allow check_stock (runs on the server)",
    '  done: {"sku":"A","units":3}',
    'call order {"sku":"A"}',
    "  allow order (runs on the server)",
    "  not run: it writes",
    "reply: Ordered\\u001b[2J.",
    "tokens: 3 in, 3 out",
  ]);
  const made = ["ordered", "callgate.db"].filter((name) => existsSync(site.path(name)));
  assert.deepEqual([code, made, site.provider.refusals], [0, [], []]);
  assert.match(JSON.stringify(site.provider.requests[0].body), /today is \w+day \d{4}-\d\d-\d\d/);
});

test("as in the chat, an empty turn is asked for again and a doubled write is refused", async (t) => {
  const site = await siteWith(t, [{}, { calls: [order, order] }]);
  const { value } = await site.json("try --env .env", "One A, please");
  const codes = value.calls.map(({ verdict }) => verdict.problems.map(({ code }) => code));
  assert.deepEqual([codes, value.reply], [[[], ["repeat"]], "Done."]);
});

test("try ends with 1 when the model never stops calling", async (t) => {
  const site = await siteWith(t, [{ calls: [stock("A")] }, { calls: [stock("B")] }]);
  site.write("callgate.json", { tools: [stockTool], limits: { turnsPerMessage: 2 } });
  const { code, out } = await site.run("try --env .env Hello");
  assert.match(out, /"sku":"A".*"sku":"B".*still calling tools/s);
  assert.deepEqual([code, site.provider.requests.length], [1, 2]);
});

test("lint warns of more tools than OpenAI takes", async (t) => {
  const tools = Array.from({ length: 129 }, (_, at) => ({ ...stockTool, name: `stock_${at}` }));
  const { out } = await project(t, { "callgate.json": { tools } }).run("lint");
  assert.match(out, /\(openai-chat, openai-responses\) takes at most 128 .*\[too_many_tools\]/);
});

test("the environment sets the body, the vendor and the token cap", async (t) => {
  const site = await siteWith(t, []);
  const settings = ['BODY={"temperature":0}', "VENDOR=mistral", "MAX_TOKENS=77"];
  const lines = settings.map((line) => `\nCALLGATE_MODEL_${line}`);
  site.write(".env", site.read(".env") + lines.join(""));
  await site.run("try --env .env Hello");
  const { messages, tools, ...body } = site.provider.requests[0].body;
  assert.deepEqual(body, { model: "test", stream: true, max_tokens: 77, temperature: 0 });
});

test("try ends with 1 when a call is denied", async (t) => {
  const site = await siteWith(t, [{ calls: [stock("much too long")] }]);
  const { code, value } = await site.json("try --env .env callgate.json", "Hello");
  assert.deepEqual([code, value.calls[0].verdict.decision, value.reply], [1, "deny", "Done."]);
  assert.equal(value.tokens.isEstimate, true);
});

test("try says which part of the set-up is wrong, and what to change", async (t) => {
  const failing = (status, error) => [status, JSON.stringify({ error })];
  const answering = (format, text) => [200, providerReply(format, { text }).stream];
  const answers = [
    [/\[key\][\s\S]*CALLGATE_MODEL_KEY/, failing(401, "Wrong key sk-secret")],
    [/CALLGATE_MODEL_NAME/, failing(404, { message: "The model `test` does not exist" })],
    [/CALLGATE_MODEL_NAME/, failing(400, { message: "test is not a valid model ID" })],
    [/CALLGATE_MODEL_URL/, [404, "<h1>Not Found</h1>"]],
    [/another format.*CALLGATE_MODEL_FORMAT/, answering("anthropic", "Hi")],
    [/refused the request.*MODEL_FORMAT/, failing(400, "Missing parameter: input")],
    [/FORMAT to openai-responses/, failing(400, "Tools are not supported. Use /v1/responses.")],
    [/does not parse tool calls/, answering("openai-chat", "<tool_call>{}</tool_call>")],
    [/does not parse tool calls/, failing(500, "tools param requires --jinja flag")],
  ];
  let answer;
  const url = await listen(t, (_, response) => response.writeHead(answer[0]).end(answer[1]));
  const site = siteAt(t, url);
  for (const [advice, given] of answers) {
    answer = given;
    const { code, errors } = await site.run("try --env .env Hello");
    assert.equal(code, 2);
    assert.match(errors, advice);
  }

  const nowhere = siteAt(t, `http://127.0.0.1:${await freePort()}`);
  assert.match((await nowhere.run("try --env .env Hello")).errors, /REFUSED[\s\S]*MODEL_URL/);
  assert.match((await site.run("try Hello")).errors, /CALLGATE_MODEL_NAME.*--env \.env/);
});

test("a case can say a message, and --repeat gives its pass rate", async (t) => {
  const site = await siteWith(t, [
    ...[{ calls: [stock("A")] }, { calls: [stock("B")] }],
    ...[{ calls: [stock("A")] }, { calls: [order] }, { text: "No." }],
    ...[{ text: "Hello." }, { text: "Hi." }],
  ]);
  site.write("cases.json", [
    { say: "Is A in stock?", name: "check_stock", arguments: { sku: "A" } },
    { say: "One A, please", name: "order" },
    { title: "A greeting", say: "Hello", expect: "no_call" },
    { ...order, expect: "allow" },
  ]);
  const { code, out } = await site.run(
    "test callgate.json cases.json --repeat 2 --env .env --handlers handlers.mjs",
  );
  assert.deepEqual(
    out
      .replace(/^cases.json\S* /gm, "")
      .trim()
      .split("\n"),
    [
      "Is A in stock?: 1/2 passed (50%)",
      '  expected check_stock {"sku":"A"}, got check_stock {"sku":"B","count":1} (allow)',
      "One A, please: 1/2 passed (50%)",
      '  expected order, got no call, and the reply "No."',
      "A greeting: 2/2 passed (100%)",
      "2 cases passed, 2 failed.",
    ],
  );
  assert.deepEqual([code, existsSync(site.path("ordered"))], [1, false]);
});

test("a case has its own clock and zone, and a time is refused as the chat would", async (t) => {
  const site = await siteWith(t, [
    { calls: [{ name: "book", arguments: { at: "2030-07-02T10:00:00" } }] },
  ]);
  const inputSchema = {
    type: "object",
    properties: { at: { type: "string", format: "date-time" } },
  };
  site.write("callgate.json", { tools: [write("book", { inputSchema })] });
  const clock = { now: "2030-06-30 22:30:00Z", timeZone: "Europe/Paris" };
  site.write("cases.json", [{ say: "Tomorrow at ten", name: "book", ...clock }]);
  const { out } = await site.run("test callgate.json cases.json --env .env");
  assert.match(JSON.stringify(site.provider.requests[0].body), /It is now 2030-07-01T00:30/);
  assert.match(out, /\+02:00, in the visitor's offset/);
});

test("a case that no model could pass is refused before any is sent", async (t) => {
  const site = await siteWith(t, []);
  const cases = [
    [{ say: "Hi" }, /name, or expect: no_call/],
    [{ say: "Hi", name: "ordr" }, /no tool named "ordr"/],
    [{ say: "Hi", name: "order", problems: [] }, /problems/],
  ];
  for (const [wrong, message] of cases) {
    site.write("cases.json", [{ say: "Hello", expect: "no_call" }, wrong]);
    const { code, errors } = await site.run("test callgate.json cases.json --env .env");
    assert.deepEqual([code, site.provider.requests], [2, []]);
    assert.match(errors, message);
  }
});
