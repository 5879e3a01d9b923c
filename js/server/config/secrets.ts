import type { EndpointOptions } from "./options.js";

/** A secret's value. It throws if the secret is not set, so ask at start-up. */
export type Secret = (name: string) => string;

export function secretReader(secrets: EndpointOptions["secrets"]): Secret {
  return (name) => {
    const value = (secrets ?? process.env)[name];
    if (typeof value !== "string" || value === "") {
      const place = secrets ? "the `secrets` option" : "the environment";
      throw new TypeError(`The manifest needs the secret ${name}, which is not set in ${place}.`);
    }
    return value;
  };
}
