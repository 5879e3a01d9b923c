// Prints the milliseconds from nothing loaded to the first verdict, for the peer named.
import { readFileSync } from "node:fs";
import { PEERS } from "./peers.js";

const tools = JSON.parse(readFileSync(0, "utf8"));
const load = await PEERS[process.argv[2]]();

const start = performance.now();
const check = await load(tools.map(({ schema }) => schema));
check(0, tools[0].valid[0]);
console.log(performance.now() - start);
