// The providers' own SDKs as witnesses: their clients against loopback, and their types.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import OpenAI from "openai";
import { providerReply } from "../../support/provider-streams.js";
import { FORMATS, startProvider } from "../../support/providers.js";
import { answerAll, feed, gate, say, summary } from "./support.js";

const REPLY = {
  text: "One moment.",
  calls: [
    { name: "buy", arguments: { n: 2 } },
    { name: "cart", arguments: {} },
  ],
};

const openAi = (origin) => new OpenAI({ apiKey: "test", baseURL: `${origin}/v1`, maxRetries: 0 });
const anthropic = (origin) => new Anthropic({ apiKey: "test", baseURL: origin, maxRetries: 0 });
const gemini = (baseUrl) =>
  new GoogleGenAI({ apiKey: "test", vertexai: false, httpOptions: { baseUrl } });
const geminiRequest = ({ contents, tools }) => ({ model: "test", contents, config: { tools } });

/** For each format: the SDK's stream of events, and its final message. */
const WAYS = {
  "openai-chat": {
    events: (origin, body) => openAi(origin).chat.completions.create(body),
    final: (origin, body) => openAi(origin).chat.completions.stream(body).finalChatCompletion(),
  },
  "openai-responses": {
    events: (origin, body) => openAi(origin).responses.create(body),
    final: (origin, body) => openAi(origin).responses.stream(body).finalResponse(),
  },
  anthropic: {
    events: (origin, body) => anthropic(origin).messages.create(body),
    final: (origin, body) => anthropic(origin).messages.stream(body).finalMessage(),
  },
  gemini: {
    events: (origin, body) => gemini(origin).models.generateContentStream(geminiRequest(body)),
    final: (origin, body) => gemini(origin).models.generateContent(geminiRequest(body)),
  },
};

for (const format of FORMATS) {
  for (const [way, ask] of Object.entries(WAYS[format])) {
    test(`${format}: a conversation runs on the SDK's ${way}`, async (t) => {
      const provider = await startProvider(format, [REPLY, { text: "Bought." }]);
      t.after(provider.close);
      const messages = say(format, "Two, please.");
      const step = async () => {
        const { body } = gate.request(format, { model: "test", messages, strict: true });
        const answer = await ask(provider.origin, JSON.parse(body));
        const turn = gate.turn(format);
        for await (const event of way === "final" ? [answer] : answer) {
          turn.pushEvent(event);
        }
        const ending = turn.end();
        messages.push(...ending.messages, ...answerAll(format, ending));
        return ending;
      };
      assert.deepEqual(summary(await step()), ['buy {"n":2} allow', "cart {} allow"]);
      const { status, text } = await step();
      assert.deepEqual([status, text], ["complete", "Bought."]);
    });
  }

  test(`${format}: a final message after its events adds nothing`, {
    skip: format === "gemini" && "its SDK makes none",
  }, () => {
    const { events, whole, messages } = providerReply(format, REPLY);
    const turn = gate.turn(format);
    for (const event of [...events, whole]) {
      turn.pushEvent(event);
    }
    assert.deepEqual(turn.end().messages, messages);
  });

  test(`${format}: the loopback provider refuses a call without a result`, async (t) => {
    const provider = await startProvider(format, []);
    t.after(provider.close);
    const body = JSON.parse(gate.request(format, { messages: say(format, "Hi") }).body);
    const turn = gate.portableHistory(format, providerReply(format, REPLY).messages);
    (body.messages ?? body.input ?? body.contents).push(...turn);
    const response = await fetch(provider.url, { method: "POST", body: JSON.stringify(body) });
    assert.equal(response.status, 400);
    assert.match(provider.refusals[0], /a call has no/);
  });
}

const TYPES = {
  "openai-chat": "OpenAI.ChatCompletionCreateParams",
  "openai-responses": "OpenAI.Responses.ResponseCreateParams",
  anthropic: "Anthropic.MessageCreateParams",
  gemini: "GeminiBody",
};

const PRELUDE = `import type OpenAI from "openai";
import type Anthropic from "@anthropic-ai/sdk";
import type { Content, GenerationConfig, Tool } from "@google/genai";
type GeminiBody = {
  contents: Content[]; tools?: Tool[]; systemInstruction?: Content; generationConfig?: GenerationConfig;
};
// @ts-expect-error The types are really being checked.
export const wrong: Anthropic.MessageParam = { role: "model", content: "" };
`;

test("requests type-check against the SDKs' types", (t) => {
  let source = PRELUDE;
  for (const [index, format] of FORMATS.entries()) {
    const ending = feed(format, [providerReply(format, REPLY).stream]);
    const outcomes = [{ status: "done", result: { a: 1 } }, { status: "declined" }];
    const answers = ending.calls.map((call, at) => ({ call, outcome: outcomes[at] }));
    const messages = [...say(format, "Hi"), ...ending.messages, ...gate.results(format, answers)];
    messages.push(...gate.userMessages(format, messages, { label: "note", data: 1 }));
    for (const strict of [false, true]) {
      const options = { model: "gpt-5", system: "Be brief.", maxTokens: 99, messages, strict };
      const body = JSON.parse(gate.request(format, options).body);
      // An extension of other servers, which OpenAI's types do not have.
      const text = JSON.stringify(body, (key, value) =>
        key === "reasoning_content" ? undefined : value,
      );
      source += `export const body${index}${strict}: ${TYPES[format]} = ${text};\n`;
    }
  }

  // Inside the project, where the SDKs can be resolved.
  const root = join(import.meta.dirname, "../../..");
  mkdirSync(join(root, "build"), { recursive: true });
  const folder = mkdtempSync(join(root, "build/requests-"));
  t.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "requests.ts"), source);
  const compilerOptions = { strict: true, noEmit: true, skipLibCheck: true, module: "nodenext" };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions }));
  const tsc = join(root, "node_modules/typescript/bin/tsc");
  const { status, stdout } = spawnSync(process.execPath, [tsc, "-p", folder], { encoding: "utf8" });
  assert.equal(status, 0, stdout);
});
