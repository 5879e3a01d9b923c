// Strict consumers compile against the shipped declarations, which are checked in full.
import { test } from "node:test";
import { npmProgram } from "../../scripts/lib/shell.js";
import { installedProject } from "./support.js";

const GATE = `
  import { createGate, type Verdict } from "callgate";

  const gate = await createGate({ tools: [{ builtin: "contact" }] });
  const verdict: Verdict = gate.check({ name: "contact", arguments: "{}" });
  // @ts-expect-error: there is no such decision
  verdict.decision === "maybe";
`;

const PAGE = `
  import { createClient, loadCore } from "callgate";
  import wasm from "callgate/callgate.wasm";
  import { registerWebMcp } from "callgate/webmcp";
  import "callgate/widget";

  await loadCore(wasm);
  const chat = document.createElement("callgate-chat");
  chat.client = await createClient({
    endpoint: "/api",
    confirm: (request) => chat.confirm(request),
    storage: sessionStorage,
    worker: new Worker("/worker.js"),
    wasm: await WebAssembly.compile(new ArrayBuffer(0)),
  });
  await registerWebMcp(chat.client);
  // @ts-expect-error: there is no such option
  await createClient({ endpoint: "/api", endpont: "/api" });
`;

const SERVER = `
  import { createServer } from "node:http";
  import { createConsole } from "callgate/console";
  import { createEndpoint, readManifest, toNodeListener } from "callgate/server";

  const endpoint = await createEndpoint({ manifest: await readManifest("callgate.yaml") });
  createServer(toNodeListener(endpoint));
  createServer(toNodeListener(createConsole({ endpoint, password: "long enough to pass" })));
  // @ts-expect-error: there is no such format
  await createEndpoint({ model: { format: "other", name: "test" } });
`;

/** `packages` are all that is installed beside callgate. */
function compile(name, code, options, packages = [], extension = "mts") {
  const project = installedProject();
  project.borrow(...packages);
  project.write(`${name}.${extension}`, code);
  project.write(`${name}.json`, {
    files: [`${name}.${extension}`],
    compilerOptions: {
      strict: true,
      exactOptionalPropertyTypes: true,
      skipLibCheck: false,
      noEmit: true,
      target: "es2022",
      ...options,
    },
  });
  return project.run(`"${npmProgram("tsc")}" -p ${name}.json`);
}

test("a page compiles without Node's types", () =>
  compile("page", GATE + PAGE, { module: "preserve", lib: ["es2022", "dom"], types: [] }));

test("a route of the AI SDK compiles", () => {
  const code = `
    import { streamText } from "ai";
    import { createToolSet } from "callgate/ai-sdk";
    import { createEndpoint } from "callgate/server";

    const tools = await createToolSet(await createEndpoint({}), { conversation: "1" });
    streamText({ model: "test", prompt: "Hello", tools });
    // @ts-expect-error: a set of tools is no prompt
    streamText({ model: "test", prompt: tools });`;
  // That library's own declarations do not pass a full check.
  const options = { module: "nodenext", types: ["node"], skipLibCheck: true };
  return compile("route", code, options, ["@types/node", "ai"]);
});

test("a server compiles without the DOM's types", () => {
  const options = { module: "nodenext", lib: ["es2022"], types: ["node"] };
  return compile("server", GATE + SERVER, options, ["@types/node"]);
});

test("both elements and the hook compile in JSX, from either import", async () => {
  const elements = `
    export function Chat() {
      return <>
        <callgate-chat endpoint="/api" identity={undefined} inline handlers={{ go: () => 1 }} />
        <callgate-confirm ref={(card) => card?.decline()} lang="fr" />
        {/* @ts-expect-error: there is no such attribute */}
        <callgate-chat endpont="/api" />
      </>;
    }`;
  const hook = `
    import { useCallgate } from "callgate/react";
    export const Button = () => <button onClick={useCallgate({ endpoint: "/api" }).card?.confirm} />;`;
  const options = { module: "preserve", jsx: "react-jsx", lib: ["es2022", "dom"], types: [] };
  for (const opening of ['import "callgate/widget";', hook]) {
    await compile("view", opening + elements, options, ["@types/react"], "tsx");
  }
});
