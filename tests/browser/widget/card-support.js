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

export async function openCard(t, { lang, context, noise } = {}) {
  const files = {
    "/": pageOf("<callgate-confirm></callgate-confirm>", lang),
    "/page.css": "",
    "/page.js": SCRIPT,
  };
  const tab = await openSite(t, { files, csp: STRICT_CSP }, { context, noise });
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
    /** Shows a request of the test's own. Each of its checks waits in `checks` for a verdict. */
    async show(request) {
      await page.evaluate((given) => {
        window.answer = undefined;
        window.checks = [];
        const check = (text) => new Promise((resolve) => checks.push({ text, resolve }));
        const element = document.querySelector("callgate-confirm");
        element.confirm({ ...given, check }).then((answer) => Object.assign(window, { answer }));
      }, request);
      await card.waitFor();
    },
    /** Gives `verdict` to the checks of `text`, once there is one. */
    judge: (text, verdict) =>
      page.waitForFunction(
        (given) => {
          const asked = checks.filter((check) => check.text === given.text);
          checks = checks.filter((check) => !asked.includes(check));
          return asked.map((check) => check.resolve(given.verdict)).length;
        },
        { text, verdict: { decision: "confirm", problems: [], ...verdict } },
      ),
    answer: () => page.evaluate(() => window.answer),
    /** Confirms, and answers the text that is sent. */
    async confirm() {
      await card.locator("[part=confirm]").click();
      return (await page.waitForFunction(() => window.answer?.arguments)).jsonValue();
    },
  };
}
