// `npm run check` runs every test file that imports this one again, with CALLGATE_SOAK set.
import { test } from "node:test";

const isSoaking = Boolean(process.env.CALLGATE_SOAK);

/** Declares a test that is too long for `npm test`. */
export const soak = isSoaking ? test : () => {};

/** How many rounds a seeded test makes: a few in `npm test`, and all in `npm run check`. */
export const rounds = (few, all) => (isSoaking ? all : few);
