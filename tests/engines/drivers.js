// The least that the flows need of a browser. Each driver answers `{ open(url), close() }`, and each
// tab `{ evaluate(fn, ...args), clickAt(x, y), type(text), reload(), close() }`. In typed text, "\n"
// is Enter, "\t" is Tab and "\b" is Backspace.
import { spawn } from "node:child_process";
import { once } from "node:events";
import puppeteer from "puppeteer-core";
import { findProgram } from "../../scripts/lib/shell.js";
import { findChromium } from "../../scripts/lib/toolchain.js";
import { eventually, PATIENCE_MS } from "../support/endpoint.js";
import { freePort } from "../support/ports.js";

const KEYS = {
  "\n": { name: "Enter", code: "\ue007" },
  "\t": { name: "Tab", code: "\ue004" },
  "\b": { name: "Backspace", code: "\ue003" },
};

async function puppeteerDriver(options) {
  const browser = await puppeteer.launch({
    ...options,
    timeout: PATIENCE_MS,
    defaultViewport: null,
  });
  return {
    async open(url) {
      const page = await browser.newPage();
      await page.goto(url);
      const inFront =
        (act) =>
        async (...given) => {
          await page.bringToFront();
          return act(...given);
        };
      return {
        evaluate: inFront((fn, ...args) => page.evaluate(fn, ...args)),
        clickAt: inFront((x, y) => page.mouse.click(x, y)),
        type: inFront(async (text) => {
          for (const key of text) {
            await (KEYS[key] ? page.keyboard.press(KEYS[key].name) : page.keyboard.type(key));
          }
        }),
        reload: () => page.reload(),
        close: () => page.isClosed() || page.close(),
      };
    },
    close: () => browser.close(),
  };
}

/** WebKitGTK speaks plain WebDriver, and needs a display. */
async function webKitDriver() {
  const port = await freePort();
  const server = spawn(
    "xvfb-run",
    ["-a", "WebKitWebDriver", "--host=127.0.0.1", `--port=${port}`],
    {
      detached: true,
      stdio: "ignore",
    },
  );
  const exit = once(server, "exit");
  const stop = () => process.kill(-server.pid) && exit;

  async function send(path, body, method = body ? "POST" : "GET") {
    const options = {
      method,
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(PATIENCE_MS),
    };
    const { value } = await (await fetch(`http://127.0.0.1:${port}${path}`, options)).json();
    if (value?.error) {
      throw new Error(`${path}: ${value.error}: ${value.message}`);
    }
    return value;
  }

  let session;
  try {
    await eventually(() => send("/status").catch(() => false), PATIENCE_MS);
    session = `/session/${(await send("/session", { capabilities: {} })).sessionId}`;
  } catch (error) {
    await stop();
    throw error;
  }
  // The first window stays, since a session ends with its last.
  const home = await send(`${session}/window`);

  return {
    async open(url) {
      await send(`${session}/window`, { handle: home });
      // A new tab would stay hidden, and input to it would never be answered.
      const { handle } = await send(`${session}/window/new`, { type: "window" });
      let isClosed = false;
      async function inTab(path, ...rest) {
        await send(`${session}/window`, { handle });
        return send(session + path, ...rest);
      }
      const act = (type, actions) => inTab("/actions", { actions: [{ type, id: type, actions }] });

      await inTab("/url", { url });
      return {
        evaluate: (fn, ...args) =>
          inTab("/execute/sync", { script: `return (${fn})(...arguments)`, args }),
        clickAt: (x, y) =>
          act("pointer", [
            { type: "pointerMove", x, y },
            { type: "pointerDown", button: 0 },
            { type: "pointerUp", button: 0 },
          ]),
        type: (text) =>
          act(
            "key",
            [...text].flatMap((key) =>
              ["keyDown", "keyUp"].map((type) => ({ type, value: KEYS[key]?.code ?? key })),
            ),
          ),
        reload: () => inTab("/refresh", {}),
        async close() {
          if (!isClosed) {
            isClosed = true;
            await inTab("/window", undefined, "DELETE");
          }
        },
      };
    },
    close: () => send(session, undefined, "DELETE").finally(stop),
  };
}

export const DRIVERS = {
  Chromium: () =>
    puppeteerDriver({
      executablePath: findChromium(),
      args: ["--no-sandbox", "--lang=en-US"],
    }),
  Firefox: () =>
    puppeteerDriver({ browser: "firefox", executablePath: findProgram("firefox-esr", "firefox") }),
  WebKit: webKitDriver,
};
