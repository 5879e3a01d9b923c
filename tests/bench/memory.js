// Prints the module's memory and the JavaScript heap after many checks and many gates.
import { createGate } from "callgate";
import { manifestOf } from "./peers.js";
import { sampleSets } from "./samples.js";

let memory;
const { instantiate } = WebAssembly;
WebAssembly.instantiate = async (...args) => {
  const instance = await instantiate(...args);
  memory = Object.values(instance.exports).find((value) => value instanceof WebAssembly.Memory);
  return instance;
};

const tools = sampleSets().own;
const manifest = manifestOf(tools.map(({ schema }) => schema));
const calls = tools.flatMap(({ valid, invalid }, index) =>
  [...valid, ...invalid].map((text) => ({ name: `tool_${index}`, arguments: text })),
);
const gate = await createGate(manifest);
const rows = {};

for (const [label, checks, gates] of [
  ["10,000 checks and 100 gates", 10_000, 100],
  ["1,000,000 more checks", 1_000_000, 0],
  ["10,000 more gates", 0, 10_000],
]) {
  for (let count = 0; count < checks; count++) {
    gate.check(calls[count % calls.length]);
  }
  for (let count = 0; count < gates; count++) {
    const other = await createGate(manifest);
    other.check(calls[count % calls.length]);
    other.dispose();
  }
  globalThis.gc();
  rows[label] = {
    "module KiB": memory.buffer.byteLength >> 10,
    "heap KiB": process.memoryUsage().heapUsed >> 10,
  };
}
console.log(JSON.stringify(rows));
