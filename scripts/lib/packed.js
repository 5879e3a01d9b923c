// The package as a user gets it. It is made outside the project, where none of our development
// dependencies can be found, and from a copy, since packing rebuilds dist/.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, relative } from "node:path";
import { root } from "./shell.js";

const NOT_COPIED = [".git", "node_modules", "build", "dist"];
const COMPILERS = ["emcmake", "emcc", "em++", "cmake"];

/**
 * The environment of a user who has no compiler: each one fails when it is run.
 * @param {string} folder from `packAndInstall`
 * @returns {NodeJS.ProcessEnv}
 */
export function userEnvironment(folder) {
  return {
    ...process.env,
    PATH: join(folder, "no-compilers") + delimiter + process.env.PATH,
    npm_config_prefer_offline: "true",
    npm_config_audit: "false",
    // If the command were missing, npx would otherwise fetch whatever has its name.
    npm_config_yes: "false",
  };
}

/**
 * Answers a folder that lasts as long as this process. It holds `source`, a copy of the project
 * with the tarball in it, and `installed`, an empty project that has installed that tarball.
 * @returns {string}
 */
export function packAndInstall() {
  const folder = mkdtempSync(join(tmpdir(), "callgate-package-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  const source = join(folder, "source");
  const installed = join(folder, "installed");
  const env = userEnvironment(folder);

  mkdirSync(join(folder, "no-compilers"));
  for (const name of COMPILERS) {
    writeFileSync(join(folder, "no-compilers", name), "#!/bin/sh\nexit 127\n", { mode: 0o755 });
  }

  cpSync(root, source, {
    recursive: true,
    filter: (path) => !NOT_COPIED.includes(relative(root, path)),
  });
  symlinkSync(join(root, "node_modules"), join(source, "node_modules"));
  const packed = execFileSync("npm", ["pack", "--json"], { cwd: source, env, encoding: "utf8" });
  const [{ filename }] = JSON.parse(packed);

  mkdirSync(installed);
  writeFileSync(join(installed, "package.json"), "{}\n");
  execFileSync("npm", ["install", "--ignore-scripts", join(source, filename)], {
    cwd: installed,
    env,
  });
  return folder;
}
