import { execFileSync } from "node:child_process";
import { join } from "node:path";

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/**
 * The median milliseconds of each job. They take turns, so that a busy spell slows them alike, and
 * each sample repeats its job for at least `spell` milliseconds.
 */
export function race(jobs, { samples = 15, spell = 40 } = {}) {
  const sample = (job) => {
    const start = performance.now();
    let runs = 0;
    do {
      job();
      runs++;
    } while (performance.now() - start < spell);
    return (performance.now() - start) / runs;
  };
  const rounds = Array.from({ length: 2 * samples }, () => jobs.map(sample)).slice(samples);
  return jobs.map((_, index) => median(rounds.map((round) => round[index])));
}

/** What a script of this folder prints as JSON, from a process of its own. */
export function inFreshProcess(script, args = [], input = "") {
  const command = ["--expose-gc", join(import.meta.dirname, script), ...args];
  return JSON.parse(execFileSync(process.execPath, command, { input, encoding: "utf8" }));
}

export function printTable(title, rows) {
  console.log(`\n${title}`);
  console.table(rows);
}

export const rounded = (value) => (Number.isFinite(value) ? Number(value.toPrecision(3)) : null);
