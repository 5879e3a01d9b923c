// Origins that load, but that the outbound guard will refuse at every call.
import { isIP } from "node:net";
import type { Manifest } from "../../core/manifest.js";
import type { Problem } from "../../core/types.js";
import { isPublicAddress } from "../../server/plugins/actions/outbound/addresses.js";

/** Judged from its text alone: no name is looked up. */
function isPrivate(origin: string): boolean {
  const host = new URL(origin).hostname.replace(/^\[|\]$/g, "");
  return isIP(host) ? !isPublicAddress(host) : /(^|\.)localhost$/.test(host);
}

export function* misplacedOrigins({ egress }: Manifest): Generator<Problem> {
  for (const [index, origin] of (egress?.origins ?? []).entries()) {
    if (URL.canParse(origin) && isPrivate(origin) && !egress?.privateOrigins?.includes(origin)) {
      yield {
        code: "private_origin",
        path: `/egress/origins/${index}`,
        message: `${origin} is not a public address, so requests to it are refused. If it is your own service, move it to "privateOrigins".`,
      };
    }
  }
}
