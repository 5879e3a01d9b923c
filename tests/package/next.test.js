// Follows docs/react.md with its own files. Only the model's address is changed, to a stand-in.
import assert from "node:assert/strict";
import { cpSync, rmSync } from "node:fs";
import { after, test } from "node:test";
import { nextFolder } from "../../scripts/lib/stacks.js";
import { launchBrowser, visit } from "../support/browser.js";
import { example } from "../support/manual.js";
import { startProvider } from "../support/providers.js";
import { emptyProject, installed } from "./support.js";

const browser = await launchBrowser();
after(() => browser.close());

const FILES = ["app/api/assistant/[...path]/route.ts", "app/page.tsx", "app/own/page.tsx"];
const block = (file) =>
  example("docs/react.md", `// ${file}`).replace("model: {", "$& url: process.env.MODEL_URL,");

// Turbopack follows no link out of its root, so the app is made below the folder that has Next.js.
const project = emptyProject(
  {
    ...Object.fromEntries(FILES.map((file) => [file, block(file)])),
    "app/layout.tsx": `export default function Layout({ children }: { children: React.ReactNode }) {
      return <html lang="en"><head><link rel="icon" href="data:," /></head><body>{children}</body></html>;
    }`,
    "package.json": { private: true },
  },
  nextFolder(),
);
after(() => rmSync(project.path(), { recursive: true }));
cpSync(installed, project.path("node_modules"), { recursive: true, verbatimSymlinks: true });
Object.assign(project.env, { NEXT_TELEMETRY_DISABLED: "1", MODEL: "test", MODEL_KEY: "test" });
const NEXT = "../node_modules/.bin/next";

for (const bundler of ["turbopack", "webpack"]) {
  test(`under ${bundler}, the app builds and confirms a call with the widget and the hook`, async (t) => {
    const { stdout, stderr } = await project.run(`${NEXT} build --${bundler}`);
    assert.doesNotMatch(stdout + stderr, /warning/i);

    const replies = [2, 3].flatMap((guests) => [
      { calls: [{ name: "book_table", arguments: { guests } }] },
      { text: "Your table is booked." },
    ]);
    const provider = await startProvider("openai-responses", replies);
    t.after(provider.close);
    project.env.MODEL_URL = provider.url;
    const origin = await project.start(t, `${NEXT} start --hostname 127.0.0.1`);

    for (const [path, guests] of Object.entries({ "/": 2, "/own": 3 })) {
      const { page, messages, close } = await visit(browser, origin + path);
      t.after(close);
      if (path === "/") {
        await page.locator("[part=launcher]").click();
      }
      await page.getByRole("textbox").fill("A table, please.");
      await page.keyboard.press("Enter");
      await page.getByText("Book this table?").waitFor();
      await page.getByRole("button", { name: "Confirm" }).click();
      await page.getByText("Your table is booked.").first().waitFor();
      const receipt = page.locator(path === "/" ? "[part~=receipt]" : "aside").last();
      assert.match(await receipt.innerText(), /done/i);

      const { output } = provider.requests.at(-1).body.input.findLast((item) => item.output);
      assert.deepEqual(JSON.parse(output), { booked: guests });
      assert.deepEqual(messages, []);
    }
  });
}
