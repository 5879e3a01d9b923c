// What the tarball holds, as people and tools read it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { build } from "esbuild";
import { npmProgram, root } from "../../scripts/lib/shell.js";
import { installedProject, tarball } from "./support.js";

const project = installedProject();

const EXPECTED_FILES = [
  /^(LICENSE|(CHANGELOG|NOTICES|README)\.md|package\.json|manifest\.schema\.json)$/,
  /^docs\/((reference\/)?[\w-]+\.md|images\/[\w-]+\.png)$/,
  /^examples\/[\w-]+\/callgate(\.test)?\.yaml$/,
  /^dist\/([\w-]+\.js(\.map)?|callgate\.wasm)$/,
  /^php\/(composer\.json|src\/\w+\.php)$/,
  /^dist\/types\/[\w/-]+\.d\.ts$/,
];

test("the tarball holds the package and its notices, and nothing stray", async () => {
  const { stdout } = await project.run(`tar -tzf "${tarball}"`);
  const files = stdout.match(/(?<=^package\/).+/gm);
  const isExpected = (file) => EXPECTED_FILES.some((pattern) => pattern.test(file));
  assert.deepEqual(
    files.filter((file) => !isExpected(file)),
    [],
  );
  for (const file of [
    "LICENSE",
    "NOTICES.md",
    "README.md",
    "CHANGELOG.md",
    "docs/getting-started.md",
  ]) {
    assert.ok(files.includes(file), file);
  }
});

test("publint and attw find nothing", async () => {
  await project.run(`"${npmProgram("publint")}" --strict "${tarball}"`);
  await project.run(`"${npmProgram("attw")}" --config-path "${root}/.attw.json" "${tarball}"`);
});

test("browser entries import no other package and hold no server code", async () => {
  const dist = "node_modules/callgate/dist";
  const { metafile } = await build({
    absWorkingDir: project.path(),
    entryPoints: ["callgate", "callgate/widget", "callgate/webmcp", `./${dist}/worker.js`],
    outdir: "unused",
    bundle: true,
    format: "esm",
    metafile: true,
    write: false,
  });
  const files = Object.keys(metafile.inputs);
  assert.deepEqual(
    files.filter((file) => !file.startsWith(dist)),
    [],
  );

  // An entry that only passes on a chunk's exports has no source map.
  const mapped = files.filter((file) => project.read(file).includes("sourceMappingURL"));
  const sources = mapped.flatMap((file) => JSON.parse(project.read(`${file}.map`)).sources);
  const folders = new Set(sources.flatMap((path) => path.match(/(?<=^\.\.\/js\/)\w+/) ?? []));
  assert.deepEqual([...folders].sort(), ["client", "core", "integrations", "widget", "wording"]);
});

test("the lock file ties nobody to a registry's address", () => {
  const { packages } = JSON.parse(readFileSync(join(root, "package-lock.json"), "utf8"));
  assert.deepEqual(
    Object.keys(packages).filter((path) => packages[path].resolved),
    [],
  );
});
