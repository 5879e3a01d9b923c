// `npm run bench -- [part...]`: callgate beside Ajv, @cfworker/json-schema and zod.
import { cpus } from "node:os";
import { bundleBytes, entryBytes } from "../support/size.js";
import { inFreshProcess, median, printTable, race, rounded } from "./measure.js";
import { PEERS } from "./peers.js";
import { responses } from "./responses.js";
import { retail } from "./retail.js";
import { rules } from "./rules.js";
import { sampleSets, take } from "./samples.js";
import { streaming } from "./streaming.js";
import { crossing } from "./window.js";

const names = Object.keys(PEERS);
const byPeer = (values) => Object.fromEntries(names.map((name, at) => [name, rounded(values[at])]));

/** Nanoseconds a call for each peer, over the calls that it answers rightly. */
function timeCalls(checks, tools, kind) {
  const calls = tools.flatMap((tool, index) => tool[kind].map((text) => [index, text]));
  const chosen = checks.map((check) =>
    calls.filter(([index, text]) => check(index, text) === (kind === "valid")),
  );
  const repeats = Math.ceil(1000 / calls.length);
  const times = race(
    checks.map((check, peer) => () => {
      for (let repeat = 0; repeat < repeats; repeat++) {
        for (const [index, text] of chosen[peer]) {
          check(index, text);
        }
      }
    }),
  );
  const nanoseconds = times.map((time, peer) => (time * 1e6) / (repeats * chosen[peer].length));
  return { calls: calls.length, ...byPeer(nanoseconds) };
}

const parts = {
  rules,

  retail,

  responses,

  async calls() {
    const valid = {};
    const refused = {};
    const { Glaive, own } = sampleSets();
    const sets = {
      // Ajv's code for each schema runs hotter, and so faster, when there are few schemas.
      ...(Glaive && { Glaive, "Glaive, 60 tools": take(Glaive, 60) }),
      own,
      // The scanner leaves any schema with `not` to the full validator.
      "own, past the scanner": own.map((tool) => ({
        ...tool,
        schema: { ...tool.schema, not: { type: "null" } },
      })),
    };
    for (const [set, tools] of Object.entries(sets)) {
      const checks = [];
      for (const name of names) {
        const load = await PEERS[name]();
        checks.push(await load(tools.map(({ schema }) => structuredClone(schema))));
      }
      const good = timeCalls(checks, tools, "valid");
      const bad = timeCalls(checks, tools, "invalid");
      valid[set] = { ...good, "Ajv / callgate": rounded(good.Ajv / good.callgate) };
      refused[set] = { ...bad, "callgate / cfworker": rounded(bad.callgate / bad.cfworker) };
    }
    printTable("A valid call, text in and verdict out, in ns", valid);
    printTable("A refused call, with its problems, in ns", refused);
  },

  start() {
    const rows = {};
    for (const [set, tools] of Object.entries(sampleSets())) {
      const input = JSON.stringify(take(tools, 60));
      const rounds = Array.from({ length: 7 }, () =>
        names.map((name) => inFreshProcess("first-verdict.js", [name], input)),
      );
      const row = byPeer(names.map((_, at) => median(rounds.map((round) => round[at]))));
      rows[set] = { ...row, "Ajv / callgate": rounded(row.Ajv / row.callgate) };
    }
    printTable("Instantiate, load 60 tools and give the first verdict, in ms", rows);
  },

  streaming,

  window: crossing,

  size() {
    const { script, module } = entryBytes();
    const sizes = [
      script + module,
      bundleBytes('export * from "ajv/dist/2020.js"; export * from "ajv-formats";'),
      bundleBytes('export * from "@cfworker/json-schema";'),
      bundleBytes('export * from "zod";'),
    ];
    printTable(`Brotli size in KB (callgate: script ${script} and module ${module} bytes)`, {
      "whole entry": byPeer(sizes.map((bytes) => bytes / 1000)),
    });
  },

  memory: () => printTable("Memory, after a garbage collection", inFreshProcess("memory.js")),
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts);
const unknown = chosen.find((name) => !Object.hasOwn(parts, name));
if (unknown) {
  console.error(`No part "${unknown}". The parts are: ${Object.keys(parts).join(", ")}.`);
  process.exit(2);
}
console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0].model}`);
for (const name of chosen) {
  await parts[name]();
}
