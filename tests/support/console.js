// What the console's tests share.
import { test } from "node:test";
import { ENGINES } from "./endpoint.js";
import { stopClock } from "./server.js";
import { clerk, startWorkshop } from "./workshop.js";

/** Declares a test for each engine, with one visitor's calls made and Camille signed in. */
export function testAtConsole(name, body) {
  for (const engine of ENGINES) {
    test(`${name} (${engine})`, async (t) => {
      const advance = stopClock(t);
      const workshop = await startWorkshop(t, { engine, timeZone: "UTC" });
      const visitor = await workshop.fill();
      const person = clerk(workshop.staffConsole);
      await person.signIn();
      await body({ ...workshop, visitor, person, advance, t });
    });
  }
}

export function textOf(markup) {
  return markup.replace(/<[^>]*>/g, " ").replace(/\s+/g, " ");
}

export function entriesListed(markup) {
  return [...markup.matchAll(/entry\?seq=(\d+)/g)].map(([, seq]) => Number(seq));
}

export async function inFrench(person, path) {
  return (await person.request(path, { headers: { "accept-language": "fr" } })).text();
}
