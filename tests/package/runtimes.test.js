// Places that are neither a page nor a plain Node program.
import assert from "node:assert/strict";
import { test } from "node:test";
import { example } from "../support/manual.js";
import { installedProject } from "./support.js";

const RENDER = `
  import { createGate } from "callgate";
  import "callgate/webmcp";
  import "callgate/widget";

  const gate = await createGate({ tools: [{ builtin: "unanswered" }] });
  console.log(gate.check({ name: "unanswered", arguments: { question: "Why?" } }).decision);
`;

test("server-side rendering can import every browser entry", async () => {
  const project = installedProject({
    "render.mjs": RENDER,
    "develop.mjs": `
      import { createServer } from "vite";
      const vite = await createServer({ logLevel: "warn", server: { middlewareMode: true, ws: false } });
      await vite.ssrLoadModule("/render.mjs");
      await vite.close();`,
  });
  project.borrow("vite");

  for (const commands of [
    "node render.mjs",
    "node develop.mjs",
    "vite build --ssr render.mjs --logLevel warn && node dist/render.mjs",
  ]) {
    assert.deepEqual(await project.run(commands), { stdout: "allow\n", stderr: "" }, commands);
  }
});

test("the manual's example checks calls in workerd", async (t) => {
  const project = installedProject({
    "main.js": example("docs/reference/installing.md", "callgate/callgate.wasm"),
    "config.capnp": `
      using Workerd = import "/workerd/workerd.capnp";
      const config :Workerd.Config = (
        services = [(name = "main", worker = (
          compatibilityDate = "2025-01-01",
          modules = [
            (name = "main.js", esModule = embed "out/main.js"),
            (name = "callgate.wasm", wasm = embed "out/callgate.wasm"),
          ],
        ))],
        sockets = [(name = "http", http = (), service = "main")],
      );`,
  });
  project.borrow("esbuild", "workerd");
  await project.run(
    "esbuild main.js --bundle --format=esm --loader:.wasm=copy --asset-names=[name] --outdir=out",
  );
  const origin = await project.start(
    t,
    "workerd serve config.capnp --socket-addr http=127.0.0.1:$PORT",
  );

  const check = async (body) => (await fetch(origin, { method: "POST", body })).json();
  assert.equal((await check('{"question":"Où ?"}')).decision, "allow");
  assert.equal((await check('{"question":7}')).problems[0].code, "type");
});
