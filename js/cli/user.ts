// Whether an `http` tool's request names its caller. It is judged from the template's text, so it is
// only good for advice: the core alone decides calls.
import { CALL_MEDIA_TYPE } from "../core/envelope.js";
import { stringifyJson } from "../core/json.js";
import type { ResolvedTool } from "../core/manifest.js";

export function requestReadsUser({ run }: ResolvedTool): boolean {
  const text = stringifyJson(run);
  return text.includes("{user.") || text.includes(CALL_MEDIA_TYPE);
}
