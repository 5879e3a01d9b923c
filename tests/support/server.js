// A small shop, and a way to run a test on both databases.
import { test } from "node:test";
import { ENGINES, startEndpoint } from "./endpoint.js";

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

/** Declares a test once for each engine. `start(options)` starts an endpoint on that engine. */
export function testOnBoth(name, body) {
  for (const engine of ENGINES) {
    test(`${name} (${engine})`, (t) =>
      body((options) => startEndpoint(t, { engine, ...options }), t, engine));
  }
}

/** A tool that takes any object. `runs` lists the arguments and context of each execution. */
export function tool(name, { execute = () => "ok", ...policy } = {}) {
  const runs = [];
  const declared = {
    name,
    description: `The ${name} tool.`,
    inputSchema: { type: "object" },
    ...policy,
    execute(args, context) {
      runs.push({ args, ...context });
      return execute(args, context);
    },
  };
  return Object.defineProperty(declared, "runs", { value: runs });
}

export function objectOf(properties, required = Object.keys(properties)) {
  return { type: "object", properties, required, additionalProperties: false };
}

export function read(policy) {
  return tool("look_up", { effect: "read", ...policy });
}

/** A write that the visitor confirms, unless the policy says otherwise. */
export function order(policy) {
  const inputSchema = objectOf({ count: { type: "integer", minimum: 1, maximum: 9 } });
  return tool("order", { inputSchema, ...policy });
}

/**
 * Stops the clock, but not the timers, and gives a function that moves it on. It stops on the same
 * morning in every run, so call this before starting an endpoint.
 */
export function stopClock(t) {
  t.mock.timers.enable({ apis: ["Date"], now: Date.parse("2026-06-01T08:00:00Z") });
  return (ms) => t.mock.timers.tick(ms);
}

export function statuses(items) {
  return items.map((item) => item.status);
}

export function codes(outcome) {
  return outcome.problems.map((problem) => problem.code);
}

export function times(count, action) {
  return Promise.all(Array.from({ length: count }, (_, index) => action(index)));
}

export function countOf(items, status) {
  return items.filter((item) => item.status === status).length;
}
