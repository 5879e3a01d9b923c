// A page with <callgate-confirm> alone, and a client that asks it about one tool.
import { STRICT_CSP } from "../../support/browser.js";
import { openSite, pageOf } from "./support.js";

const SCRIPT = `
  import { createClient } from "/dist/index.js";
  import "/dist/widget.js";

  const card = document.querySelector("callgate-confirm");
  window.ask = async (tool, text) => {
    window.answer = undefined;
    const client = await createClient({
      manifest: { tools: [{ name: "order", description: "Places an order.", ...tool }] },
      handlers: { order: () => "ok" },
      storage: false,
      confirm: async (request) => (window.answer = await card.confirm(request)),
    });
    client.run({ name: "order", arguments: text });
  };`;

export async function openCard(t, { lang, context } = {}) {
  const files = {
    "/": pageOf("<callgate-confirm></callgate-confirm>", lang),
    "/page.css": "",
    "/page.js": SCRIPT,
  };
  const tab = await openSite(t, { files, csp: STRICT_CSP }, { context });
  const { page, card } = tab;
  return {
    ...tab,
    problems: card.locator("[part=problem]:not(:empty)"),
    field: (label) => card.getByLabel(label, { exact: true }),
    async ask(inputSchema, args, policy) {
      const text = typeof args === "string" ? args : JSON.stringify(args);
      await page.evaluate((given) => ask(...given), [{ inputSchema, ...policy }, text]);
      await card.waitFor();
    },
    /** Confirms, and answers the text that is sent. */
    async confirm() {
      await card.locator("[part=confirm]").click();
      return (await page.waitForFunction(() => window.answer?.arguments)).jsonValue();
    },
  };
}
