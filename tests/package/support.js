// Projects that have installed the tarball, and a shell in each.
import assert from "node:assert/strict";
import { exec, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { packAndInstall, userEnvironment } from "../../scripts/lib/packed.js";
import { root } from "../../scripts/lib/shell.js";
import { freePort } from "../support/ports.js";

/** `npm test` packs once for all the files. One that is run alone packs for itself. */
const packed = process.env.CALLGATE_PACKED ?? packAndInstall();
const { name, version, dependencies } = JSON.parse(
  readFileSync(join(root, "package.json"), "utf8"),
);

export const source = join(packed, "source");
export const tarball = join(source, `${name}-${version}.tgz`);

function link(target, path) {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path);
}

/** A new folder in `parent` with these files, each as text or a JSON value. */
export function emptyProject(files = {}, parent = packed) {
  const folder = mkdtempSync(join(parent, "project-"));
  const env = { ...userEnvironment(packed), NODE_TEST_CONTEXT: undefined };

  const project = {
    /** The environment of its commands. */
    env,
    path: (file = "") => join(folder, file),
    read: (file) => readFileSync(project.path(file), "utf8"),

    write(file, content) {
      mkdirSync(dirname(project.path(file)), { recursive: true });
      const text = typeof content === "string" ? content : JSON.stringify(content);
      writeFileSync(project.path(file), text);
    },

    /** Stands for `npm install NAME`, with the version that this repository has locked. */
    borrow(...names) {
      for (const each of names) {
        link(join(root, "node_modules", each), project.path(`node_modules/${each}`));
      }
      env.PATH += `:${join(root, "node_modules/.bin")}`;
    },

    /** Resolves to `{ stdout, stderr }` of shell commands, and rejects if one fails. */
    run: (commands) =>
      promisify(exec)(`set -e\n${commands}`, { cwd: folder, env }).catch((error) =>
        assert.fail(`${error.message}\n${error.stdout}`),
      ),

    /** Starts a server that listens on $PORT, until the test ends. Resolves to its origin. */
    async start(t, command) {
      const PORT = await freePort();
      const options = { cwd: folder, env: { ...env, PORT }, shell: true, detached: true };
      const child = spawn(command, { ...options, stdio: ["ignore", "ignore", "inherit"] });
      const closed = once(child, "close");
      const isRunning = () => child.exitCode === null && child.signalCode === null;
      t.after(() => {
        // The whole group, since a shell and npx stand between us and the server.
        if (isRunning()) {
          process.kill(-child.pid, "SIGKILL");
        }
        return closed;
      });

      const origin = `http://127.0.0.1:${PORT}`;
      while (!(await fetch(origin, { method: "HEAD" }).catch(() => false))) {
        assert.ok(isRunning(), `It ended before it listened: ${command}`);
        await sleep(100, undefined, { signal: t.signal });
      }
      return origin;
    },
  };
  for (const [file, content] of Object.entries(files)) {
    project.write(file, content);
  }
  return project;
}

/** The packages that installing the tarball gave. */
export const installed = join(packed, "installed/node_modules");

/** The same, with the tarball installed and nothing else. */
export function installedProject(files = {}) {
  const project = emptyProject({ "package.json": { dependencies: { [name]: version } }, ...files });
  // Bundlers treat a linked package differently, so callgate is copied. Linking its dependencies
  // saves thousands of files a project.
  for (const copied of [name, ".bin"]) {
    const options = { recursive: true, verbatimSymlinks: true };
    cpSync(join(installed, copied), project.path(`node_modules/${copied}`), options);
  }
  for (const linked of Object.keys(dependencies)) {
    link(join(installed, linked), project.path(`node_modules/${linked}`));
  }
  return project;
}
