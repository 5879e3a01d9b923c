// The native library, installed and found as a user would, against the WebAssembly build.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { createGate } from "callgate";
import { consumerOptions, NATIVE_BUILD } from "../../scripts/lib/cmake.js";
import { root } from "../../scripts/lib/shell.js";
import { nativeProgram } from "../../scripts/lib/toolchain.js";
import { seeded } from "../support/random.js";
import { randomArguments, randomInputSchema } from "../support/schemas.js";

const isBuilt = existsSync(join(root, NATIVE_BUILD, "libcallgate.a"));

function buildExample(folder) {
  const cmake = (...args) => execFileSync(nativeProgram("cmake"), args, { cwd: root });
  cmake("--install", NATIVE_BUILD, "--prefix", join(folder, "prefix"));
  cmake(
    "-Snative/example",
    `-B${folder}`,
    `-DCMAKE_PREFIX_PATH=${join(folder, "prefix")}`,
    ...consumerOptions(),
  );
  cmake("--build", folder);
  return join(folder, "verdicts");
}

async function randomTools(random) {
  const rules = ["!has(args.a) || args.a * 0.1 + 0.2 >= 0.3", "size(args) < 3", "true", "true"];
  const tools = [];
  while (tools.length < 250) {
    const tool = {
      name: `tool_${tools.length}`,
      description: "A sample.",
      effect: random.pick(["read", "write"]),
      inputSchema: randomInputSchema(random),
      coerce: random.chance(0.3),
      rules: random.some(1, () => ({ require: random.pick(rules), message: "Broken." })),
    };
    // Some random schemas admit no object, or lack the property that a rule reads.
    await createGate({ version: 1, tools: [tool] }).then(
      () => tools.push(tool),
      () => {},
    );
  }
  return tools;
}

test("a program built with find_package(callgate) reaches the same verdicts", {
  skip: !isBuilt && "run `npm test -- native`",
}, async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "callgate-native-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const random = seeded(6);
  const manifest = JSON.stringify({ version: 1, tools: await randomTools(random) });
  writeFileSync(join(folder, "manifest.json"), manifest);
  const calls = Array.from({ length: 5000 }, () => {
    const text = JSON.stringify(randomArguments(random));
    return {
      name: `${random.chance(0.05) ? "functions." : ""}tool_${random.below(260)}`,
      arguments: ` ${random.chance(0.05) ? text.slice(0, -1) : text}`,
    };
  });

  const gate = await createGate(manifest);
  const expected = calls.flatMap((call) => {
    const { decision, tool, repairs, problems } = gate.check(call);
    const line = ({ code, path, message }) => `  ${code} (${path}): ${message}`;
    return [`${decision} ${tool}`, ...repairs.map(line), ...problems.map(line)];
  });
  const printed = execFileSync(buildExample(folder), [join(folder, "manifest.json")], {
    input: calls.map((call) => call.name + call.arguments).join("\n"),
    encoding: "utf8",
    maxBuffer: 2 ** 26,
  });

  assert.deepEqual(printed.trimEnd().split("\n"), expected);
  for (const decision of ["allow", "confirm", "deny"]) {
    assert.ok(expected.filter((line) => line.startsWith(decision)).length > 200, decision);
  }
});
