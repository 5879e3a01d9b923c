// Running programs for the project's scripts. Uses Node alone, since it runs before `npm ci`.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";

export const root = join(import.meta.dirname, "..", "..");

/**
 * Runs a program from the project's root, and answers whether it succeeded.
 * @param {string} program
 * @param {string[]} args
 * @param {Record<string, string>} [environment] added to this process's own
 * @returns {boolean}
 */
export function attempt(program, args, environment = {}) {
  const { status, error } = spawnSync(program, args, {
    cwd: root,
    stdio: "inherit",
    env: { ...process.env, ...environment },
    shell: process.platform === "win32" && program === "npm",
  });
  if (status !== 0) {
    console.error(`Failed: ${program} ${args.slice(0, 8).join(" ")}`, error?.message ?? "");
  }
  return status === 0;
}

/**
 * The same, but a failure ends this process.
 * @param {string} program
 * @param {string[]} args
 * @param {Record<string, string>} [environment]
 * @returns {void}
 */
export function run(program, args, environment) {
  if (!attempt(program, args, environment)) {
    process.exit(1);
  }
}

/**
 * The path of the first of these programs that is on PATH.
 * @param {...string} names
 * @returns {string | undefined}
 */
export function findProgram(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/**
 * The path of a program that an npm dependency provides.
 * @param {string} name
 * @returns {string}
 */
export function npmProgram(name) {
  return join(root, "node_modules", ".bin", name);
}

/**
 * Installs the npm dependencies, unless a finished install is there.
 * @returns {void}
 */
export function installDependencies() {
  if (!existsSync(join(root, "node_modules", ".package-lock.json"))) {
    console.log("Installing the dependencies, which happens once.");
    run("npm", ["ci", "--ignore-scripts", "--include=dev"]);
  }
}

/**
 * The files below some folders of the project whose paths match `pattern`.
 * @param {string[]} folders
 * @param {RegExp} pattern
 * @returns {string[]}
 */
export function filesIn(folders, pattern) {
  return folders
    .flatMap((folder) =>
      readdirSync(join(root, folder), { recursive: true }).map((name) => `${folder}/${name}`),
    )
    .filter((path) => pattern.test(path))
    .sort();
}
