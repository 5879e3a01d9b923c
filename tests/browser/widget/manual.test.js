// Runs the examples of docs/reference/widget.md as they are printed.
import assert from "node:assert/strict";
import { test } from "node:test";
import { example } from "../../support/manual.js";
import { objectOf } from "../../support/server.js";
import { calling, openChat, openSite, pageOf, reads, useBrowser } from "./support.js";

useBrowser();

const exampleWith = (text) =>
  example("docs/reference/widget.md", text).replace(/^import .*$/gm, "");

const tool = {
  name: "book_repair",
  description: "Book a workshop slot.",
  inputSchema: objectOf({ bicycles: { type: "integer", minimum: 1 } }),
};

test("the manual's labels and added language are used, with a client of the page's own", async (t) => {
  const { page, say, press, card, calls } = await openChat(t, {
    lang: "fr",
    tools: [tool],
    replies: [calling("book_repair", { bicycles: 2 }), { text: "Fait." }],
    script: `
      ${exampleWith("chat.labels")}
      ${exampleWith("addLanguage(")}
      const { createClient } = await import("/dist/index.js");
      chat.client = await createClient({
        endpoint: chat.getAttribute("endpoint"),
        confirm: (request) => chat.confirm(request),
      });
      document.title = "Ready";`,
  });

  await page.waitForFunction(() => document.title === "Ready");
  await say("Deux vélos");
  assert.equal(await card.getByLabel("Vélos").inputValue(), "2");
  await page.evaluate(() => document.documentElement.setAttribute("lang", "de"));
  await press("Bestätigen");
  await reads(calls, "Repair booked");
});

test("the manual's card works with only a gate", async (t) => {
  const script = `
    import { createGate } from "/dist/index.js";
    import "/dist/widget.js";
    const card = document.querySelector("callgate-confirm");
    const gate = await createGate({ tools: [${JSON.stringify(tool)}] });
    const verdict = gate.check({ name: "book_repair", arguments: { bicycles: 2 } });
    ${exampleWith("gate.tool(")}
    document.querySelector("h1").textContent = answer.arguments;`;
  const { page, card, press } = await openSite(t, {
    files: {
      "/": pageOf("<callgate-confirm></callgate-confirm>"),
      "/page.css": "",
      "/page.js": script,
    },
  });

  await card.getByLabel("Bicycles").fill("3");
  await press("Confirm");
  await reads(page.locator("h1"), '{"bicycles":3}');
});
