// An endpoint that runs one of the shipped examples.
import { readManifest } from "callgate/server";
import { startEndpoint } from "../../support/endpoint.js";

/** `environment` has its address and secrets. `guest(email)` opens a session and proves the address. */
export async function startExample(t, name, environment) {
  Object.assign(process.env, environment);
  const manifest = await readManifest(
    new URL(`../../../examples/${name}/callgate.yaml`, import.meta.url),
  );
  const codes = new Map();
  const handlers = { verify: ({ email, code }) => void codes.set(email, code) };
  const site = await startEndpoint(t, { manifest, handlers, secrets: environment });

  async function guest(email) {
    const visitor = await site.visit();
    const { key } = await visitor.run("verify", { email });
    await visitor.confirm(key, { email, code: codes.get(email) });
    return visitor;
  }
  return { ...site, guest };
}

/** Agrees to the preview of a card. */
export async function confirm(visitor, { key, preview }) {
  const response = await visitor.request("POST", `/calls/${key}/confirm`, { preview: preview.id });
  return response.json();
}

/** Calls, and agrees to the card if there is one. */
export async function run(visitor, name, args) {
  const outcome = await visitor.call(name, args);
  return outcome.confirmBy === "visitor" ? confirm(visitor, outcome) : outcome;
}
