// An empty project installs the package, with no compiler, and uses it.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { NODE_VERSIONS, nodeFolder } from "../../scripts/lib/toolchain.js";
import { emptyProject, installedProject, source, tarball } from "./support.js";

const PROGRAM = `
  import { createClient } from "callgate";
  import { createConsole } from "callgate/console";
  import { createEndpoint } from "callgate/server";

  const inputSchema = { type: "object", properties: { n: { type: "integer" } }, required: ["n"] };
  const endpoint = await createEndpoint({
    tools: [{ name: "double", description: "Doubles.", inputSchema, execute: ({ n }) => n * 2 }],
  });
  const client = await createClient({
    endpoint: "http://shop.test",
    fetch: (request) => endpoint.fetch(request),
    confirm: () => true,
  });
  const staff = createConsole({ endpoint, authenticate: () => "staff" });

  console.log(JSON.stringify({
    refused: (await client.check({ name: "double", arguments: { n: "x" } })).problems[0].code,
    result: (await client.run({ name: "double", arguments: { n: 21 } })).result,
    console: (await staff.fetch(new Request("http://shop.test/console/journal"))).status,
  }));
  await client.close();
  await endpoint.close();
`;

/** `prefix` is a shell command to run first. */
async function assertWorks(project, prefix = "") {
  project.write("program.mjs", PROGRAM);
  const { stdout, stderr } = await project.run(`${prefix}\nnode program.mjs`);
  assert.deepEqual(JSON.parse(stdout), { refused: "type", result: 42, console: 200 });
  assert.equal(stderr, "");

  const listed = await project.run(`${prefix}\nnpx callgate journal list --status done --json`);
  assert.deepEqual(
    JSON.parse(listed.stdout).map(({ tool }) => tool),
    ["double"],
  );
}

for (const version of NODE_VERSIONS) {
  const folder = nodeFolder(version);
  const skip = !folder && `Node ${version} is not at hand`;

  test(`from the tarball, Node ${version} checks, runs and journals a call`, { skip }, async () => {
    const project = installedProject();
    const prefix = `PATH="${folder}:$PATH"`;
    const { stdout } = await project.run(`${prefix}\nnode --version`);
    assert.equal(stdout.split(".")[0], `v${version}`);
    await assertWorks(project, prefix);
  });
}

test("from a git URL, it checks, runs and journals a call", async () => {
  const project = emptyProject({ "package.json": {} });
  await project.run(`
    git init -q --bare callgate.git
    export GIT_DIR="$PWD/callgate.git" GIT_WORK_TREE="${source}"
    git add --all
    git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm Test`);
  await project.run(`npm install git+${pathToFileURL(project.path("callgate.git"))}`);
  await assertWorks(project);
});

// npm picks the versions that suit the running Node. Yarn 1 takes the newest, and stops if one does not.
const oldest = nodeFolder(NODE_VERSIONS[0]);

test("Yarn 1 installs it on the oldest Node", { skip: !oldest }, async () => {
  const project = emptyProject({ "package.json": {} });
  const prefix = `PATH="${oldest}:$PATH"`;
  await project.run(`${prefix}
    npm install --ignore-scripts --prefix yarn yarn@1
    yarn/node_modules/.bin/yarn add --cache-folder yarn/cache --registry "$(npm config get registry)" "${tarball}"`);
  await assertWorks(project, prefix);
});

/** The locked version, so that a new release cannot change the result. */
const AI_7 = createRequire(import.meta.url)("ai-7/package.json").version;

test("it installs beside AI SDK 7, whose toolApproval takes callgate's", async () => {
  const project = emptyProject({
    "package.json": {},
    "route.mts": `
      import { streamText } from "ai";
      import { createToolSet, repairToolCall, toolApproval } from "callgate/ai-sdk";
      import { createEndpoint } from "callgate/server";

      const tools = await createToolSet(await createEndpoint({}), { conversation: "1" });
      streamText({ model: "test", prompt: "Hello", tools, repairToolCall, toolApproval: toolApproval(tools) });`,
  });
  await project.run(`npm install ai@${AI_7}\nnpm install --ignore-scripts "${tarball}"`);
  project.borrow("@types/node");
  await project.run(
    "tsc --strict --noEmit --skipLibCheck --module nodenext --types node route.mts",
  );
});
