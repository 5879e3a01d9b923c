// Shortens the product's fixed pauses, so that no test sits through them. A pause is known by its
// length, so one that has changed in the product only makes a test slow again.
import { syncBuiltinESMExports } from "node:module";
import timers from "node:timers/promises";

/** Makes timers of these lengths end in a twentieth of the time. It runs in Node, or in a page. */
export function shortenTimers(lengths) {
  for (const name of ["setTimeout", "setInterval"]) {
    const start = globalThis[name];
    globalThis[name] = (action, ms, ...rest) =>
      start(action, lengths.includes(ms) ? ms / 20 : ms, ...rest);
  }
}

/** For the rest of this process, the client and the relay try again almost at once. */
export function shortenRetries() {
  shortenTimers([300, 1200]);
  const sleep = timers.setTimeout;
  // The relay's pauses have a random part.
  timers.setTimeout = (ms, ...rest) => sleep(ms >= 500 && ms <= 1500 ? ms / 20 : ms, ...rest);
  syncBuiltinESMExports();
}
