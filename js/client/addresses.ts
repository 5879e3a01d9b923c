// Which URLs a model's reply may link to. A misled model can leak what the visitor told it by
// putting that in a URL, so only a URL that it could not have composed is trusted.
import { CALL_LINKS } from "./limits.js";

const WEB_ADDRESS = /\b(?:https?:\/\/|mailto:)[^\s<>"]+/gi;
const EMAIL_ADDRESS = /(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+/g;

/** Every string and number in a JSON value, as text. Keys are left out. */
export function textsIn(value: unknown): string[] {
  if (["string", "number", "bigint"].includes(typeof value)) {
    return [String(value)];
  }
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/** The URLs that a match may stand for: in prose it may end in punctuation, or in Markdown. */
function candidatesOf(found: string): string[] {
  const first = found.split("](")[0] as string;
  const bare = first.replace(/[.,;:!?*_']{1,9}$/, "");
  return [first, bare, bare.replace(/[.,;:!?*_')\]]{1,9}$/, ""), bare.replace(/\)$/, "")];
}

/** Undoes the other spellings of a host name: capitals, percent escapes and full-width letters. */
function normalized(text: string): string {
  const unescaped = text.replace(/%[0-7][\da-f]/gi, decodeURIComponent);
  return unescaped.normalize("NFKC").toLowerCase().replaceAll("。", ".");
}

/** The host of an address, as it is written and as a browser reads it. */
function hostsOf(address: string, url: URL): string[] {
  const written = /^[^:]+:(?:\/\/)?(?:[^/?#]*@)?([^/?#:]*)/.exec(address)?.[1] ?? "";
  const hosts = [written, url.hostname].filter(Boolean);
  return hosts.map((host) => normalized(host).replace(/^www\./, ""));
}

/**
 * The whole addresses in `results`, less any whose host is in `args`: a tool may echo what the model
 * gave it.
 */
export function addressesIn(results: unknown, args: unknown): string[] {
  const asked = normalized(textsIn(args).join(" "));
  const found = textsIn(results).flatMap((text) => [
    ...(text.match(WEB_ADDRESS) ?? []).flatMap(candidatesOf),
    ...(text.match(EMAIL_ADDRESS) ?? []).map((email) => `mailto:${email}`),
  ]);
  const addresses = [...new Set(found)]
    .filter((text) => URL.canParse(text))
    .flatMap((text) => {
      const url = new URL(text);
      return hostsOf(text, url).some((host) => asked.includes(host)) ? [] : url.href;
    });
  return addresses.slice(0, CALL_LINKS);
}

/** The origins in the manifest's `links`, and the whole addresses that results gave. */
export interface TrustedLinks {
  origins: readonly string[];
  addresses: readonly string[];
}

/** Whether the model may link to `address` from a page at `origin`. */
export function isTrusted(address: string, links: TrustedLinks, origin?: string): boolean {
  if (!URL.canParse(address, origin)) {
    return false;
  }
  const url = new URL(address, origin);
  const isWeb = /^https?:$/.test(url.protocol);
  return (
    (isWeb && [origin, ...links.origins].includes(url.origin)) || links.addresses.includes(url.href)
  );
}
