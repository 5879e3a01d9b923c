// An operation's security requirement, as headers that name secrets.
import type { SecretHeader } from "../../core/manifest.js";
import { listOf, objectOf } from "../conversion.js";
import { type Document, Unsupported } from "./document.js";

export interface Credentials {
  /** By name, in lower case. */
  headers: Record<string, SecretHeader>;
  /** What to put in each secret. */
  notes: string[];
}

/** The prefix keeps a document from naming a secret that the owner set for something else. */
function secretName(scheme: string): string {
  const words = scheme.replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z])/g, "$1$3_$2$4");
  return `OPENAPI_${words.replace(/\W+/g, "_").toUpperCase()}`;
}

/** The header, its prefix and what the secret holds. */
function headerOf(document: Document, name: string): [string, string | undefined, string] {
  const schemes = objectOf(objectOf(document.root.components).securitySchemes);
  const { type, in: place, name: key, scheme } = document.follow(schemes[name]);
  const kind = [type, place ?? scheme].join(" ").trim().toLowerCase();
  switch (kind) {
    case "apikey header":
      return [String(key).toLowerCase(), undefined, "the API's key"];
    case "apikey cookie":
      return ["cookie", `${key}=`, `the value of the cookie ${key}`];
    case "http basic":
      return ["authorization", "Basic ", "user:password, in Base64"];
    case "http bearer":
      return ["authorization", "Bearer ", "the API's token"];
    case "oauth2":
    case "openidconnect":
      return ["authorization", "Bearer ", "an access token, which callgate does not renew"];
    case "apikey query":
      throw new Unsupported(`"${name}" puts its key in the address, where a secret is never sent.`);
    default:
      throw new Unsupported(`its security scheme "${name}" is ${kind || "not defined"}.`);
  }
}

function credentialsFor(document: Document, names: string[]): Credentials {
  const headers = new Map<string, SecretHeader>();
  const notes = names.map((name) => {
    const [header, prefix, content] = headerOf(document, name);
    if (headers.has(header)) {
      throw new Unsupported(`two of its security schemes need the header ${header}.`);
    }
    headers.set(header, { secret: secretName(name), prefix });
    return `${secretName(name)} is ${content}.`;
  });
  return { headers: Object.fromEntries(headers), notes };
}

/**
 * The first of the operation's alternatives that headers can meet. A cookie comes after any other, since
 * services refuse its writes without a CSRF token, and going without credentials comes last.
 */
export function credentialsOf(document: Document, security: unknown): Credentials {
  const met: Credentials[] = [];
  let refusal: unknown;
  for (const alternative of listOf(security ?? document.root.security)) {
    try {
      met.push(credentialsFor(document, Object.keys(objectOf(alternative))));
    } catch (error) {
      refusal ??= error;
    }
  }
  if (refusal && met.length === 0) {
    throw refusal;
  }
  const secured = met.filter(({ headers }) => Object.keys(headers).length > 0);
  return secured.find(({ headers }) => !headers.cookie) ?? secured[0] ?? { headers: {}, notes: [] };
}
