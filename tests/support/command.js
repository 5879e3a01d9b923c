// Runs the built command in a folder of its own.
import { execFile, fork, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { parseJson, stringifyJson } from "callgate";
import { root } from "../../scripts/lib/shell.js";
import { eventually } from "./endpoint.js";

const { bin } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const COMMAND = join(root, bin.callgate);
const ENVIRONMENT = { PATH: process.env.PATH };

/** Node's flags for a process that ends before optimising its code could pay. */
export const SHORT_LIVED = [
  "--liftoff-only",
  "--no-turbofan",
  "--single-threaded-gc",
  "--min-semi-space-size=16",
];

/** Node loads a module once, so a command that imports the site's code needs its own process. */
const MODULE = /\.[cm]?[jt]s$/;

let host;
let queue = Promise.resolve();

/** Runs a command line in command-host.js, after those that were sent before it. */
function runInHost(args, cwd) {
  const run = async () => {
    if (!host?.connected) {
      const stdio = ["ignore", "ignore", "inherit", "ipc"];
      const path = join(import.meta.dirname, "command-host.js");
      host = fork(path, { env: ENVIRONMENT, execArgv: [], stdio });
      host.on("exit", () => host.emit("error", new Error("The command crashed.")));
    }
    host.ref();
    host.channel.unref();
    host.send({ args, cwd });
    const [result] = await once(host, "message").finally(() => host.unref());
    return result;
  };
  queue = queue.then(run, run);
  return queue;
}

export const stockTool = {
  name: "check_stock",
  description: "Say how many units of a product are in stock.",
  effect: "read",
  inputSchema: {
    type: "object",
    properties: { sku: { type: "string", maxLength: 8 }, count: { type: "integer" } },
    required: ["sku"],
    additionalProperties: false,
  },
};

/** A folder with the package installed and these files, each as text, bytes or a JSON value. */
export function project(t, files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "callgate-cli-"));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(root, join(folder, "node_modules/callgate"), "junction");
  const options = { cwd: folder, env: ENVIRONMENT };

  const site = {
    path: (name) => join(folder, name),
    read: (name) => readFileSync(site.path(name), "utf8"),

    write(name, content) {
      const isRaw = typeof content === "string" || content instanceof Uint8Array;
      mkdirSync(dirname(site.path(name)), { recursive: true });
      writeFileSync(site.path(name), isRaw ? content : stringifyJson(content));
    },

    /** `line` is split at spaces, and `operands` follow it. Resolves to `{ code, out, errors }`. */
    run: (line, ...operands) => site.pipe("", line, ...operands),

    pipe(input, line, ...operands) {
      const args = [COMMAND, ...line.split(" ").filter(Boolean), ...operands];
      if (input === "" && !args.slice(1).some((word) => MODULE.test(word) || word === "serve")) {
        return runInHost(args, folder);
      }
      return new Promise((resolve) => {
        execFile(process.execPath, [...SHORT_LIVED, ...args], options, (error, out, errors) =>
          resolve({ code: error?.code ?? 0, out, errors }),
        ).stdin.end(input);
      });
    },

    async json(line, ...operands) {
      const { code, out } = await site.run(line, ...operands, "--json");
      return { code, value: parseJson(out) };
    },

    /** Starts `callgate serve` on a free port. `logs` grows as it runs. */
    async serve(line = "") {
      const args = [COMMAND, "serve", "--port=0", ...line.split(" ").filter(Boolean)];
      const stdio = ["ignore", "pipe", "inherit"];
      const child = spawn(process.execPath, [...SHORT_LIVED, ...args], { ...options, stdio });
      const closed = once(child, "close");
      t.after(() => child.kill("SIGKILL"));
      const logs = [];
      createInterface(child.stdout).on("line", (text) => logs.push(JSON.parse(text)));
      const logged = (event) =>
        eventually(() => {
          const record = logs.find((candidate) => candidate.event === event);
          if (!record && child.stdout.closed) {
            throw new Error(`The server ended without logging "${event}".`);
          }
          return record;
        });
      const { url, endpoint } = await logged("listening");
      const send = (path, init) => fetch(endpoint + path, init);
      return { child, closed, logs, logged, url, send };
    },
  };
  for (const [name, content] of Object.entries(files)) {
    site.write(name, content);
  }
  return site;
}
